package scenarios

// The stand-ins for the world outside a lesson. No lesson embeds this file, so
// the code pane marks the line that calls them.

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path"
	"strconv"
	"time"

	"canopy/engine"
)

// request stands for a call to a server, which answers after d. args fill in the label.
func request(ctx context.Context, label string, d time.Duration, args ...string) error {
	return engine.Work(ctx, label, func(ctx context.Context) error { return engine.Sleep(ctx, d) }, args...)
}

// keepBusy makes one request after another, and returns only with an error.
func keepBusy(ctx context.Context, label string) error {
	for {
		if err := request(ctx, label, time.Second); err != nil {
			return err
		}
	}
}

// fill gathers rows and flushes each ten, until it is stopped. Some are always in memory.
func (b *rowBuffer) fill(ctx context.Context) error {
	for {
		for range 10 {
			b.held.Add(1)
			if err := request(ctx, "gathers rows", 600*time.Millisecond); err != nil {
				return err
			}
		}
		if err := b.flush(ctx); err != nil {
			return err
		}
	}
}

func saveBatch(ctx context.Context, rows int) error {
	return request(ctx, "flushes a batch of %s", 1500*time.Millisecond, strconv.Itoa(rows))
}

func saveRow(ctx context.Context, row int) error {
	return request(ctx, "saves row %s", time.Second, strconv.Itoa(row))
}

// A server stands for a remote service, which takes its time and may be down.
type server struct {
	name  string
	takes time.Duration
	down  bool
}

var errUnavailable = errors.New("503 service unavailable")

// ask is a request that fails if the server is down.
func (s server) ask(ctx context.Context, label string, args ...string) error {
	err := request(ctx, label, s.takes, args...)
	if err == nil && s.down {
		return errUnavailable
	}
	return err
}

// A fakeGeo stands for GeoDirectory, the service that checks addresses.
type fakeGeo struct {
	random   *rand.Rand
	takes    time.Duration      // on average
	down     bool               // every check fails
	failsOn  func(row int) bool // if set, these checks fail
	capacity int                // if set, it refuses more checks at once than this

	active, lastRow int
}

func newFakeGeo(s Settings, takes time.Duration) *fakeGeo {
	return &fakeGeo{random: rand.New(rand.NewPCG(s.Seed, 0)), takes: takes}
}

// offerOutage lets the learner take the directory down.
func (g *fakeGeo) offerOutage(ctx context.Context) {
	engine.Action(ctx, "outage", "take GeoDirectory down", func() { g.down = true })
}

func (g *fakeGeo) check(ctx context.Context, row int) error {
	refused := g.capacity > 0 && g.active >= g.capacity
	if !refused {
		g.active++
		defer func() { g.active-- }()
	}
	takes := g.takes*2/3 + time.Duration(g.random.Int64N(int64(g.takes*2/3)))
	switch err := request(ctx, "checks row %s", takes, strconv.Itoa(row)); {
	case err != nil:
		return err
	case refused:
		return errors.New("429 from GeoDirectory: too many at once")
	case g.down, g.failsOn != nil && g.failsOn(row):
		return errors.New("503 from GeoDirectory")
	}
	return nil
}

// checkNext checks the next row of a file that has no end, and counts it as
// checked or as lost.
func (g *fakeGeo) checkNext(ctx context.Context) error {
	checked, lost := engine.NewCounter(ctx, "checked"), engine.NewCounter(ctx, "lost").As(engine.CountsLost)
	g.lastRow++
	if err := g.check(ctx, g.lastRow); err != nil {
		lost.Add(1)
		return err
	}
	checked.Add(1)
	return nil
}

// A keypad lets a lesson wait for the learner to use one of its actions. A key
// pressed early is kept until it is asked for.
type keypad struct{ pressed string }

func (k *keypad) offer(ctx context.Context, name, label string) {
	engine.Action(ctx, name, label, func() { k.pressed = name })
}

// await returns the name of the action. It polls, because a wait on the learner
// with no timer running would be a deadlock to the simulation.
func (k *keypad) await(ctx context.Context, label string) (name string, err error) {
	err = engine.Work(ctx, label, func(ctx context.Context) error {
		for k.pressed == "" {
			if err := engine.Sleep(ctx, 200*time.Millisecond); err != nil {
				return err
			}
		}
		name, k.pressed = k.pressed, ""
		return nil
	})
	return name, err
}

// numbered returns stem-1 to stem-n.
func numbered(stem string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = stem + "-" + strconv.Itoa(i+1)
	}
	return names
}

// errorNotes are a lesson's sentences about an error that it got. failure takes the
// error's own text, and stands in for any that is left out. several takes a count.
type errorNotes struct{ failure, cancel, timeout, several string }

func (n errorNotes) tell(ctx context.Context, err error) {
	format, args := n.failure, []any{brief(err)}
	all, _ := errors.AsType[*engine.Composite](err)
	switch _, late := errors.AsType[*engine.TimeoutError](err); {
	case n.several != "" && all != nil && len(all.Errors) > 1:
		format, args = n.several, []any{len(all.Errors)}
	case n.timeout != "" && late:
		format, args = n.timeout, nil
	case n.cancel != "" && errors.Is(err, context.Canceled):
		format, args = n.cancel, nil
	}
	engine.Note(ctx, format, args...)
}

// brief shortens an error's path to a name, so that it fits a line of the story.
func brief(err error) string {
	if failure, ok := errors.AsType[*engine.Failure](err); ok {
		return path.Base(failure.Path) + ": " + failure.Err.Error()
	}
	return fmt.Sprint(err)
}
