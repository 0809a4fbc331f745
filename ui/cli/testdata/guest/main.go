// Command guest is somebody else's program. Its first argument names a lesson
// that behaves badly, or is "publish".
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"canopy/engine"
	"canopy/engine/attach"
	"canopy/scenarios"
	"canopy/ui"
)

const hostile = "a\x1b[2J\x1b]0;title\a\tb\rc\nd\u009b31m\u202e\xff"

var lessons = map[string]*scenarios.Lesson{
	"wide":    {Run: speak("세종대로 110 서울", "北京市东城区", "नई दिल्ली क्षेत्र", "👩‍👩‍👧 🇰🇷 ❤️ 👍🏽", "Tromsø ±½°")},
	"hostile": {Run: speak(hostile)},
	"brief":   {Run: worker(func(context.Context) error { return nil })},
	"panic":   {Run: worker(func(context.Context) error { panic("broken worker") })},
	"stubborn": {Run: worker(func(ctx context.Context) error {
		for {
			_ = engine.Sleep(ctx, time.Second)
		}
	})},
	"native": {Run: worker(func(ctx context.Context) error {
		_ = engine.Sleep(ctx, 100*time.Millisecond)
		time.Sleep(time.Hour)
		return nil
	})},
	"goal-panic": {Run: worker(idle), Goals: []scenarios.Goal{{Prompt: "Press c.", Met: func(s scenarios.Seen) bool {
		if len(s.Commands) > 0 {
			panic("broken goal")
		}
		return false
	}}}},
}

type body = func(context.Context, scenarios.Settings) error

func idle(ctx context.Context) error { return engine.Sleep(ctx, time.Hour) }

func worker(work func(context.Context) error) body {
	return func(ctx context.Context, _ scenarios.Settings) error {
		engine.Spawn(ctx, "worker", work)
		return nil
	}
}

// speak puts each text in a name, a label, a note and an error.
func speak(texts ...string) body {
	return func(ctx context.Context, _ scenarios.Settings) error {
		crew := engine.NewScope(ctx, "crew", engine.Isolate)
		defer crew.Dispose(ctx)
		for _, text := range texts {
			engine.Note(ctx, "Noted %s", text)
			crew.Spawn(text, func(ctx context.Context) error { return engine.Work(ctx, text+text+text+text, idle) })
			crew.Spawn("failer", func(context.Context) error { return errors.New("bad " + text) })
		}
		return crew.Wait(ctx, engine.Forever)
	}
}

// publish runs a tree until standard input is closed.
func publish(name string, control bool) error {
	return engine.Run(context.Background(), name, func(ctx context.Context) error {
		var options []attach.Option
		if control {
			options = append(options, attach.AllowControl)
		}
		tills := engine.NewScope(ctx, "tills")
		defer tills.Dispose(ctx)
		tills.Spawn("till-1", idle)
		tills.Spawn("till-2", func(ctx context.Context) error { return engine.Work(ctx, hostile, idle) })
		if err := attach.Publish(ctx, options...); err != nil {
			return err
		}
		if name == "faulty" {
			engine.SetPanicHook(func(*engine.Failure) {})
			crew := engine.NewScope(ctx, "crew", engine.Isolate)
			crew.Spawn("clerk", func(context.Context) error { panic("no change") })
			_ = crew.Wait(ctx, engine.Forever)
			tills.Spawn("late", idle)
		}
		fmt.Println("open")
		_, err := io.Copy(io.Discard, os.Stdin)
		return err
	})
}

func run(mode string, args []string) error {
	if mode == "publish" {
		return publish(args[0], slices.Contains(args, "control"))
	}
	lesson := lessons[mode]
	lesson.ID, lesson.Title = "guest", "A guest"
	return ui.Run(lesson, args...)
}

func main() {
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
