package tree

import (
	"context"
	"maps"
	"slices"

	"canopy/engine"
)

// links are the channels that one copy of a node, or those below it, can use, by name.
type links map[string]*link

// A link counts the senders at and below a node that have yet to end. A parent ends
// for those that never ran, so a channel closes whatever became of them.
type link struct {
	pipe    *pipe
	senders int
	above   *link // nil at the node that holds the channel
}

// A pipe is a channel that is made when it is first needed. Only a coroutine inside
// a scope can make a channel there, so that falls to the first child which runs.
type pipe struct {
	*engine.Channel[int]
	line *Node
	rank int // among the channels of its parent
}

// with returns l, and new channels for those that stand directly below n.
func (l links) with(n *Node) links {
	inner := links{}
	maps.Copy(inner, l)
	for i, child := range n.Children {
		if child.Channel {
			inner[child.Name] = &link{pipe: &pipe{line: child, rank: i}, senders: n.Senders(child.Name)}
		}
	}
	return inner
}

// of returns the links of one copy of a child.
func (l links) of(child *Node) links {
	own := make(links, len(l))
	for name, above := range l {
		own[name] = &link{pipe: above.pipe, senders: child.Senders(name), above: above}
	}
	return own
}

// open makes the channels that do not exist yet, in the order of the text.
func (l links) open(ctx context.Context) {
	var missing []*link
	for _, own := range l {
		if own.pipe.Channel == nil {
			missing = append(missing, own.above)
		}
	}
	slices.SortFunc(missing, func(a, b *link) int { return a.pipe.rank - b.pipe.rank })
	for _, holder := range missing {
		holder.pipe.Channel = engine.NewChannel[int](ctx, holder.pipe.line.Name, holder.pipe.line.Size)
		holder.subtract(0)
	}
}

// release says that all senders at and below the node have ended.
func (l links) release() {
	for _, name := range slices.Sorted(maps.Keys(l)) { // a run must repeat exactly
		l[name].subtract(l[name].senders)
	}
}

func (l *link) subtract(ended int) {
	ended = min(ended, l.senders)
	l.senders -= ended
	if l.above != nil {
		l.above.subtract(ended)
	} else if l.senders == 0 && l.pipe.Channel != nil {
		l.pipe.Close()
	}
}
