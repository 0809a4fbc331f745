package scenarios

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"path"
	"time"

	"canopy/engine"
)

//canopy:show broken
func runCall(ctx context.Context) error {
	parts := engine.NewPool(ctx, "parts")
	defer parts.Dispose(ctx)
	parts.Spawn("audio", streamAudio)
	parts.Spawn("video", streamVideo)
	parts.Spawn("captions", streamCaptions)
	err := parts.Wait(ctx, engine.Forever)
	if errors.Is(err, errNoCaptions) {
		return nil // captions are optional
	}
	return err
}

//canopy:show fixed
func runCallAndCatch(ctx context.Context) error {
	parts := engine.NewPool(ctx, "parts")
	defer parts.Dispose(ctx)
	parts.Spawn("audio", streamAudio)
	parts.Spawn("video", streamVideo)
	parts.Spawn("captions", func(ctx context.Context) error {
		err := streamCaptions(ctx)
		if errors.Is(err, errNoCaptions) {
			return nil // captions are optional
		}
		return err
	})
	return parts.Wait(ctx, engine.Forever)
}

//canopy:show canceled
func runCallAndCancel(ctx context.Context) error {
	parts := engine.NewPool(ctx, "parts")
	defer parts.Dispose(ctx)
	parts.Spawn("audio", streamAudio)
	parts.Spawn("video", streamVideo)
	parts.Spawn("captions", func(ctx context.Context) error {
		err := streamCaptions(ctx)
		if errors.Is(err, errNoCaptions) {
			return context.Canceled // captions are optional
		}
		return err
	})
	return parts.Wait(ctx, engine.Forever)
}

//canopy:show again
func runCallAgain(ctx context.Context) error {
	parts := engine.NewPool(ctx, "parts")
	defer parts.Dispose(ctx)
	parts.Spawn("audio", streamAudio)
	parts.Spawn("video", streamVideo)
	parts.Spawn("captions", streamCaptions)
	err := parts.Wait(ctx, engine.Forever)
	if errors.Is(err, errNoCaptions) {
		parts.Spawn("audio", streamAudio)
		parts.Spawn("video", streamVideo)
		return parts.Wait(ctx, engine.Forever)
	}
	return err
}

func streamAudio(ctx context.Context) error {
	return keepBusy(ctx, "streams the sound")
}

func streamVideo(ctx context.Context) error {
	return keepBusy(ctx, "streams the picture")
}

func streamCaptions(ctx context.Context) error {
	return askForCaptions(ctx) // fails with errNoCaptions after 4 s
}

//go:embed needed.go
var neededSource embed.FS

//go:embed needed_plain_test.go
var neededPlain string

var neededLesson = &Lesson{
	ID:    "needed",
	Title: "A pool needs every part",
	Core:  true,
	Intro: "A pool is a scope that follows the rules of Go's errgroup.WithContext. " +
		"This one runs the three parts of a video call. Each part streams until it has an error, or until its ctx is cancelled.",
	Question: Question{
		Text: "After 4 seconds, captions returns errNoCaptions. What happens?",
		Answers: []string{
			"audio and video stop, and runCall returns nil",
			"audio and video go on, and runCall waits for them",
			"audio and video stop, and runCall returns the error",
		},
		Right:    0,
		Because:  "The pool cancelled audio and video as soon as captions failed. Wait returned after that, so catching the error only hid it.",
		Answered: callIsOver,
	},
	Goals: []Goal{{
		Prompt:  "Watch audio and video when captions fails.",
		Version: "broken",
		Hint:    "No key is needed. captions fails after 4 seconds.",
		Met:     func(s Seen) bool { return !s.fixed() && captionsEndedTheCall(s) },
	}, {
		Prompt:  "The call must go on without captions. Watch whether it does.",
		Version: "fixed",
		Hint:    "The pool cancels the other parts as soon as one returns an error. So where must that error be handled?",
		Met: func(s Seen) bool {
			captions := s.node("call/parts/captions")
			return captions.State == engine.Done && s.goesOn("call/parts/audio")
		},
	}, {
		Prompt:  "Cancel video with c. Does audio go on, as it would in a scope?",
		Version: "fixed",
		Hint:    "Select video and press c. A pool needs every part, so a cancelled one stops the rest too.",
		Met: func(s Seen) bool {
			return s.fixed() && callIsOver(s) && s.did(engine.VerbCancel, func(p string) bool { return path.Dir(p) == "call/parts" })
		},
	}},
	Fixes: []Fix{{
		Version: "again",
		Label:   "After Wait, start audio and video again in the pool",
		Run:     holdCall(runCallAgain),
		Fails:   captionsEndedTheCall,
		Because: "A pool that has stopped starts nothing, and Wait gives the same error again. An errgroup's ctx stays cancelled too.",
	}, {
		Version: "canceled",
		Label:   "Catch the error in captions, and return context.Canceled",
		Run:     holdCall(runCallAndCancel),
		Fails:   captionsEndedTheCall,
		Because: "To a pool, as to an errgroup, context.Canceled is an error like any other. It stopped audio and video again.",
	}, {
		Version: "fixed",
		Label:   "Catch the error in captions, and return nil",
	}},
	Takeaway: "A pool needs every part: one that fails or is cancelled stops the rest. When Wait returns the error, they have already stopped. " +
		"If a part is optional, handle its error inside that part.",
	InGo:   "errgroup.WithContext is the same: any error from a g.Go function, even context.Canceled, cancels the ctx of the rest, and it stays cancelled.",
	Rule:   "Handle an optional part's error inside g.Go, not after g.Wait.",
	Root:   "call",
	Select: "call/parts/video",
	Broken: holdCall(runCall),
	Run:    holdCall(runCallAndCatch),
	Limit:  20 * time.Second,
	Source: []fs.FS{neededSource},
	Plain:  neededPlain,
}
