package hedge

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"practice/internal/check"
)

const hedgeDelay = 3 * check.Step

type fakeServer struct {
	takes time.Duration
	value string
	err   error
	asked atomic.Int32
}

func (s *fakeServer) Get(ctx context.Context, _ string) (string, error) {
	s.asked.Add(1)
	if err := check.Work(ctx, s.takes); err != nil {
		return "", err
	}
	return s.value, s.err
}

func good(takes time.Duration) *fakeServer { return &fakeServer{takes: takes, value: "tea"} }
func bad(takes time.Duration) *fakeServer {
	return &fakeServer{takes: takes, err: errors.New("server is down")}
}

func expectAnswer(t *check.T, first, second *fakeServer, limit time.Duration, late string) {
	ctx := check.Caller(check.Forever)
	t.Call(limit, late, func() {
		value, err := Get(ctx, first, second, "drink", hedgeDelay)
		t.Expect(err == nil, "One server has a good answer, but Get returned the error %v.", err)
		t.Expect(value == "tea", `The good answer is "tea", but Get returned %q.`, value)
	})
	t.ExpectNoCalls("Get")
	t.ExpectNoGoroutines("Get has returned the winner's answer, but the goroutine of the other call is still there.")
	t.Expect(first.asked.Load() == 1 && second.asked.Load() <= 1, "Get must ask the first server once, and the second one at most once.")
}

func TestStopsTheLoser(t *testing.T) {
	check.Run(t, func(t *check.T) {
		expectAnswer(t, good(check.Forever), good(check.Step), 6*check.Step, "The first server is slow, and Get did not return the second one's answer.")
		expectAnswer(t, good(4*check.Step), good(check.Forever), 6*check.Step, "The first server answered after the delay, but Get did not return that answer.")
	})
}

func TestSparesTheSecondServer(t *testing.T) {
	check.Run(t, func(t *check.T) {
		second := good(check.Step)
		expectAnswer(t, good(2*check.Step), second, 4*check.Step, "The first server has answered, but Get did not return.")
		check.Sleep(hedgeDelay)
		t.Expect(second.asked.Load() == 0, "The first server answered in time, but Get asked the second one too.")
	})
}

func TestAFailureDoesNotWin(t *testing.T) {
	check.Run(t, func(t *check.T) {
		expectAnswer(t, good(5*check.Step), bad(0), 7*check.Step, "The second server failed, and Get did not return the first one's answer.")
		expectAnswer(t, bad(4*check.Step), good(2*check.Step), 7*check.Step, "The first server failed late, and Get did not return the second one's answer.")
	})
}

func TestReportsBothFailures(t *testing.T) {
	for _, takes := range []time.Duration{check.Step, 5 * check.Step} {
		check.Run(t, func(t *check.T) {
			ctx, first, second := check.Caller(check.Forever), bad(takes), bad(check.Step)
			t.Call(7*check.Step, "Both servers have failed, but Get did not return.", func() {
				_, err := Get(ctx, first, second, "drink", hedgeDelay)
				t.Expect(errors.Is(err, first.err) && errors.Is(err, second.err), "Both servers failed, but errors.Is does not find both errors in Get's result.")
			})
		})
	}
}

func TestStopsWhenCtxEnds(t *testing.T) {
	for _, delay := range []time.Duration{hedgeDelay, check.Step / 2} {
		check.Run(t, func(t *check.T) {
			t.ExpectStop("Get", func(ctx context.Context) error {
				_, err := Get(ctx, good(check.Forever), good(check.Forever), "drink", delay)
				return err
			})
		})
	}
}

func TestAsksAtOnceAfterAFailure(t *testing.T) {
	check.Run(t, func(t *check.T) {
		expectAnswer(t, bad(0), good(0), check.Instant(), "The first server failed, but Get did not ask the second one at once.")
	})
}
