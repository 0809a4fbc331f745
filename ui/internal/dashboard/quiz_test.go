package dashboard

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
	"canopy/scenarios"
)

//canopy:show broken
func bakeFirst(ctx context.Context, _ scenarios.Settings) error {
	engine.Spawn(ctx, "cake", bake)
	return serve(ctx, "raw")
}

//canopy:show nap
func bakeSecond(ctx context.Context, _ scenarios.Settings) error {
	engine.Spawn(ctx, "cake", bake)
	if err := engine.Sleep(ctx, time.Second); err != nil {
		return err
	}
	return serve(ctx, "raw")
}

//canopy:show fixed
func bakeThird(ctx context.Context, _ scenarios.Settings) error {
	if err := engine.Spawn(ctx, "cake", bake).Await(ctx); err != nil {
		return err
	}
	return serve(ctx, "baked")
}

func bake(ctx context.Context) error { return engine.Sleep(ctx, 5*time.Second) }

func serve(ctx context.Context, counter string) error {
	if err := engine.Sleep(ctx, time.Second); err != nil {
		return err
	}
	engine.NewCounter(ctx, counter).Add(1)
	return engine.Sleep(ctx, time.Hour)
}

//go:embed quiz_test.go
var quizSource embed.FS

// quiz has every part that a lesson of the course can have.
var quiz = &scenarios.Lesson{
	ID: "quiz", Title: "Wait for the cake", Intro: "A cake takes five seconds.", Select: "quiz",
	Question: scenarios.Question{
		Text: "What is served?", Answers: []string{"A cake", "Dough"}, Right: 1, Because: "Nobody waited.",
		Answered: func(s scenarios.Seen) bool { return s.Counter("raw") > 0 },
	},
	Broken: bakeFirst, Run: bakeThird, Source: []fs.FS{quizSource},
	Fixes: []scenarios.Fix{
		{Version: "nap", Label: "Sleep first", Run: bakeSecond, Because: "The nap was too short.", Fails: func(s scenarios.Seen) bool { return s.Counter("raw") > 0 }},
		{Version: "fixed", Label: "Await it"},
	},
	Goals: []scenarios.Goal{
		{Version: "fixed", Prompt: "Watch the plate.", Met: func(s scenarios.Seen) bool { return s.Counter("baked") > 0 }},
		{Prompt: "Cancel it all.", Ready: func(s scenarios.Seen) bool { return s.Now > 10*time.Second }, Met: func(s scenarios.Seen) bool { return len(s.Commands) > 0 }},
	},
	Takeaway: "Wait for what you start.", InGo: "Plain Go uses a WaitGroup.", Rule: "Call wg.Wait.",
	Plain: `package p

//canopy:show broken
func first() {
	go bake()
	serve()
}

//canopy:show fixed
func second() {
	wg.Go(bake)
	wg.Wait()
	serve()
}

func TestHidden() {}
`,
}
