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

// give carries out cues, which are in order, at their times after began. It
// returns the first that is wrong; one that is merely too late goes to late.
func give(ctx context.Context, feed source.Feed, cues []engine.Cue, began time.Time, late func(string)) error {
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

// A prompter gives cues in the background.
type prompter struct {
	stop context.CancelFunc
	done chan struct{}
	late []string
	err  error
}

// prompt gives the cues for time zero before it returns. If a cue is wrong, it
// gives no more and calls abort.
func prompt(feed source.Feed, cues []engine.Cue, abort func()) *prompter {
	ctx, stop := context.WithCancel(context.Background())
	p := &prompter{stop: stop, done: make(chan struct{})}
	began, first := time.Now(), 0
	late := func(message string) { p.late = append(p.late, message) }
	for first < len(cues) && cues[first].When.At == 0 {
		first++
	}
	p.err = give(ctx, feed, cues[:first], began, late)
	if p.err != nil {
		abort()
		close(p.done)
		return p
	}
	go func() {
		defer close(p.done)
		p.err = give(ctx, feed, cues[first:], began, late)
		if p.err != nil {
			abort()
		}
	}()
	return p
}

// finish reports on the cues. Call it when the dashboard has left the terminal.
func (p *prompter) finish(form launch.Output) error {
	p.stop()
	<-p.done
	for _, message := range p.late {
		tell(form.Language, message)
	}
	return p.err
}
