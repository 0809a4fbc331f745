package scenarios

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"go.uber.org/goleak"

	"canopy/engine"
	"canopy/engine/observe"
)

func TestCourseOrder(t *testing.T) {
	core := strings.Fields("orphans scope cancel-tree cooperative deadline fail-together needed isolate")
	rest := strings.Fields("backpressure timeout cleanup cause restart owner all race any limit memory deadlock service import sandbox")
	var ids []string
	for _, l := range All() {
		ids = append(ids, l.ID)
		expectSame(t, l.ID+" is a core lesson", l.Core, slices.Contains(core, l.ID))
	}
	expectSame(t, "the course", strings.Join(ids, " "), strings.Join(slices.Concat(core, rest), " "))
}

func expectFits(t *testing.T, text string, cells int) {
	t.Helper()
	if n := utf8.RuneCountInString(text); n == 0 || n > cells || strings.Contains(text, "\n") {
		t.Errorf("%q must be one line of 1 to %d cells, and has %d", text, cells, n)
	}
}

func TestWordsFitTheScreen(t *testing.T) {
	for _, l := range All() {
		expectFits(t, l.Title, 52)
		for _, text := range []string{l.Intro, l.Takeaway} {
			if words := len(strings.Fields(text)); words > 40 {
				t.Errorf("%q has %d words, more than 40", text, words)
			}
		}
		for _, goal := range l.Goals {
			expectFits(t, goal.Prompt, 70)
			expectFits(t, goal.Hint, 140)
			// The dashboard asks for another version or another run by itself.
			chained := goal.Then != "" || strings.Contains(goal.Prompt, "Press b ") || strings.Contains(goal.Prompt, "Press r ")
			expectSame(t, goal.Prompt+" is chained", chained, false)
		}
		for _, fix := range l.Fixes {
			expectFits(t, fix.Label, 60)
		}
		for _, fix := range l.wrongFixes() {
			expectFits(t, fix.Because, 140)
		}
		if l.Tree == nil {
			expectFits(t, l.InGo, 150)
			expectFits(t, l.Rule, 72)
		}
		expectSame(t, l.ID+" offers fixes", len(l.Fixes) > 0 || !l.Core || l.Broken == nil, true)
		expectSame(t, l.ID+" has a takeaway", l.Takeaway != "", l.Tree == nil)
		expectSame(t, l.ID+" opens running", l.Intro == "", l.ID == "cancel-tree" || l.ID == "import" || l.ID == "sandbox")
		if l.Intro == "" {
			continue
		}
		q := l.Question
		expectFits(t, l.Intro, 220)
		expectFits(t, q.Text, 76)
		expectFits(t, q.Because, 140)
		for _, answer := range q.Answers {
			expectFits(t, answer, 60)
		}
		if n := len(q.Answers); n < 2 || n > 3 || q.Right < 0 || q.Right >= n {
			t.Errorf("%s has %d answers, and the right one is at %d", l.ID, n, q.Right)
		}
	}
}

func TestHelpOfSettingsFitsTheMenu(t *testing.T) {
	for _, l := range All() {
		for _, setting := range l.Settings {
			expectFits(t, setting.Help, 48)
		}
	}
}

func TestEveryWaitIsAtALineOfTheLesson(t *testing.T) {
	for _, l := range ownLessons() {
		shown := func(at engine.Location) bool {
			_, err := fs.Stat(l.Source[0], path.Base(at.File))
			return err == nil
		}
		for _, moves := range versionsOf(l) {
			r := newTrial(t, l.ID, 1, moves...)
			for r.Step(l.End().At) && !t.Failed() {
				for _, n := range r.Snapshot(engine.Query{Budget: 300, Lines: true}).Nodes {
					if n.Wait == nil || n.Wait.Kind == engine.WaitRestart {
						continue
					}
					if n.Wait.Kind == engine.WaitWork {
						expectFits(t, n.Wait.Label, 34)
					}
					if !slices.ContainsFunc(n.Stack, shown) {
						t.Errorf("%s: %s waits at %v, which the code pane cannot show", l.ID, n.Path, n.Stack)
					}
				}
			}
		}
	}
}

