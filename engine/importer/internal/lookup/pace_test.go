package lookup_test

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"canopy/engine"
	"canopy/engine/importer"
	"canopy/engine/importer/internal/lookup"
)

// A script is a directory that is one function.
type script func(context.Context, importer.Address) (importer.Verdict, error)

func (s script) Check(ctx context.Context, q importer.Address) (importer.Verdict, error) {
	return s(ctx, q)
}

const usualBackoff = 400 * time.Millisecond

func TestWorkersSlowDownTogetherToWhatTheServerAllows(t *testing.T) {
	for _, c := range []struct {
		workers, rows, allowed int
		window, retryAfter     time.Duration
	}{
		{10, 40, 2, time.Second, 0}, {10, 40, 2, time.Second, time.Second}, {10, 2000, 50, time.Second, 0},
		{10, 300, 60, time.Minute, 0}, {10, 300, 60, time.Minute, time.Minute}, {10, 40, 1, 15 * time.Second, 0}, {500, 1000, 2, time.Second, 0},
	} {
		var served []time.Duration
		refused := 0
		d := lookup.NewClient(script(func(ctx context.Context, _ importer.Address) (importer.Verdict, error) {
			at, n := engine.Elapsed(ctx), len(served)
			if n >= c.allowed && at-served[n-c.allowed] < c.window {
				refused++
				return importer.Verdict{}, errors.Join(engine.Sleep(ctx, time.Millisecond), &importer.Fault{Kind: importer.Throttled, RetryAfter: c.retryAfter})
			}
			served = append(served, at)
			return importer.Verdict{Status: importer.Found}, engine.Sleep(ctx, 20*time.Millisecond)
		}), 0, usualBackoff)
		simulate(t, c.workers, func(ctx context.Context) {
			for range c.rows / c.workers {
				if _, err := d.Check(ctx, importer.Address{}); err != nil {
					t.Errorf("%+v: %v", c, err)
				}
			}
		})
		ideal, took := c.window*time.Duration(c.rows/c.allowed), served[len(served)-1]
		if !d.Slowed() || took > ideal*7/4 || refused > c.workers+c.rows*2/3 {
			t.Errorf("%+v: %v for an ideal %v, with %d refusals", c, took, ideal, refused)
		}
	}
}

func TestAServerThatRefusesForFiveMinutesIsGivenUp(t *testing.T) {
	for retryAfter, want := range map[time.Duration]time.Duration{0: 5 * time.Minute, time.Minute: 5 * time.Minute, time.Hour: 0} {
		d := &fake{faults: slices.Repeat([]error{&importer.Fault{Kind: importer.Throttled, Reason: "429", RetryAfter: retryAfter}}, 40)}
		_, took, err := ask(t, lookup.NewClient(d, 0, usualBackoff))
		if err == nil || !strings.Contains(err.Error(), "five minutes") || (took-want).Abs() > 15*time.Second {
			t.Errorf("with Retry-After %v: %v after %v", retryAfter, err, took)
		}
	}
}

func TestOneAddressThatIsAlwaysRefusedDoesNotHoldUpTheOthers(t *testing.T) {
	d, rows, rejected := lookup.NewClient(script(func(ctx context.Context, q importer.Address) (importer.Verdict, error) {
		if q.Text == "1" {
			return importer.Verdict{}, &importer.Fault{Kind: importer.Throttled, RetryAfter: time.Second}
		}
		return importer.Verdict{Status: importer.Found}, engine.Sleep(ctx, time.Millisecond)
	}), 0, usualBackoff), 0, 0
	simulate(t, 10, func(ctx context.Context) {
		for rows < 1000 && engine.Elapsed(ctx) < 5*time.Minute {
			rows++
			_, err := d.Check(ctx, importer.Address{Text: strconv.Itoa(rows)})
			if fault, ok := errors.AsType[*importer.Fault](err); ok && fault.Kind == importer.Rejected {
				rejected++
			}
		}
	})
	if rows < 1000 || rejected != 1 {
		t.Errorf("%d rows in five minutes, and %d rejected", rows, rejected)
	}
}

func TestARedirectWaitsItsTurn(t *testing.T) {
	target := &fake{status: importer.Found}
	moved := &importer.Fault{Kind: importer.Moved, Follow: func(ctx context.Context) (importer.Verdict, error) { return target.Check(ctx, importer.Address{}) }}
	if v, took, err := ask(t, lookup.NewClient(&fake{faults: []error{moved}}, 1, usualBackoff)); v.Status != importer.Found || took != time.Second {
		t.Errorf("got %+v and %v after %v", v, err, took)
	}
}

func TestAMissIsTriedAgainWithoutTheSuite(t *testing.T) {
	for address, second := range map[string]string{
		"9 Oak St, Suite 210, Akron, OH": "9 Oak St, Akron, OH",
		"9 Oak St Apt. 4B, Akron":        "9 Oak St, Akron",
		"Flat C, 9 Oak St, York":         "9 Oak St, York",
		"9 Oak St #4 & 5, Akron":         "9 Oak St, Akron",
		"9 Oak St, 2nd Floor, Akron":     "9 Oak St, Akron",
		"9 Flat Rd, Ste Marie, FL 33101": "",
		"Suite 1":                        "",
	} {
		var asked []string
		d := lookup.WithoutUnit(script(func(_ context.Context, q importer.Address) (importer.Verdict, error) {
			asked = append(asked, q.Text)
			if q.Text == address {
				return importer.Verdict{Status: importer.NotFound}, nil
			}
			return importer.Verdict{Status: importer.Found}, nil
		}))
		simulate(t, 1, func(ctx context.Context) {
			v, _ := d.Check(ctx, importer.Address{Text: address})
			if strings.Join(asked[1:], "|") != second || strings.Contains(v.Note, "without") != (second != "") {
				t.Errorf("asked %q, and got %+v", asked, v)
			}
		})
	}
}
