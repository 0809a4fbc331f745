package pane

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"canopy/engine"
	"canopy/scenarios"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
)

// A bench holds a board with no dashboard around it.
type bench struct {
	*testing.T
	*Board
	sim           *engine.Simulation
	width, height int
	refusal       string
}

func (b *bench) Refuse(why string) { b.refusal = why }
func (b *bench) Reload()           {}
func (b *bench) Reloading() bool   { return false }

func nap(ctx context.Context) error {
	return engine.Sleep(ctx, time.Hour) // the line that waits
}

// shop has a scope of 30 workers, of which the first ten fail, one a second.
func shop(ctx context.Context, _ scenarios.Settings) error {
	workers := engine.NewScope(ctx, "workers", engine.Isolate)
	for i := range 30 {
		work := nap
		if i < 10 {
			work = func(ctx context.Context) error {
				return errors.Join(engine.Sleep(ctx, time.Duration(i+1)*time.Second), fmt.Errorf("fault %d", i+1))
			}
		}
		workers.Spawn(fmt.Sprint("worker-", i+1), work)
	}
	engine.Spawn(ctx, "clerk", nap)
	return nil
}

func newBench(t *testing.T, width, height int, timeline bool) *bench {
	lesson := &scenarios.Lesson{ID: "shop", Run: shop}
	b := &bench{T: t, sim: lesson.Start(scenarios.Settings{}), width: width, height: height}
	t.Cleanup(b.sim.Close)
	if err := b.sim.Run(engine.Moment{At: 20 * time.Second}); err != nil {
		t.Fatal(err)
	}
	b.Board = NewBoard(b, timeline)
	return b.update()
}

func (b *bench) update() *bench {
	query := b.Query()
	query.Changes = true
	s := source.State{CodeOnDisk: true}
	s.Snapshot = b.sim.Snapshot(query)
	b.Take(s)
	b.Fit(b.width, b.height, BesideNothing)
	return b
}

func (b *bench) press(names string) *bench {
	for name := range strings.FieldsSeq(names) {
		b.Keys().Find(name).Do()
		b.update()
	}
	return b
}

// shows ignores spacing. Words after a "!" must be absent.
func (b *bench) shows(texts ...string) *bench {
	b.Helper()
	screen := text.Painter{}.Paint(b.Draw(nil))
	for _, words := range texts {
		words, absent := strings.CutPrefix(words, "!")
		if strings.Contains(strings.Join(strings.Fields(screen), " "), words) == absent {
			b.Fatalf("%q should be absent: %v\n%s", words, absent, screen)
		}
	}
	return b
}

func TestTheTreeScrollsWithItsSelection(t *testing.T) {
	b := newBench(t, 80, 14, true).shows("rows 1-10 of 33", "!clerk")
	b.press("end").shows("rows 24-33 of 33", "» └─ clerk").press("up up up").shows("rows 24-33")
	if n, scope := b.Tree.Node(), b.Tree.Scope(); n.Name != "worker-28" || scope.Name != "workers" {
		t.Errorf("selected %s in %s", n.Name, scope.Name)
	}
}

func TestTheTreeFoldsButNotWhileFiltered(t *testing.T) {
	b := newBench(t, 80, 14, true).press("down left").shows("▸ workers", "clerk", "!worker-2").press("/")
	b.Tree.Type(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("nobody")})
	b.update().shows("nothing below the root matches").press("home right")
	if !strings.Contains(b.refusal, "no folds") {
		t.Errorf("the refusal is %q", b.refusal)
	}
}

func TestASelectionWaitsAtItsNearestAncestor(t *testing.T) {
	b := newBench(t, 80, 14, true)
	b.Tree.Select("shop/workers/ghost")
	b.update().shows("› ├▾ workers", "ghost is not here now")
	if b.Tree.Node() != nil || b.Tree.Scope() != nil {
		t.Error("a key would act on the ancestor")
	}
}

func TestCodeShowsWhereTheSelectionWaits(t *testing.T) {
	b := newBench(t, 100, 24, true).press("end tab").shows("Code · board_test.go", "// the line that waits clerk +20")
	b.press("home").shows("1 package pane", "!// the line that waits")
	b.press("shift+tab up tab").shows("// the line that waits worker-30 +20")
}

func TestDetailsFollowTheSelection(t *testing.T) {
	b := newBench(t, 80, 24, true).press("down enter").shows("Details · workers", "strategy isolate", "20 alive, 0 done, 0 cancelled, 10 failed")
	b.press("down").shows("Details · worker-1", "✗ failed at 0:01.0", "fault 1").press("enter").shows("!Details")
}

func TestErrorsScrollFromTheNewestToTheFirst(t *testing.T) {
	b := newBench(t, 80, 16, true).press("tab tab tab").shows("Errors · 10", "worker-10 fault 10", "more ▼", "!worker-1 fault 1")
	b.press("end").shows("worker-1 fault 1", "!more ▼")
}

func TestTheStoryOpensAtItsEnd(t *testing.T) {
	b := newBench(t, 80, 16, true).press("shift+tab").shows("Story", "!0:01.0 ✗")
	b.press("home").shows("0:01.0 ✗ worker-1 failed", "more ▼")
}

func TestTheTimelineNamesItsLanesOnlyAwayFromTheTree(t *testing.T) {
	newBench(t, 80, 24, true).press("shift+tab shift+tab").shows("Timeline", "┃ worker-11 ···")
	newBench(t, 160, 45, true).shows("Timeline", "┃│ ···")
	newBench(t, 80, 24, false).press("shift+tab shift+tab").shows("!Timeline", "Errors")
}

func TestEveryLayoutFillsItsRoomExactly(t *testing.T) {
	b := newBench(t, 80, 24, true)
	for _, width := range []int{50, 115, 116, 160, 201} {
		for height := 3; height < 70; height++ {
			b.press("tab").Fit(width, height, Beside(height%3))
			lines := b.Draw(nil)
			for y, line := range lines {
				if len(lines) != height || line.Width() > width || y < height-b.layout.story && line.Width() != width {
					t.Fatalf("at %dx%d:\n%s", width, height, text.Painter{}.Paint(lines))
				}
			}
		}
	}
}

func TestALongHeadlineNeverHidesTheSelection(t *testing.T) {
	b := newBench(t, 80, 12, false)
	b.SetView(ListView)
	headline := text.Plain(strings.Repeat("leak ", 25))
	b.MakeRoomFor(headline, b.width)
	b.update().Move(1000)
	b.update()
	if screen := (text.Painter{}).Paint(b.Draw(headline)); !strings.Contains(screen, "clerk") {
		t.Errorf("the last row is hidden:\n%s", screen)
	}
}