func TestLeftAloneALessonIsShortAndRepeats(t *testing.T) {
	for _, l := range ownLessons() {
		for _, moves := range versionsOf(l) {
			r := newTrial(t, l.ID, 7, moves...)
			first := r.at("0s")
			expectSame(t, l.ID+" starts with its selection there", first.Find(l.Select) != nil, true)
			last := r.end()
			if last.Step > 10_000 || last.Now > 30*time.Second && last.Outcome != engine.OutcomeDeadlock {
				t.Errorf("%s took %d steps and %v", l.ID, last.Step, last.Now)
			}
			expectSame(t, l.ID+" offers its actions from the start", len(first.Actions), len(last.Actions))
			expectSame(t, l.ID+" has room for its actions and counters", len(last.Actions) <= 3 && len(last.Counters) <= 4, true)
			for _, action := range last.Actions {
				expectFits(t, action.Label, 24)
			}
			again := newTrial(t, l.ID, 7, moves...)
			again.at("0s")
			if !reflect.DeepEqual(last.Snapshot, again.end().Snapshot) {
				t.Errorf("%s %v went two ways under one seed", l.ID, moves)
			}
		}
	}
}

func TestOnlyBrokenRunsAreDiagnosed(t *testing.T) {
	diagnosed := func(s Seen) bool { return len(observe.Diagnose(s.Snapshot)) > 0 }
	for _, l := range ownLessons() {
		versions := versionsOf(l)
		healthy := versions[len(versions)-1]
		if r := newTrial(t, l.ID, 1, healthy...); r.ever(diagnosed) {
			t.Errorf("%s is healthy, and gets %v", l.ID, observe.Diagnose(r.seen().Snapshot))
		}
	}
	for id, moves := range map[string][]string{
		"cooperative": {"3s cancel app/workers"}, "isolate": nil, "any": nil, "deadlock": nil,
	} {
		expectSame(t, "broken "+id+" is diagnosed", newTrial(t, id, 1, moves...).ever(diagnosed), true)
	}
}

// expectSound checks a run that may have ended in any way.
func expectSound(t *testing.T, l *Lesson, s Seen) {
	t.Helper()
	hangsOnPurpose := (l.ID == "isolate" || l.ID == "deadlock") && !s.fixed()
	if s.Outcome == engine.OutcomeDeadlock && !hangsOnPurpose {
		t.Error("it deadlocks")
	}
	if s.Outcome == engine.OutcomeRunning && l.Limit == 0 {
		t.Error("it runs on, and has no Limit")
	}
	for _, failure := range s.Failures {
		if failure.Stack != "" {
			t.Errorf("%s: %s", failure.Path, failure.Message)
		}
	}
	for _, note := range notesOf(s) {
		expectFits(t, note, 64)
	}
	judges := []func(Seen) bool{l.Question.Answered}
	for _, goal := range l.Goals {
		judges = append(judges, goal.Met, goal.Ready)
	}
	for _, fix := range l.Fixes {
		judges = append(judges, fix.Fails)
	}
	for _, judge := range judges {
		if judge != nil {
			judge(s) // must not panic on a missing node
		}
	}
}

func TestAnyCommandOnAnyNodeIsSurvived(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	for _, l := range ownLessons() {
		t.Run(l.ID, func(t *testing.T) {
			for _, moves := range versionsOf(l) {
				moments := []string{"#1", "3ms", "2s", "3.5s", "5s", "8.5s", "12s"}
				if slices.ContainsFunc(l.wrongFixes(), func(f Fix) bool { return slices.Contains(moves, "version="+f.Version) }) {
					moments = []string{"3.5s"} // it shares most of its code with the other versions
				}
				for _, moment := range moments {
					for _, command := range commandsFor(newTrial(t, l.ID, 1, moves...).at(moment)) {
						r := newTrial(t, l.ID, 1, moves...)
						r.at(moment)
						if r.Do(command) == nil {
							expectSound(t, l, r.end())
						}
						r.Close()
						if t.Failed() {
							t.Fatalf("after %v %s %v", moves, moment, command)
						}
					}
				}
			}
		})
	}
}

