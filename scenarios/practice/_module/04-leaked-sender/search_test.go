package search

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"practice/internal/check"
)

type fakeIndex struct {
	takes time.Duration
	err   error
}

func (i fakeIndex) Query(words string) ([]string, error) {
	check.Sleep(i.takes)
	return []string{words + ".html"}, i.err
}

func TestLeavesNothingBehind(t *testing.T) {
	check.Run(t, func(t *check.T) {
		ctx := check.Caller(check.Step)
		t.Call(3*check.Step, "The caller cancelled ctx, but Search did not return.", func() {
			_, err := Search(ctx, fakeIndex{takes: 4 * check.Step}, "tea")
			t.Expect(errors.Is(err, context.Canceled), "After the cancel, Search returned %v. It must return ctx's error.", err)
		})
		check.Sleep(4 * check.Step)
		t.ExpectNoGoroutines("Search has returned and the query has ended, but a goroutine is still there.")
	})
}

// A slowContext delays whoever asks for Done, as a busy computer may.
type slowContext struct{ context.Context }

func (c slowContext) Done() <-chan struct{} {
	check.Sleep(check.Step)
	return c.Context.Done()
}

func TestGetsAnEarlyAnswer(t *testing.T) {
	check.Run(t, func(t *check.T) {
		ctx := slowContext{context.Background()}
		t.Call(9*check.Step, "The query answered before Search began to wait, and the answer was lost.", func() {
			pages, err := Search(ctx, fakeIndex{}, "tea")
			t.Expect(err == nil, "The query found tea.html, but Search returned the error %v.", err)
			t.Expect(slices.Equal(pages, []string{"tea.html"}), "The query found tea.html, but Search returned %q.", pages)
		})
	})
}

func TestReportsAnError(t *testing.T) {
	check.Run(t, func(t *check.T) {
		ctx, index := check.Caller(check.Forever), fakeIndex{check.Step, errors.New("index is damaged")}
		t.Call(3*check.Step, "The query has failed, but Search did not return.", func() {
			_, err := Search(ctx, index, "tea")
			t.Expect(errors.Is(err, index.err), "The query failed, but Search returned the error %v.", err)
		})
	})
}

func TestStopsAtOnce(t *testing.T) {
	check.Run(t, func(t *check.T) {
		t.ExpectStopAtOnce("Search", func(ctx context.Context) error {
			_, err := Search(ctx, fakeIndex{takes: 4 * check.Step}, "tea")
			return err
		})
		check.Sleep(4 * check.Step)
	})
}
