package messages_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/report"
)

type body = func(context.Context) error

// run returns the snapshot of a simulation at a time.
func run(t *testing.T, until time.Duration, root body, cues ...string) *engine.Snapshot {
	t.Helper()
	sim := engine.NewSimulation(1, "app", root)
	t.Cleanup(sim.Close)
	var parsed []engine.Cue
	for _, text := range cues {
		cue, err := engine.ParseCue(text)
		if err != nil {
			t.Fatal(err)
		}
		parsed = append(parsed, cue)
	}
	sim.Schedule(parsed...)
	_ = sim.Run(engine.Moment{At: until})
	return sim.Snapshot(engine.Query{})
}

func idle(ctx context.Context) error { return engine.Sleep(ctx, time.Hour) }

func failing(ctx context.Context) error {
	if err := engine.Sleep(ctx, time.Second); err != nil {
		return err
	}
	return errors.New("503")
}

// team has a failure at one second, two scopes down.
func team(ctx context.Context) error {
	engine.Spawn(ctx, "website", idle)
	engine.Spawn(ctx, "upload", func(ctx context.Context) error {
		workers := engine.NewScope(ctx, "workers")
		workers.Spawn("worker-3", failing)
		workers.Spawn("worker-7", idle)
		return workers.Wait(ctx, engine.Forever)
	})
	return nil
}

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %q\nwant %q", any(got), any(want))
	}
}

func TestWhyGoesBackToTheFirstCause(t *testing.T) {
	why := func(s *engine.Snapshot, path string) string {
		chain, _ := messages.Why(s, s.Find(path))
		return strings.Join(chain, " ")
	}
	s := run(t, time.Minute, team)
	expect(t, why(s, "app/upload/workers/worker-7"), "worker-7 was cancelled because upload failed because worker-3 failed: 503")
	expect(t, why(s, "app/website"), "website was cancelled because app failed because upload failed because worker-3 failed: 503")
	expect(t, why(s, "app/upload/workers/worker-3"), "worker-3 failed: 503")

	s = run(t, time.Minute, team, "0s cancel app/upload")
	expect(t, why(s, "app/upload/workers/worker-7"), "worker-7 was cancelled because upload was cancelled by you")
	expect(t, messages.Blame(s.Find("app/upload/workers/worker-7")), "by you, through upload")
	expect(t, why(s, "app/website"), "")
}

func TestTheStoryTellsAFailureOnceAndThenItsWayUp(t *testing.T) {
	s := run(t, time.Minute, team)
	var told []string
	for _, sentence := range messages.Story(s.Events) {
		told = append(told, sentence.String())
	}
	expect(t, told, []string{
		"worker-3 failed: 503. upload cancels 1 more.",
		"The failure came up through upload. app cancels 1 more.",
	})
	expect(t, messages.Consequences(s, 1), []string{"made upload fail", "cancelled 1 in upload", "made app fail", "cancelled 1 in app"})
	expect(t, messages.Ending(s).Text, "Failed at worker-3: 503.")
	expect(t, report.New(s).Errors, []report.Error{{Path: "app/upload/workers/worker-3", Message: "503", AtMS: 1000}})
}

func TestDoneWithUncheckedRowsIsIncomplete(t *testing.T) {
	s := run(t, time.Minute, func(ctx context.Context) error {
		engine.NewCounter(ctx, "rows/unchecked").As(engine.CountsUnchecked).Add(2)
		return nil
	})
	r := report.New(s)
	expect(t, r.Outcome, observe.OutcomeIncomplete)
	expect(t, r.Rows, map[string]int{"unchecked": 2})
	expect(t, messages.Ending(s).More, "2 rows unchecked.")
}

