package thumbnails

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"practice/internal/check"
)

var errTorn = errors.New("torn photo")

type fakeResizer struct{ running atomic.Int32 }

func (r *fakeResizer) Resize(ctx context.Context, photo string) (string, error) {
	r.running.Add(1)
	defer r.running.Add(-1)
	takes := map[string]time.Duration{"torn": check.Step, "large": 6 * check.Step, "endless": check.Forever}[photo]
	if err := check.Work(ctx, max(takes, check.Step)); err != nil {
		return "", err
	}
	if photo == "torn" {
		return "", errTorn
	}
	return strings.ToUpper(photo), nil
}

func TestKeepsTheLimit(t *testing.T) {
	for _, limit := range []int{4, 7} {
		check.Run(t, func(t *check.T) {
			ctx, resizer := check.Caller(5*check.Step), &fakeResizer{}
			go func() {
				check.Sleep(2 * check.Step)
				running := int(resizer.running.Load())
				t.Expect(running == limit, "The limit is %d, but the number of photos that are resized at the same time is %d.", limit, running)
				t.Expect(t.Goroutines() < 20, "Only %d photos are resized at a time, but each one that waits has a goroutine already.", limit)
			}()
			t.Call(7*check.Step, "The caller cancelled ctx, but Make did not return.", func() {
				_, err := Make(ctx, resizer, slices.Repeat([]string{"endless"}, 40), limit)
				t.Expect(errors.Is(err, context.Canceled), "The caller cancels before the photos are done, but Make returned the error %v.", err)
			})
		})
	}
}

func TestMakesAllInOrder(t *testing.T) {
	check.Run(t, func(t *check.T) {
		ctx := check.Caller(check.Forever)
		t.Call(15*check.Step/2, "Make was too slow. While one large photo is resized, the small ones must go on.", func() {
			got, err := Make(ctx, &fakeResizer{}, strings.Fields("large a b c d e f"), 2)
			t.Expect(err == nil, "Every photo is good, but Make returned the error %v.", err)
			t.Expect(strings.Join(got, " ") == "LARGE A B C D E F", "Make must return the 7 thumbnails in order, but it returned %q.", got)
		})
	})
}

func TestStopsAtTheFirstError(t *testing.T) {
	check.Run(t, func(t *check.T) {
		ctx := check.Caller(check.Forever)
		t.Call(3*check.Step, "One photo failed, but Make did not stop the others.", func() {
			_, err := Make(ctx, &fakeResizer{}, strings.Fields("endless torn endless endless endless"), 2)
			t.Expect(errors.Is(err, errTorn), "One photo was torn, but Make returned the error %v.", err)
		})
		t.ExpectNoCalls("Make")
	})
}

func TestStopsWhenCtxEnds(t *testing.T) {
	check.Run(t, func(t *check.T) {
		t.ExpectStop("Make", func(ctx context.Context) error {
			_, err := Make(ctx, &fakeResizer{}, strings.Fields("endless endless endless"), 2)
			return err
		})
	})
}