func commandsFor(s Seen) (commands []engine.Command) {
	for _, n := range s.Nodes {
		if !n.State.Ended() {
			commands = append(commands,
				engine.Command{Verb: engine.VerbCancel, Path: n.Path},
				engine.Command{Verb: engine.VerbFail, Path: n.Path},
				engine.Command{Verb: engine.VerbStrategy, Path: n.Path, Strategy: engine.Restart})
		}
	}
	for _, action := range s.Actions {
		commands = append(commands, engine.Command{Verb: engine.VerbAction, Path: action.Name})
	}
	return commands
}

func TestEverySettingRuns(t *testing.T) {
	for _, l := range ownLessons() {
		t.Run(l.ID, func(t *testing.T) {
			for _, moves := range versionsOf(l) {
				for _, setting := range l.Settings {
					for _, stop := range setting.Stops {
						moves := append(slices.Clone(moves), setting.Name+"="+stop)
						s, err := l.Configure(1, moves...)
						if err != nil || s.Int("tasks") > 1000 || shopSize(s.Int("depth"), s.Int("fanout")) > 1200 {
							continue // the large ones have tests of their own
						}
						expectSound(t, l, newTrial(t, l.ID, 1, moves...).end())
						if t.Failed() {
							t.Fatalf("with %v", moves)
						}
					}
				}
			}
		})
	}
}

func TestManualListsEveryLesson(t *testing.T) {
	manual, err := os.ReadFile("../docs/lessons.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range All() {
		var rows string
		for line := range strings.Lines(string(manual)) {
			if strings.HasPrefix(line, "| `"+l.ID+"`") {
				rows += line
			}
		}
		start := newTrial(t, l.ID, 1).at("0s")
		names := []string{start.Nodes[0].Name}
		for _, setting := range l.AllSettings() {
			names = append(names, fmt.Sprint(setting.Name, "=", setting.Default))
		}
		for _, action := range start.Actions {
			names = append(names, action.Name)
		}
		for _, name := range names {
			if !strings.Contains(rows, "`"+name+"`") {
				t.Errorf("docs/lessons.md does not give `%s` for %s", name, l.ID)
			}
		}
	}
}

// A translation finds a text by its format, so each must stand whole in the source.
func TestNotesAndLabelsComeFromConstantFormats(t *testing.T) {
	formats := map[string]bool{}
	collect := func(text string, template *engine.Template) {
		if template != nil {
			text = template.Format
		}
		formats[text] = true
	}
	var source []byte
	for _, l := range ownLessons() {
		for _, moves := range versionsOf(l) {
			newTrial(t, l.ID, 1, moves...).ever(func(s Seen) bool {
				for _, n := range s.Nodes {
					if n.Wait != nil && n.Wait.Kind == engine.WaitWork {
						collect(n.Wait.Label, n.Wait.Template)
					}
				}
				for _, e := range s.Events {
					if e.Kind == engine.EventNote {
						collect(e.Text, e.Template)
					}
				}
				return false
			})
		}
	}
	files, _ := filepath.Glob("*.go")
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") }) {
		code, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		source = append(source, code...)
	}
	expectSame(t, "a label with an argument was seen", formats["checks row %s"], true)
	for format := range formats {
		expectSame(t, format+" is a constant", bytes.Contains(source, []byte(strconv.Quote(format))), true)
	}
}

func TestLostWorkIsMarkedAsLost(t *testing.T) {
	for _, id := range []string{"cleanup", "fail-together", "isolate", "restart", "limit"} {
		counters := newTrial(t, id, 1).at("1s").Counters
		expectSame(t, id+" counts lost work", slices.ContainsFunc(counters, func(c engine.CounterInfo) bool { return c.Role == engine.CountsLost }), true)
	}
}
