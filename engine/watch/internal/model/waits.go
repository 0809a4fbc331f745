package model

import (
	"cmp"
	"slices"
	"strings"

	"canopy/engine"
	"canopy/engine/watch/internal/probe"
)

const emptySelect = "select (no cases)"

// waitKinds translates the runtime's reasons. " (durable)" marks a wait in a synctest bubble.
var waitKinds = map[string]engine.WaitKind{
	"chan send":                     engine.WaitSend,
	"chan send (durable)":           engine.WaitSend,
	"chan receive":                  engine.WaitReceive,
	"chan receive (durable)":        engine.WaitReceive,
	"select":                        engine.WaitSelect,
	"select (durable)":              engine.WaitSelect,
	"sync.Mutex.Lock":               engine.WaitLock,
	"sync.RWMutex.Lock":             engine.WaitLock,
	"sync.RWMutex.RLock":            engine.WaitLock,
	"sync.WaitGroup.Wait":           engine.WaitGroup,
	"sync.WaitGroup.Wait (durable)": engine.WaitGroup,
	"sync.Cond.Wait":                engine.WaitCond,
	emptySelect:                     engine.WaitNothing,
	"chan send (nil chan)":          engine.WaitNothing,
	"chan receive (nil chan)":       engine.WaitNothing,
	"sleep":                         engine.WaitSleep,
	"IO wait":                       engine.WaitIO,
}

// endedByGoroutines are the runtime's own waits that only another goroutine can end. The sleep is a bubble's.
var endedByGoroutines = []string{"coroutine", "synctest.Run", "synctest.Wait", "sleep"}

// stateOf says what a goroutine does. The kind has no meaning if it is running.
func stateOf(g *probe.Goroutine) (engine.State, engine.WaitKind) {
	kind, known := waitKinds[g.Reason]
	switch {
	case g.Syscall:
		return engine.Working, engine.WaitSyscall
	case g.Reason == "" || g.Reason == "preempted" || strings.HasPrefix(g.Reason, "GC "):
		return engine.Running, engine.WaitCompute
	case !known, kind == engine.WaitSleep && g.Bubbled: // a bubble's clock moves only when all its goroutines let it
		return engine.Blocked, engine.WaitRuntime
	case kind == engine.WaitSleep:
		return engine.Sleeping, kind
	case kind == engine.WaitIO:
		return engine.Working, kind
	}
	return engine.Blocked, kind
}

// Asleep reports whether every goroutine waits for another, with no timer left
// to wake one. Go would end such a program, but not while the probe waits for canopy.
func Asleep(r *probe.Report) bool {
	return !r.MayWake && r.Exiting == 0 && !slices.ContainsFunc(r.Goroutines, func(g probe.Goroutine) bool {
		state, kind := stateOf(&g)
		return state != engine.Blocked || kind == engine.WaitRuntime && !slices.Contains(endedByGoroutines, g.Reason)
	})
}

// waitOf describes the wait of a goroutine that is not running.
func (b *builder) waitOf(g *probe.Goroutine, kind engine.WaitKind) *engine.Wait {
	w := &engine.Wait{Kind: kind, Since: min(g.Since, b.report.Now), Until: engine.Forever}
	switch kind {
	case engine.WaitSleep:
		w.Until = max(g.SleepsUntil, w.Since)
	case engine.WaitSend, engine.WaitReceive, engine.WaitSelect:
		b.nameChannels(g, w)
	case engine.WaitLock, engine.WaitGroup, engine.WaitCond:
		w.On = cmp.Or(b.places.waitNames(b.places.of(g.Stack)).lock, strings.Split(g.Reason, ".")[1])
	case engine.WaitRuntime:
		w.Label = g.Reason
	}
	return w
}

func (b *builder) nameChannels(g *probe.Goroutine, w *engine.Wait) {
	if w.Kind != engine.WaitSelect && len(g.Arms) == 1 && b.channels[g.Arms[0].Address] != nil {
		channel := b.channels[g.Arms[0].Address]
		w.On, w.OnID = channel.Path, channel.ID
		return
	}
	here := b.places.of(g.Stack)
	if here.own && here.helpers > 0 {
		w.Kind, w.Label = engine.WaitCall, here.callee.Qualified()
		return
	}
	arms := b.places.waitNames(here).arms
	if len(arms) == 0 {
		for _, arm := range g.Arms {
			arms = append(arms, b.places.channelName(b.places.of(arm.Made)))
		}
	}
	if all := cmp.Or(strings.Join(arms, " | "), "chan"); w.Kind == engine.WaitSelect {
		w.Label = all
	} else {
		w.On = all
	}
}
