package source

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/play"
)

// A Feed is a live tree, in this process or another.
type Feed interface {
	// Snapshot returns attach.ErrEnded once there will be no more.
	Snapshot(engine.Query) (*engine.Snapshot, error)
	Do(engine.Command) error
}

// FeedOf is the feed of a tree in this process.
func FeedOf(tree *engine.Tree) Feed { return localFeed{tree} }

type localFeed struct{ *engine.Tree }

func (f localFeed) Snapshot(q engine.Query) (*engine.Snapshot, error) { return f.Tree.Snapshot(q), nil }

// Live is a tree on the wall clock, and how to show it.
type Live struct {
	Feed  Feed
	Title string
	About string // one line under the header

	// Foreign marks another process: commands need a confirmation, the source is
	// read from disk, and alike siblings are merged.
	Foreign  bool
	ReadOnly bool
	Source   []fs.FS
	Folded   []string // the paths of nodes that start folded

	// Summary, if set, is shown once it returns any lines.
	Summary func() []string
}

// Open returns the tree as a source. Closing it leaves the tree running.
func (l Live) Open() Source { return withPast(liveSource{l}) }

type liveSource struct{ Live }

func (l liveSource) Can() Ability {
	can := History
	if l.Foreign {
		can |= Confirm
	}
	if !l.ReadOnly {
		can |= Control
	}
	return can
}

func (liveSource) Period() time.Duration                        { return time.Second / 10 }
func (liveSource) Compare(context.Context, string) []play.Trial { return nil }
func (liveSource) Stalled() string                              { return "" }
func (liveSource) Close()                                       {}

func (l liveSource) Fetch(request Request) (r Reply) {
	for _, c := range request.Commands {
		err := errors.ErrUnsupported
		if act, ok := c.(Act); ok {
			err = l.Feed.Do(engine.Command(act))
		}
		r.Refusal = errors.Join(r.Refusal, err)
	}
	r.State = State{Title: l.Title, About: l.About, Folded: l.Folded, Code: l.Source, CodeOnDisk: l.Foreign}
	if l.Summary != nil {
		r.Summary = l.Summary()
	}
	query := request.Query
	query.Merge = l.Foreign
	r.Snapshot, r.Trouble = l.Feed.Snapshot(query)
	if r.Trouble != nil {
		return r
	}
	r.Overview = r.Snapshot
	if len(query.Show) > 0 || query.Filter != "" || slices.ContainsFunc(r.Nodes, func(n engine.Node) bool { return n.Alike != nil }) {
		if whole, err := l.Feed.Snapshot(engine.Query{Budget: query.Budget, Recent: 1}); err == nil {
			r.Overview = whole
		}
	}
	r.Diagnoses = observe.Diagnose(r.Overview)
	r.Moving = r.Outcome == engine.OutcomeRunning || l.Summary != nil && len(r.Summary) == 0
	return r
}
