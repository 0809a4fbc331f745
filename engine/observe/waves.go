package observe

import "canopy/engine"

// Waves holds the failures and cancels since the last command, whose ways
// through the tree a viewer marks.
type Waves struct {
	failures map[int]bool
	origins  map[string]bool
}

// WavesOf reads the waves from a snapshot's events.
func WavesOf(s *engine.Snapshot) Waves {
	w := Waves{map[int]bool{}, map[string]bool{}}
	for i := len(s.Events) - 1; i >= 0; i-- {
		switch e := &s.Events[i]; e.Kind {
		case engine.EventFailure:
			w.failures[e.Failure] = true
		case engine.EventCancel:
			w.origins[e.Path] = true
		case engine.EventCommand:
			w.origins[e.Path] = w.origins[e.Path] || e.Command.Verb == engine.VerbFail
			return w
		}
	}
	return w
}

// Rises reports whether n stops by a failure on its way up.
func (w Waves) Rises(n *engine.Node) bool { return Failing(n) && w.failures[n.Failure.ID] }

// Falls reports whether a cancel began at n, or came down to it.
func (w Waves) Falls(n *engine.Node) bool {
	return n.Cause != nil && w.origins[n.Cause.Origin] && descended(n)
}

// Failing reports whether a node stops by its failure. One that was restarted
// keeps its last, and may stop for another reason.
func Failing(n *engine.Node) bool {
	return n.Failure != nil && (n.State == engine.Failed || n.State == engine.Restarting || n.State == engine.Cancelling && n.Scope != nil)
}

// Interrupting reports whether a fail command has reached n, which has yet to end.
func Interrupting(n *engine.Node) bool {
	return n.State == engine.Cancelling && n.Cause != nil && n.Cause.Reason == engine.ByInjection && n.Cause.Origin == n.Path
}
