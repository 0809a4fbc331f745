package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"canopy/engine"
	"canopy/engine/attach"
	"canopy/ui/internal/launch"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/source"
)

// runCues carries out cues, which are in order, at their times after began. It
// returns the first that is wrong; one that is merely too late goes to late.
func runCues(ctx context.Context, feed source.Feed, cues []engine.Cue, began time.Time, late func(string)) error {
	for _, cue := range cues {
		if wait := cue.When.At - time.Since(began); wait > 0 {
			select {
			case <-time.After(wait):
			case <-ctx.Done():
				late(messages.NeverDue(cue.String()))
				continue
			}
		}
		switch err := feed.Do(cue.Command); {
		case errors.Is(err, engine.ErrTooLate), errors.Is(err, attach.ErrEnded):
			late(messages.TooLate(cue.String(), err))
		case errors.Is(err, attach.ErrNoAnswer), errors.Is(err, attach.ErrMalformed):
			return fmt.Errorf("%s: %w", cue, err)
		case err != nil:
			return launch.Usage(fmt.Errorf("%s: %w", cue, err))
		}
	}
	return nil
}

// A cueRunner carries out cues in the background.
type cueRunner struct {
	stop context.CancelFunc
	done chan struct{}
	late []string
	err  error
}

// startCues carries out the cues for time zero before it returns. If a cue is wrong, it
// stops and calls abort.
func startCues(feed source.Feed, cues []engine.Cue, abort func()) *cueRunner {
	ctx, stop := context.WithCancel(context.Background())
	r := &cueRunner{stop: stop, done: make(chan struct{})}
	began, first := time.Now(), 0
	late := func(message string) { r.late = append(r.late, message) }
	for first < len(cues) && cues[first].When.At == 0 {
		first++
	}
	r.err = runCues(ctx, feed, cues[:first], began, late)
	if r.err != nil {
		abort()
		close(r.done)
		return r
	}
	go func() {
		defer close(r.done)
		r.err = runCues(ctx, feed, cues[first:], began, late)
		if r.err != nil {
			abort()
		}
	}()
	return r
}

// finish reports on the cues. Call it when the dashboard has left the terminal.
func (r *cueRunner) finish(form launch.Output) error {
	r.stop()
	<-r.done
	for _, message := range r.late {
		tell(form.Language, message)
	}
	return r.err
}
