package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"strings"
	"time"

	"canopy/engine"
	"canopy/engine/importer"
)

//go:embed import.go
var importLessonCode embed.FS

//go:embed import_plain_test.go
var importPlain string

const importWorkersPath = "import/workers"

var importLesson = &Lesson{
	ID:     "import",
	Title:  "A CSV import: ten workers check addresses",
	About:  "This is a simulated CSV import: a tree of goroutines that you can cancel.",
	Stage:  true,
	Select: importWorkersPath + "/worker-3",
	Goals: []Goal{{
		Prompt: "Press c to cancel worker-3, and see it stop while the rest go on.",
		Hint:   "Select a worker with the arrow keys, then press c.",
		Met:    importLostOneWorker,
	}, {
		Prompt: "Select workers, and cancel that whole branch with c.",
		Hint:   "Use the arrow keys until workers is selected. Then press c.",
		Met: func(s Seen) bool {
			workers := s.Find(importWorkersPath)
			return workers != nil && importCancelledByUser(workers) && s.Outcome != engine.OutcomeRunning
		},
	}, {
		Prompt: "Press u to undo your last command, and go back to just before it.",
		Anew:   true,
		Hint:   "Press u. The simulation runs again, without your last command.",
		Met:    func(s Seen) bool { return s.Undone },
	}, {
		Prompt: "Press s until workers says fail-together.",
		Hint:   "With workers selected, press s. It changes the scope's strategy.",
		Met:    importFailsTogether,
	}, {
		Prompt: "Under fail-together, see what one failure does to the other workers.",
		Hint:   "Wait while workers says fail-together, or press f to fail a worker.",
		// The undo left the run paused. Until it is ready, the dashboard asks for space.
		Ready: func(s Seen) bool { return !importFailsTogether(s) || !s.goesOn(importWorkersPath) },
		Met: func(s Seen) bool {
			return s.Outcome == engine.OutcomeFailed && s.State(importWorkersPath) == engine.Failed && importFailsTogether(s)
		},
	}},
	Takeaway: "Your cancel went down one branch. import then chose to stop too, because it had no workers left. " +
		"A failure goes up, and each scope's strategy decides who else stops. Either way, nothing is left running.",
	InGo: "Plain Go builds this from an errgroup and two chans. Each chan is closed once its senders have ended, and the saver uses WithoutCancel.",
	Rule: "In a pipeline, close each chan only after all its senders have ended.",
	Settings: []Setting{
		Number("rows", "addresses in the file", 600, 1, 1_000_000),
		Number("workers", "coroutines that check addresses", 10, 1, 10_000),
		Number("buffer", "rows that the queue holds", 100, 0, 10_000),
		Choice("strategy", "what a worker's failure means to the others", "restart", "fail-together", "isolate"),
		Share("failures", "the share of checks that fail", 0.03),
	},
	Run:    runImportDemo,
	Source: []fs.FS{importer.Code, importLessonCode},
	Plain:  importPlain,
}

func runImportDemo(ctx context.Context, s Settings) error {
	strategy, err := engine.ParseStrategy(s.Text("strategy"))
	if err != nil {
		return err
	}
	directory := newImportDirectory(s)
	return importer.New(importer.Config{
		Source:    newImportFile(s),
		Directory: directory,
		Store:     make(importMemory, s.Int("rows")),
		Cleanup:   directory.hangUp,
		Total:     s.Int("rows"),
		Workers:   s.Int("workers"),
		Buffer:    s.Int("buffer"),
		Strategy:  strategy,
		Restarts:  engine.RestartPolicy{Budget: max(10, 2*s.Int("workers")), Delay: time.Second},
	}).Run(ctx)
}

func importFailsTogether(s Seen) bool {
	workers := s.node(importWorkersPath).Scope
	return workers != nil && workers.Strategy == engine.FailTogether
}

func importLostOneWorker(s Seen) bool {
	for i := range s.Nodes {
		if n := &s.Nodes[i]; strings.HasPrefix(n.Path, importWorkersPath+"/") && importCancelledByUser(n) {
			return true
		}
	}
	return false
}

// importCancelledByUser reports whether n has ended by a cancel aimed at n itself.
func importCancelledByUser(n *engine.Node) bool {
	return n.State == engine.Cancelled && n.Cause != nil && n.Cause.Reason == engine.ByUser && n.Cause.Origin == n.Path
}
