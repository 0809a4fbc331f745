package quote

import (
	"context"
	"errors"
	"testing"
	"time"

	"practice/internal/check"
)

type fakePrices struct{ takes time.Duration }

func (p fakePrices) Lookup(ctx context.Context, _ string) (int, error) {
	if err := check.Work(ctx, p.takes); err != nil {
		return 0, err
	}
	return 250, nil
}

func TestStopsWhenTheCustomerLeaves(t *testing.T) {
	check.Run(t, func(t *check.T) {
		const problem = "The caller cancelled the request, but the lookup goes on."
		ctx := check.Caller(check.Step)
		var err error
		t.Call(3*check.Step, problem, func() { _, err = Quote(ctx, fakePrices{check.Forever}, "tea", 3) })
		t.Expect(ctx.Err() != nil, "Quote returned before the lookup had answered, and before ctx had ended.")
		t.Expect(errors.Is(err, context.Canceled), "After the cancel, Quote returned %v. It must return the lookup's error.", err)
		t.ExpectNoCalls("Quote")
		t.ExpectNoGoroutines(problem)
	})
}

func TestQuotes(t *testing.T) {
	check.Run(t, func(t *check.T) {
		ctx := check.Caller(check.Forever)
		t.Call(21*check.Step, "The lookup has answered, but Quote did not return.", func() {
			cents, err := Quote(ctx, fakePrices{19 * check.Step}, "tea", 3)
			t.Expect(err == nil, "The lookup has answered, but Quote returned the error %v.", err)
			t.Expect(cents == 750, "For 3 items at 250 cents, Quote returned %d.", cents)
		})
	})
}

func TestKeepsTheLimit(t *testing.T) {
	check.Run(t, func(t *check.T) {
		ctx := check.Caller(check.Forever)
		t.Call(22*check.Step, "The customer waits and the database does not answer, but the lookup did not stop after 2 seconds.", func() {
			_, err := Quote(ctx, fakePrices{check.Forever}, "tea", 3)
			t.Expect(errors.Is(err, context.DeadlineExceeded), "The lookup took too long, but Quote returned %v.", err)
		})
	})
}
