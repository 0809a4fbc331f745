package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"sync"
	"time"

	"canopy/engine"
)

//canopy:show broken
func (o *purchase) bill(ctx context.Context) error {
	if err := request(ctx, "adds up the bill", billTime); err != nil {
		return err
	}
	return o.handle("shipping").Await(ctx) // charge after shipping
}

//canopy:show broken
func (o *purchase) ship(ctx context.Context) error {
	if err := request(ctx, "packs the parcel", packTime); err != nil {
		return err
	}
	return o.handle("billing").Await(ctx) // ship after payment
}

//canopy:show fixed
func (o *purchase) billFirst(ctx context.Context) error {
	if err := request(ctx, "adds up the bill", billTime); err != nil {
		return err
	}
	return request(ctx, "charges the card", 4*time.Second)
}

//canopy:show fixed
func (o *purchase) shipIfPaid(ctx context.Context) error {
	if err := request(ctx, "packs the parcel", packTime); err != nil {
		return err
	}
	return o.handle("billing").AwaitWithin(ctx, time.Minute)
}

const billTime, packTime = 2 * time.Second, 4 * time.Second

type purchase struct {
	mu      sync.Mutex // held until both halves have been started
	handles map[string]engine.Coroutine
}

func (o *purchase) handle(name string) engine.Coroutine {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.handles[name]
}

type orderHalf = func(*purchase, context.Context) error

func fulfilWith(bill, ship orderHalf) program {
	return func(ctx context.Context, _ Settings) error {
		o := &purchase{handles: map[string]engine.Coroutine{}}
		start := func(name string, half orderHalf) {
			o.handles[name] = engine.Spawn(ctx, name,
				func(ctx context.Context) error { return half(o, ctx) })
		}
		o.mu.Lock()
		defer o.mu.Unlock()
		start("billing", bill)
		start("shipping", ship)
		return nil
	}
}

//go:embed deadlock.go
var deadlockSource embed.FS

//go:embed deadlock_plain_test.go
var deadlockPlain string

var deadlockLesson = &Lesson{
	ID:    "deadlock",
	Title: "Two coroutines wait for each other",
	Intro: "Two teams wrote the two halves of an order, which run side by side in one scope. billing runs bill, and adds up for 2 seconds. " +
		"shipping runs ship, and packs for 4. Await waits until a coroutine has ended.",
	Question: Question{
		Text:     "When is the order complete?",
		Answers:  []string{"After 4 seconds", "After 6 seconds", "Never"},
		Right:    2,
		Because:  "Each waits for the other to end: a deadlock. A scope cannot prevent such a cycle, but the tree shows who is in it.",
		Answered: orderWasStuck,
	},
	Goals: []Goal{{
		Prompt:  "Nobody can move. Cancel one of the two with c.",
		Version: "broken",
		Hint:    "Select billing or shipping and press c. The other's Await then returns an error.",
		Ready:   orderWasStuck,
		Met: func(s Seen) bool {
			return !s.fixed() && s.Now >= packTime && s.State("order/billing").Ended() && s.State("order/shipping").Ended()
		},
	}, {
		Prompt:  "Only shipping waits now, with a bound. Watch who ends first.",
		Version: "fixed",
		Hint:    "Let it run. shipping still awaits billing, but billing awaits nobody.",
		Met: func(s Seen) bool {
			return s.State("order/billing") == engine.Done && s.State("order/shipping") == engine.Done
		},
	}},
	Takeaway: "A scope does not prevent deadlock: its coroutines can still wait for each other. " +
		"A cancel breaks the cycle if the waits watch ctx. To avoid a cycle, wait in one direction only, and with a bound.",
	InGo:   "Go reports a deadlock only when every goroutine is stuck. In a server the two would hang with no message, until their ctx is cancelled.",
	Rule:   "Wait in one direction: Go reports a deadlock only if everyone is stuck.",
	Root:   "order",
	Select: "order/billing",
	Broken: fulfilWith((*purchase).bill, (*purchase).ship),
	Run:    fulfilWith((*purchase).billFirst, (*purchase).shipIfPaid),
	Source: []fs.FS{deadlockSource},
	Plain:  deadlockPlain,
}

// orderWasStuck stays true after a command has broken the cycle.
func orderWasStuck(s Seen) bool {
	return s.Now >= packTime && (s.Outcome == engine.OutcomeDeadlock || len(s.Commands) > 0)
}
