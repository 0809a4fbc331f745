package dashboard

import (
	"context"
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/scenarios"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
)

func onStage(t *testing.T, id string, settings ...string) *user {
	return open(t, id, Flags{DefaultView: true, Set: settings})
}

func (u *user) points(at image.Point, button tea.MouseButton, action tea.MouseAction) *user {
	u.send(tea.MouseMsg{X: at.X, Y: at.Y, Button: button, Action: action})
	return u
}

func (u *user) clicksAt(at image.Point) *user {
	return u.points(at, tea.MouseButtonLeft, tea.MouseActionPress).points(at, tea.MouseButtonLeft, tea.MouseActionRelease)
}

// locates returns where words begin on the screen.
func (u *user) locates(words string) image.Point {
	u.t.Helper()
	for y, line := range u.draw() {
		if before, _, found := strings.Cut(line.String(), words); found {
			return image.Pt(text.Plain(before).Width(), y)
		}
	}
	u.t.Fatalf("the screen lacks %q:\n%s", words, u.screen)
	return image.Point{}
}

func (u *user) clicks(words string) *user { u.t.Helper(); return u.clicksAt(u.locates(words)) }

func TestArrowsMoveAsTheStageSuggests(t *testing.T) {
	u := onStage(t, "cancel-tree")
	for _, step := range [][2]string{{"right", "shipping"}, {"right", "products"}, {"up", "search"}, {"left", "checkout"}, {"up up", "shop"}} {
		u.presses(step[0]).sees("c cancel " + step[1])
	}
}

func TestTheViewAndTheZoom(t *testing.T) {
	u := onStage(t, "import").sees("This is a simulated CSV import", "t list").seesNo("Scope tree")
	u.presses("t").sees("Scope tree", "c cancel worker-3").presses("t tab").sees("Code", "producer")
	u.presses("z").sees("Code").seesNo("producer").presses("esc").sees("producer")
	onStage(t, "limit").presses("space").waits(time.Second).sees("Scope tree").presses("t").seesNo("Scope tree")
	onStage(t, "any").presses("space").waits(time.Second).sees("Code", "steady").seesNo("Scope tree")
	watched(t, source.Live{}, func(u *user, _ *engine.Tree, _ func()) {
		u.sees("Scope tree").presses("t").seesNo("Scope tree").clicks("worker").sees("c cancel worker")
	})
}

func TestTheStoryNamesACoroutineAndItsScopeAsOne(t *testing.T) {
	u := onStage(t, "cancel-tree").presses("down f").waitsFor("■ ended")
	u.sees("card failed: injected failure. payment cancels 1 more.").presses("tab tab tab tab tab z").sees("checkout cancels 3 more").seesNo("parts")
}

func TestADoneParentShowsItsLosses(t *testing.T) {
	lesson := &scenarios.Lesson{ID: "app", Select: "app/slow", Run: func(ctx context.Context, _ scenarios.Settings) error {
		engine.Spawn(ctx, "quick", func(ctx context.Context) error { return engine.Sleep(ctx, time.Second) })
		engine.Spawn(ctx, "slow", func(ctx context.Context) error { return engine.Sleep(ctx, time.Hour) })
		return nil
	}}
	u := openLesson(t, lesson, Flags{}).presses("c z").waitsFor("■ ended") // z, or the code pane would show these words
	u.sees("app ✓ done, 1 cancelled").presses("t").sees("✓ done, 1 cancelled", "1st", "2nd", "3rd")
}

func TestAnyWithNoSuccessBlamesNobodyAlone(t *testing.T) {
	u := open(t, "any", Flags{Set: []string{"down=all"}}).presses("space").waitsFor("■ ended")
	u.sees("All 3 tasks failed: 503 service unavailable (quick, steady and slow)", "because all 3 tasks failed").seesNo("because quick").seesNo("Failed at")
}

