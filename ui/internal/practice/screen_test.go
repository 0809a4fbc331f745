package practice

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"canopy/engine"
	"canopy/engine/watch"
	"canopy/scenarios/practice"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/practice/workbook"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// A learner drives a screen by its messages, so no test runs and no time passes.
type learner struct {
	*testing.T
	*Screen
}

func newLearner(t *testing.T) learner {
	book, err := workbook.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(book.Close)
	book.Progress.Hints["12-hedged-request"] = 99
	l := learner{t, NewScreen(t.Context(), book)}
	l.Work()
	return l
}

func (l learner) write(i int, source string) {
	if err := os.WriteFile(l.book.Path(l.exercises[i].Exercise), []byte(source), 0o600); err != nil {
		l.Fatal(err)
	}
}

func (l learner) look() {
	var works looked
	for _, e := range l.exercises {
		works = append(works, l.book.Read(e.Exercise))
	}
	l.Update(works)
	l.Work()
}

func (l learner) verdict(outcome workbook.Outcome, detail string) judged {
	v := workbook.Verdict{Work: l.current.Work, Outcome: outcome, Detail: detail, Places: []engine.Location{{File: l.current.File, Line: 32}}}
	return judged{run: l.jobs.run, verdicts: []workbook.Verdict{v}}
}

func (l learner) see(words ...string) {
	l.Helper()
	l.Fit(100, 30)
	screen := text.Painter{}.Paint(l.Draw())
	for _, want := range words {
		if !strings.Contains(screen, want) {
			l.Fatalf("%q is not on the screen:\n%s", want, screen)
		}
	}
}

func TestAHalfWrittenFileIsNotTested(t *testing.T) {
	l := newLearner(t)
	l.write(2, "")
	l.look()
	l.write(2, "package lease")
	l.look()
	if l.jobs.run != 1 {
		t.Errorf("%d test runs before the file has settled", l.jobs.run)
	}
	l.look()
	l.see("3. A missing cancel", "The test is running", "package lease")
}

func TestAVerdictOnOlderWorkIsDropped(t *testing.T) {
	l := newLearner(t)
	late := l.verdict(workbook.Passed, "")
	l.write(0, "package poll")
	l.look()
	l.look()
	l.Update(late)
	l.see("0 of 12 pass", "The test is running")
	l.Update(judged{run: l.jobs.run, err: errors.New("disk full")})
	l.see("✗ disk full")
}

func TestWithoutATreeTheLineIsStillMarked(t *testing.T) {
	l := newLearner(t)
	l.Update(l.verdict(workbook.Failed, "Wait \x1b[2J hangs."))
	l.Update(drawn{of: l.current.verdict, err: watch.ErrSystem})
	l.see("✗ Wait \ufffd", "only on Linux and macOS", "✗32     time.Sleep(interval)")
}

func TestTheContractIsTheFilesComment(t *testing.T) {
	l := newLearner(t)
	l.Keys().Find("c").Do()
	l.see("The comments in poll.go", "Contract: when ctx ends, Wait returns ctx's error at once, even in the middle")
	messages.Use(messages.Korean())
	defer messages.Use(nil)
	l.see("poll.go의 주석", "계약: ctx가 끝나면")
}

func TestTheLastPassLeadsToWatch(t *testing.T) {
	l := newLearner(t)
	for range l.exercises {
		l.Update(l.verdict(workbook.Passed, ""))
		l.Keys().Find("n").Do()
		l.Work()
	}
	l.see("12 of 12 pass", "canopy watch --test")
}

func TestEveryPageFillsEverySize(t *testing.T) {
	l := newLearner(t)
	l.open(l.exercises[11])
	l.Work()
	for _, outcome := range []workbook.Outcome{workbook.Panicked, workbook.Passed} {
		l.Update(l.verdict(outcome, strings.Repeat("긴 말 ", 300)))
		for key := range strings.FieldsSeq("esc s end c o m down esc h h h") {
			l.Keys().Find(key).Do()
			for _, size := range [][2]int{{50, 13}, {80, 23}, {listFrom, 13}, {200, 60}} {
				l.Fit(size[0], size[1])
				for _, line := range l.Draw() {
					if line.Width() > size[0] || len(l.Draw()) != size[1] {
						t.Fatalf("after %s at %v:\n%s", key, size, text.Painter{}.Paint(l.Draw()))
					}
				}
			}
		}
	}
}

func TestTheFilesFitThePaneAt80Columns(t *testing.T) {
	for _, e := range practice.Exercises() {
		for _, line := range slices.Concat(pane.Listing(e.HandedOut(), nil, theme.Look{}, 200), pane.Listing(e.Solution(), nil, theme.Look{}, 200)) {
			if line.Width() > 80-2 {
				t.Errorf("%s: %s", e.ID, text.Painter{}.Paint([]text.Line{line}))
			}
		}
	}
}

func TestTheLegendExplainsOnlyTheMarksInTheTree(t *testing.T) {
	tree := &engine.Snapshot{Nodes: []engine.Node{{}, {Name: "caller", Go: &engine.GoInfo{Count: 1}}}}
	if got := legend(tree); got != "" {
		t.Errorf("a tree without marks has the legend %q", got)
	}
	tree.Nodes = append(tree.Nodes, engine.Node{Name: "Make:26#2", Kind: engine.KindCoroutine, Go: &engine.GoInfo{Count: 36, Guessed: true}})
	for _, want := range []string{"~ marks", "Make:26 is", "at line 26.", "#2 numbers", "×36 counts"} {
		if got := legend(tree); !strings.Contains(got, want) {
			t.Errorf("%q is not in %q", want, got)
		}
	}
}
