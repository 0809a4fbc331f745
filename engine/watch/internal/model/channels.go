package model

import (
	"slices"
	"strings"

	"canopy/engine"
	"canopy/engine/watch/internal/probe"
)

// A fill is what tells the channels of one site apart.
type fill struct{ full, closed bool }

// namedWaiters is how many of those who wait at one end of a channel are named.
const namedWaiters = 5

// addChannels adds the user's own channels, and a library's if a leaked goroutine
// waits on it. Done channels and timers show only in the waits.
func (b *builder) addChannels(goroutines []*probe.Goroutine) {
	for _, g := range goroutines {
		waiter := b.goroutines[g.ID]
		for _, arm := range g.Arms {
			n := b.addChannel(arm, g)
			if n == nil {
				continue
			}
			sends := waiter.like.wait == engine.WaitSend || waiter.like.wait == engine.WaitSelect && arm.SendersWait
			n.side(sends).Waiting++
			n.active = n.active || sends || g.Leaked || waiter.like.wait != engine.WaitSelect
			if use := (use{waiter, n, sends}); !slices.Contains(waiter.uses, use) {
				waiter.uses, n.waiters = append(waiter.uses, use), append(n.waiters, use)
			}
		}
	}
	for _, c := range b.report.Channels {
		// An empty one that is closed, or whose context has gone, is probably garbage.
		if c.Length > 0 || !c.Closed && (c.Context == 0 || b.ofContext[c.Context] != nil) {
			b.addChannel(c, nil)
		}
	}
}

// A use is a goroutine's wait on a channel, before their nodes have IDs and final names.
type use struct {
	waiter, channel *node
	sends           bool
}

func (n *node) side(senders bool) *engine.ChannelSide {
	if senders {
		return &n.Channel.Senders
	}
	return &n.Channel.Receivers
}

func (n *node) nameWaiters() {
	for _, u := range n.waiters {
		if side := n.side(u.sends); len(side.First) < namedWaiters && !slices.Contains(side.First, u.waiter.Name) {
			side.First = append(side.First, u.waiter.Name)
		}
	}
}

// addChannel returns nil for a channel that is not shown. Of alike channels it shows the fullest.
func (b *builder) addChannel(c probe.Channel, waiter *probe.Goroutine) *node {
	if n := b.channels[c.Address]; n != nil {
		return n
	}
	p := b.places.of(c.Made)
	if !p.own && (waiter == nil || !waiter.Leaked || p.at.File == "") {
		return nil
	}
	like := likeness{
		family: family{kind: engine.KindChannel, name: b.channelName(p, waiter), from: p.at},
		fill:   fill{full: c.Capacity > 0 && c.Length == c.Capacity, closed: c.Closed},
	}
	parent := b.ofContext[c.Context]
	if parent == nil {
		parent = b.root
	}
	n, first := parent.join(like, 0)
	b.channels[c.Address] = n
	if first {
		n.Channel, n.Go.At = &engine.ChannelInfo{Closed: c.Closed}, p.at
	}
	n.active = n.active || c.Length > 0
	if first || c.Length > n.Channel.Length {
		n.Channel.Length, n.Channel.Capacity = c.Length, c.Capacity
	}
	return n
}

// channelName takes the name that a waiter uses, if the line that makes the
// channel gives only its type, or makes several.
func (b *builder) channelName(made *place, waiter *probe.Goroutine) string {
	name := b.places.channelName(made)
	if waiter == nil || len(waiter.Arms) != 1 || !strings.ContainsAny(name, " ,") {
		return name
	}
	if arms := b.places.waitNames(b.places.of(waiter.Stack)).arms; len(arms) == 1 && arms[0] != "" {
		return arms[0]
	}
	return name
}
