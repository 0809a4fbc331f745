package source

import (
	"io/fs"

	"canopy/engine"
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
	// read from disk, and there is no timeline.
	Foreign  bool
	ReadOnly bool
	Source   []fs.FS
	Folded   []string // the paths of nodes that start folded

	// Summary, if set, is shown once it returns any lines.
	Summary func() []string
}
