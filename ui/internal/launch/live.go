package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"canopy/engine"
	"canopy/engine/attach"
	"canopy/ui/internal/dashboard"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/source"
)

// ShowLive shows a live tree in the dashboard until the user quits or ctx ends, or
// else tells its story until it ends. It leaves the tree running, and prints no report.
func (o Output) ShowLive(ctx context.Context, live source.Live) error {
	if o.Dashboard() {
		return dashboard.Show(ctx, live.Open(), o.options())
	}
	story := newNarrator(os.Stdout, o.inASCII())
	poll := time.NewTicker(100 * time.Millisecond)
	defer poll.Stop()
	var ended <-chan struct{}
	if local, ok := live.Feed.(interface{ Done() <-chan struct{} }); ok {
		ended = local.Done()
	}
	for {
		s, err := live.Feed.Snapshot(engine.Query{Budget: 1})
		switch {
		case errors.Is(err, attach.ErrNoAnswer):
		case errors.Is(err, attach.ErrEnded):
			o.warn(messages.Say("the program has ended"))
			return nil
		case err != nil:
			return err
		case !o.JSON:
			if err := story.tell(s); err != nil {
				return err
			}
		}
		if err == nil && s.Outcome != engine.OutcomeRunning {
			if o.JSON || live.Summary != nil {
				return nil
			}
			return story.conclude(s)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ended:
		case <-poll.C:
		}
	}
}

// LiveCues returns the --do commands in order of time. A live run has no steps.
func (o Output) LiveCues() ([]engine.Cue, error) {
	cues, err := o.cues()
	for _, cue := range cues {
		if cue.When.ByStep {
			return nil, UsageError{fmt.Errorf("--do %q: only a simulation has steps; give a time such as 2s", cue)}
		}
	}
	return cues, err
}