func TestTheComparisonLinesNodesUp(t *testing.T) {
	lesson := &scenarios.Lesson{ID: "app", Limit: 5 * time.Second, Run: func(ctx context.Context, _ scenarios.Settings) error {
		idle := func(ctx context.Context) error { return engine.Sleep(ctx, time.Hour) }
		early := engine.NewScope(ctx, "early")
		engine.Spawn(ctx, "bad", func(context.Context) error { return engine.NoRestart(context.DeadlineExceeded) })
		engine.Spawn(ctx, "last", idle)
		if engine.Sleep(ctx, time.Second) == nil {
			early.Spawn("survivor", idle)
		}
		return idle(ctx)
	}}
	u := openLesson(t, lesson, Flags{}).presses("v")
	u.sees("┃ · survivor ┃", "┃ ✗ bad ✗ bad ✗ bad ┃", "┃ ⊘ last · last ⊘ last ┃", "at work 0 coroutines 2 coroutines").seesNo("work done")
}

func TestAClickSelectsEveryDrawnNode(t *testing.T) {
	for _, lesson := range scenarios.All() {
		for _, size := range []image.Point{{50, 14}, {80, 24}, {160, 45}} {
			t.Run(fmt.Sprint(lesson.ID, size), func(t *testing.T) {
				u := open(t, lesson.ID, Flags{Until: "500ms", Speed: "max"}).waits(time.Second)
				u.resize(size.X, size.Y)
				u.clicksEveryNode(false)
				u.presses("t").clicksEveryNode(size.X > 50 && lesson.ID != "limit")
			})
		}
	}
}

// clicksEveryNode clicks each node that has a cell, and wants all to have one if all is set.
func (u *user) clicksEveryNode(all bool) {
	u.t.Helper()
	for _, row := range observe.Outline(u.run.Snapshot, false) {
		at, drawn := u.cellOf(text.Owner{Node: row.Node.ID})
		if row.More || !drawn && !all {
			continue
		}
		if selected := u.clicksAt(at).board.Tree.Node(); selected == nil || selected.ID != row.Node.ID {
			u.t.Fatalf("a click at %v did not select %s:\n%s", at, row.Node.Path, u.screen)
		}
	}
}

// cellOf looks only at every other column, as nothing is drawn narrower than two.
func (u *user) cellOf(owner text.Owner) (image.Point, bool) {
	screen := u.draw()
	for y := range screen {
		for x := 0; x < u.width; x += 2 {
			if screen.At(x, y).Owner == owner {
				return image.Pt(x, y), true
			}
		}
	}
	return image.Point{}, false
}

func TestTheMousePressesFocusesAndScrolls(t *testing.T) {
	u := onStage(t, "cancel-tree").clicks("reviews").clicks("c cancel reviews").sees("You cancelled reviews")
	u.clicks("? help").sees("Your goal").points(image.Pt(9, 9), tea.MouseButtonWheelDown, tea.MouseActionPress).seesNo("Your goal")
	u.clicks("esc close").resize(120, 35)
	code := u.clicks("payment").locates("Code")
	u.clicksAt(code).sees("┏ Code", "runParts(ctx context")
	u.points(code, tea.MouseButtonWheelDown, tea.MouseActionPress).seesNo("runParts(ctx context").clicks("q quit")
	if !u.quit {
		t.Error("a click on q did not quit")
	}
}

func TestTheTimelineGoesToTheMomentUnderTheMouse(t *testing.T) {
	u := open(t, "import", Flags{Do: []string{"3s cancel import/workers/worker-3"}})
	u.resize(200, 50)
	u.waitsFor("0:06.0")
	two, five := u.locates("│0:02"), u.locates("│0:05")
	u.points(two, tea.MouseButtonLeft, tea.MouseActionPress).sees("paused", "0:02.", "worker-3 ► working")
	u.points(five, tea.MouseButtonLeft, tea.MouseActionMotion).sees("worker-3 ⊘ cancelled")
	u.points(five, tea.MouseButtonLeft, tea.MouseActionRelease).points(two, tea.MouseButtonLeft, tea.MouseActionMotion)
	if now := u.run.Now; now < 5*time.Second || now > 5100*time.Millisecond {
		t.Errorf("the drag ended at %v", now)
	}
}

func TestAnEdgeCarriesNoStumpOfANote(t *testing.T) {
	open(t, "import", Flags{DefaultView: true}).waitsFor("worker-10 failed").sees("▲").seesNo("the fa…")
}