func TestDiagnoses(t *testing.T) {
	pipe := func(send, receive func(context.Context, *engine.Channel[int]) error, others ...body) body {
		return func(ctx context.Context) error {
			ch := engine.NewChannel[int](ctx, "queue", 0)
			engine.Spawn(ctx, "producer", func(ctx context.Context) error { return send(ctx, ch) })
			engine.Spawn(ctx, "consumer", func(ctx context.Context) error { return receive(ctx, ch) })
			for _, other := range append(others, idle) {
				engine.Spawn(ctx, "other", other)
			}
			return nil
		}
	}
	sendOne := func(ctx context.Context, ch *engine.Channel[int]) error { return ch.Send(ctx, 1) }
	sendTwo := func(ctx context.Context, ch *engine.Channel[int]) error {
		return errors.Join(ch.Send(ctx, 1), ch.Send(ctx, 2))
	}
	takeOne := func(ctx context.Context, ch *engine.Channel[int]) error { _, err := ch.Receive(ctx); return err }
	takeAll := func(ctx context.Context, ch *engine.Channel[int]) error {
		return ch.Each(ctx, func(context.Context, int) error { return nil })
	}
	serving := func(ctx context.Context) error { return engine.Work(ctx, "serves", idle) }
	cancelled := func(worker body) body {
		return func(ctx context.Context) error {
			jobs := engine.NewScope(ctx, "jobs")
			defer jobs.Dispose(ctx)
			jobs.Spawn("worker", worker)
			return engine.Sleep(ctx, time.Second)
		}
	}
	for name, c := range map[string]struct {
		root body
		want string
	}{
		"no receiver":      {pipe(sendTwo, takeOne), "producer waits to send on queue, but no receiver is left."},
		"no sender":        {pipe(sendOne, takeAll), "consumer waits on queue, but no sender is left to close it."},
		"senders may come": {pipe(sendOne, takeAll, serving), ""},
		"matched":          {pipe(sendOne, takeOne), ""},
		"shielded cleanup": {cancelled(func(ctx context.Context) error { return engine.Shield(ctx, time.Minute, idle) }), ""},
		"ignored cancel":   {cancelled(func(ctx context.Context) error { engine.Compute(ctx, time.Minute); return nil }), "worker has ignored its cancel for 9.0s, so jobs cannot end."},
		"a Run that ignores its cancel": {cancelled(func(ctx context.Context) error {
			return engine.Run(ctx, "request", func(ctx context.Context) error { engine.Compute(ctx, time.Minute); return nil })
		}), "The function of request has ignored its cancel for 9.0s, so its Run cannot return."},
		"collected failure": {team, ""},
		"uncollected failure": {func(ctx context.Context) error {
			engine.NewScope(ctx, "jobs").Spawn("worker", failing)
			return idle(ctx)
		}, "jobs holds 1 failure that nobody has collected."},
		"cycle beside live work": {func(ctx context.Context) error {
			var a, b engine.Coroutine
			a = engine.Spawn(ctx, "a", func(ctx context.Context) error { return b.Await(ctx) })
			b = engine.Spawn(ctx, "b", a.Await)
			return idle(ctx)
		}, "Deadlock: a waits for b and b waits for a."},
		"deadlock with no cycle": {func(ctx context.Context) error {
			ch := engine.NewChannel[int](ctx, "queue", 0)
			engine.Spawn(ctx, "consumer", func(ctx context.Context) error { return takeOne(ctx, ch) })
			return nil
		}, "Deadlock: consumer is receiving from queue."},
	} {
		t.Run(name, func(t *testing.T) {
			var texts []string
			for _, d := range observe.Diagnose(run(t, 10*time.Second, c.root)) {
				texts = append(texts, messages.Diagnosis(d))
			}
			expect(t, strings.Join(texts, " "), c.want)
		})
	}
}

func TestFigures(t *testing.T) {
	got := []string{
		messages.Number(999), messages.Number(1234567), messages.Number(-123), messages.Number(-1234),
		messages.Clock(83450 * time.Millisecond), messages.Clock(2*time.Second - 1), messages.Clock(3723 * time.Second),
		messages.Span(-time.Second), messages.Span(9990 * time.Millisecond), messages.Span(99 * time.Second), messages.Span(3 * time.Hour),
	}
	if want := strings.Fields("999 1,234,567 -123 -1,234 1:23.4 0:02.0 1:02:03 0.0s 9.9s 99s 3h"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
