package exercises

import (
	"context"
	"errors"
	"fmt"
	"time"

	"canopy/engine"
	"canopy/scenarios"
)

// FIX THIS. It should shrink every photo that can be shrunk, and
// return the failures of the others.
func shrinkAll(ctx context.Context, a *album) []*engine.Failure {
	photos := engine.NewScope(ctx, "photos")
	defer photos.Dispose(ctx)
	for _, photo := range a.photos {
		photos.Spawn(photo, func(ctx context.Context) error {
			return a.shrink(ctx, photo)
		})
	}
	if err := photos.Wait(ctx, time.Minute); err != nil {
		engine.Note(ctx, "The photos stopped early.")
	}
	return photos.Failures()
}

// Leave the rest as it is.

var errTorn = errors.New("the file is torn")

type album struct {
	photos []string
	shrunk *engine.Counter
}

func (a *album) shrink(ctx context.Context, photo string) error {
	if err := request(ctx, "reads %s", 2*time.Second, photo); err != nil {
		return err
	}
	if photo == "party.jpg" {
		return errTorn
	}
	if err := request(ctx, "shrinks %s", 2*time.Second, photo); err != nil {
		return err
	}
	a.shrunk.Add(1)
	return nil
}

func checkThumbnails(ctx context.Context, _ scenarios.Settings) error {
	a := &album{[]string{"beach.jpg", "cake.jpg", "party.jpg", "snow.jpg"}, engine.NewCounter(ctx, "thumbnails")}
	a.shrunk.SetTotal(3)
	failures := shrinkAll(ctx, a)
	switch {
	case a.shrunk.Value() != 3:
		return fmt.Errorf("%d of the 3 good photos have a thumbnail", a.shrunk.Value())
	case len(failures) != 1 || !errors.Is(failures[0], errTorn):
		return fmt.Errorf("party.jpg should be reported once, but the failures are %v", failures)
	}
	return nil
}

var thumbnails = Exercise{
	Hint: "Photos do not depend on each other. NewScope takes a strategy; press s in the dashboard to try them.",
	Lesson: &scenarios.Lesson{
		ID:    "thumbnails",
		Title: "One torn photo spoils the album",
		Intro: "Four photos are shrunk side by side, and one file is torn. The other three should get their thumbnails. " +
			"Watch what stops them, then fix shrinkAll in thumbnails.go.",
		Run:    checkThumbnails,
		Source: source,
	},
}
