package exercises

import (
	"context"
	"errors"
	"fmt"
	"time"

	"canopy/engine"
	"canopy/engine/simtest"
	"canopy/scenarios"
)

// FIX THIS. Whenever it is cancelled, it should stop soon, and
// leave the seat sold or free but never held.
func book(ctx context.Context, s *seat) error {
	if err := s.hold(ctx); err != nil {
		return err
	}
	if err := s.pay(ctx); err != nil {
		return errors.Join(err, s.release(ctx))
	}
	return nil
}

// Leave the rest as it is.

type seat struct{ state string }

func (s *seat) hold(ctx context.Context) error {
	return s.become(ctx, "held", "holds the seat", time.Second)
}

func (s *seat) pay(ctx context.Context) error {
	return s.become(ctx, "sold", "waits for the card", 10*time.Second)
}

func (s *seat) release(ctx context.Context) error {
	return s.become(ctx, "free", "releases the seat", time.Second)
}

func (s *seat) become(ctx context.Context, state, label string, takes time.Duration) error {
	if err := request(ctx, label, takes); err != nil {
		engine.Note(ctx, "Cancelled, so the seat stays %s and does not become %s.", s.state, state)
		return err
	}
	s.state = state
	return nil
}

func checkBooking(ctx context.Context, _ scenarios.Settings) error {
	s := &seat{"free"}
	var cancelledAt time.Duration
	err := engine.Run(ctx, "visit", func(ctx context.Context) error {
		customer := engine.Spawn(ctx, "customer", func(ctx context.Context) error { return book(ctx, s) })
		err := customer.Await(ctx)
		cancelledAt = engine.Elapsed(ctx)
		return err
	})
	switch late := engine.Elapsed(ctx) - cancelledAt; {
	case s.state == "held":
		return errors.New("the seat is still held, and nobody can buy it")
	case err == nil && s.state != "sold":
		return errors.New("the booking succeeded, but the seat is not sold")
	case late > 3*time.Second:
		return fmt.Errorf("the booking went on for %v after it was cancelled", late)
	}
	return err
}

var booking = Exercise{
	Hint:   "A cancelled ctx stops every wait, the cleanup's too. See engine.Shield.",
	cancel: simtest.Root,
	Lesson: &scenarios.Lesson{
		ID:    "booking",
		Title: "A cancelled booking keeps its seat",
		Intro: "A customer holds a seat, then pays. If paying is cancelled, the code releases the seat, or means to. " +
			"Watch the cancel land, then fix book in booking.go.",
		Run:    checkBooking,
		Source: source,
	},
}
