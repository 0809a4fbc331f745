package checkout

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"practice/internal/check"
)

// A service answers with err after some time.
type service struct {
	takes time.Duration
	err   error
}

type fakeShop struct {
	t                 *check.T
	caller            context.Context
	stock, card, save service
	passed            atomic.Int32
}

func (s *fakeShop) call(ctx context.Context, to service) error {
	if err := errors.Join(check.Work(ctx, to.takes), to.err); err != nil {
		return err
	}
	s.passed.Add(1)
	return nil
}

func (s *fakeShop) CheckStock(ctx context.Context, _ string) error { return s.call(ctx, s.stock) }
func (s *fakeShop) CheckCard(ctx context.Context, _ string) error  { return s.call(ctx, s.card) }

func (s *fakeShop) Save(ctx context.Context, _ string) error {
	s.t.Expect(s.passed.Load() == 2, "Save was called, though the two checks had not both passed.")
	s.t.Expect(ctx.Err() == nil || s.caller.Err() != nil, "Save got a ctx that was cancelled already, though the caller still waits.")
	return s.call(ctx, s.save)
}

func (s *fakeShop) order(limit time.Duration, late string) (err error) {
	s.t.Call(limit, late, func() { err = Order(s.caller, s, "tea") })
	s.t.ExpectNoCalls("Order")
	return err
}

func TestSaves(t *testing.T) {
	check.Run(t, func(t *check.T) {
		shop := &fakeShop{t: t, caller: check.Caller(check.Forever), stock: service{takes: 3 * check.Step}, card: service{takes: 3 * check.Step}}
		err := shop.order(5*check.Step, "Order was too slow. The two checks must run at the same time.")
		t.Expect(err == nil, "Every service works, but Order returned the error %q.", err)
		t.Expect(shop.passed.Load() == 3, "Order returned nil, but the order was not saved.")
	})
}

func TestAFailedCheckStopsTheOther(t *testing.T) {
	refused := errors.New("refused")
	fails, hangs := service{check.Step, refused}, service{takes: check.Forever}
	for _, checks := range [][2]service{{fails, hangs}, {hangs, fails}} {
		check.Run(t, func(t *check.T) {
			shop := &fakeShop{t: t, caller: check.Caller(check.Forever), stock: checks[0], card: checks[1]}
			err := shop.order(3*check.Step, "One check failed, but the other one goes on.")
			t.Expect(errors.Is(err, refused), "One check failed, but Order returned the error %v.", err)
		})
	}
}

func TestStopsWhenCancelled(t *testing.T) {
	check.Run(t, func(t *check.T) {
		shop := &fakeShop{t: t, caller: check.Caller(check.Step), save: service{takes: check.Forever}}
		err := shop.order(3*check.Step, "The caller cancelled ctx, but Save goes on.")
		t.Expect(errors.Is(err, context.Canceled), "Save was cancelled, but Order returned the error %v.", err)
	})
}

func TestStopsWhenCtxEnds(t *testing.T) {
	check.Run(t, func(t *check.T) {
		t.ExpectStop("Order", func(ctx context.Context) error {
			return Order(ctx, &fakeShop{t: t, caller: ctx, card: service{takes: check.Forever}}, "tea")
		})
	})
}
