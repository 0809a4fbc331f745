package newsletter

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"practice/internal/check"
)

type fakeMailer struct {
	t      *check.T
	caller context.Context
	tried  []string
}

func (m *fakeMailer) Send(ctx context.Context, address string) error {
	m.t.Expect(m.caller.Err() == nil, "The caller's ctx has ended, but SendAll goes on to the next address.")
	m.tried = append(m.tried, address)
	switch address {
	case "unknown":
		return errors.New("no such mailbox")
	case "slow":
		return context.DeadlineExceeded
	case "interrupted":
		return check.Work(ctx, check.Forever)
	}
	return nil
}

func interrupt(ctx context.Context, t *check.T, addresses string) {
	t.Call(5*check.Step, "The caller's ctx has ended, but SendAll did not return.", func() {
		bad, err := SendAll(ctx, &fakeMailer{t: t, caller: ctx}, strings.Fields(addresses))
		t.Expect(ctx.Err() != nil, "SendAll returned before it had tried every address, and before ctx had ended.")
		t.Expect(errors.Is(err, ctx.Err()), "The caller's ctx ended during a mail, but SendAll returned the error %v.", err)
		t.ExpectNoCalls("SendAll")
		t.Expect(slices.Equal(bad, []string{"unknown"}), `Only the address "unknown" was bad before ctx ended, but SendAll returned %q.`, bad)
	})
}

func TestStopsWhenCancelled(t *testing.T) {
	check.Run(t, func(t *check.T) {
		interrupt(check.Caller(2*check.Step), t, "ann unknown interrupted bob eve")
		interrupt(check.Caller(2*check.Step), t, "unknown interrupted")
	})
}

func TestStopsAtTheCallersDeadline(t *testing.T) {
	check.Run(t, func(t *check.T) {
		caller, cancel := context.WithTimeout(context.Background(), 2*check.Step)
		defer cancel()
		interrupt(caller, t, "ann unknown interrupted bob eve")
	})
}

func TestGoesOnAfterBadAddresses(t *testing.T) {
	check.Run(t, func(t *check.T) {
		ctx, addresses := check.Caller(check.Forever), strings.Fields("ann unknown bob slow eve")
		mailer := &fakeMailer{t: t, caller: ctx}
		t.Call(3*check.Step, "Every mail has ended, but SendAll did not return.", func() {
			bad, err := SendAll(ctx, mailer, addresses)
			t.Expect(err == nil, "The caller's ctx has not ended, but SendAll stopped with the error %q of one address.", err)
			t.Expect(slices.Equal(mailer.tried, addresses), "SendAll must try each of 5 addresses once, but it tried %q.", mailer.tried)
			t.Expect(slices.Equal(bad, []string{"unknown", "slow"}), `The bad addresses are "unknown" and "slow", but SendAll returned %q.`, bad)
		})
	})
}
