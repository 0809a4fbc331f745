package dashboard

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"canopy/engine"
	"canopy/scenarios"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/play"
	"canopy/ui/internal/source"
)

// A user sits at a dashboard whose wall clock moves only when they wait.
type user struct {
	t testing.TB
	*model
	*program
	clock time.Time
	ticks []time.Time
	quit  bool

	slow    bool           // replies wait until the test lets them arrive
	replies []source.Reply // that wait
}

func seat(t testing.TB, m *model, width, height int) *user {
	u := &user{t: t, model: m, program: &program{view: m, crash: func(err error) { t.Fatal(err) }}, clock: time.Unix(1, 0)}
	m.now = func() time.Time { return u.clock }
	m.after = func(d time.Duration) tea.Cmd {
		u.ticks = append(u.ticks, u.clock.Add(d))
		return nil
	}
	t.Cleanup(m.close)
	u.execute(u.Init())
	u.resize(width, height)
	return u
}

func open(t testing.TB, id string, flags Flags) *user {
	t.Helper()
	lesson, err := scenarios.Find(scenarios.All(), id)
	if err != nil {
		t.Fatal(err)
	}
	return openLesson(t, lesson, flags)
}

func openLesson(t testing.TB, lesson *scenarios.Lesson, flags Flags) *user {
	t.Helper()
	m := newModel(flags.plan(t, lesson).Open())
	if !flags.DefaultView {
		m.board.SetView(pane.ListView)
	}
	return seat(t, m, 80, 24)
}

// Flags are what a user would type after "canopy run LESSON".
type Flags struct {
	Set, Do              []string
	Until, Speed, Script string
	ASCII                bool
	DefaultView          bool // without it, --view list
}

func (f Flags) plan(t testing.TB, lesson *scenarios.Lesson) source.Plan {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	speed, err := play.ParseSpeed(cmp.Or(f.Speed, "1"))
	check(err)
	p := source.Plan{Course: scenarios.All(), Speed: speed, Scripted: f.Script != ""}
	if f.Until != "" {
		until, err := engine.ParseMoment(f.Until)
		check(err)
		p.Until = &until
	}
	if p.Scripted {
		script, err := os.ReadFile(f.Script)
		check(err)
		scenes, err := play.ReadScript(bytes.NewReader(script), p.Course)
		check(err)
		p.Scenes = scenes[slices.IndexFunc(scenes, func(s play.Scene) bool { return s.Lesson == lesson }):]
		return p
	}
	scene := play.Scene{Lesson: lesson}
	scene.Settings, err = lesson.Configure(play.DefaultSeed, f.Set...)
	check(err)
	for _, do := range f.Do {
		cue, err := engine.ParseCue(do)
		check(err)
		scene.Cues = append(scene.Cues, cue)
	}
	slices.SortStableFunc(scene.Cues, func(a, b engine.Cue) int { return cmp.Compare(a.When.At, b.When.At) })
	p.Scenes = []play.Scene{scene}
	return p
}

func (u *user) send(msg tea.Msg) {
	_, cmd := u.Update(msg)
	u.execute(cmd)
}

func (u *user) execute(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		for _, cmd := range msg {
			u.execute(cmd)
		}
	case tea.QuitMsg:
		u.quit = true
	case source.Reply:
		u.replies = append(u.replies, msg)
		if !u.slow {
			u.getsReply()
		}
	default:
		u.send(msg)
	}
}

// getsReply ends the fetch that is under way. There is never more than one.
func (u *user) getsReply() *user {
	u.t.Helper()
	if len(u.replies) != 1 {
		u.t.Fatalf("%d fetches are under way", len(u.replies))
	}
	reply := u.replies[0]
	u.replies = nil
	u.send(reply)
	return u
}

func (u *user) resize(width, height int) { u.send(tea.WindowSizeMsg{Width: width, Height: height}) }

var namedKeys = map[string]tea.KeyType{
	"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight, "enter": tea.KeyEnter, "esc": tea.KeyEsc,
	"tab": tea.KeyTab, "space": tea.KeySpace, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown, "home": tea.KeyHome, "end": tea.KeyEnd,
}

// presses types keys by name. Any other word arrives as one message, as if typed in a rush.
func (u *user) presses(keys string) *user {
	for _, name := range strings.Fields(keys) {
		if kind, ok := namedKeys[name]; ok {
			u.send(tea.KeyMsg{Type: kind})
		} else {
			u.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)})
		}
	}
	return u
}

func (u *user) waits(d time.Duration) *user {
	for end := u.clock.Add(d); ; {
		slices.SortFunc(u.ticks, time.Time.Compare)
		if len(u.ticks) == 0 || u.ticks[0].After(end) {
			u.clock = end
			return u
		}
		if next := u.ticks[0]; next.After(u.clock) {
			u.clock = next
		}
		u.ticks = u.ticks[1:]
		u.send(tickMsg{})
	}
}

// shows ignores the spacing between words.
func (u *user) shows(words string) bool {
	return strings.Contains(strings.Join(strings.Fields(u.screen), " "), words)
}

func (u *user) sees(texts ...string) *user {
	u.t.Helper()
	for _, words := range texts {
		if !u.shows(words) {
			u.t.Fatalf("the screen lacks %q:\n%s", words, u.screen)
		}
	}
	return u
}

func (u *user) seesNo(words string) *user {
	u.t.Helper()
	if u.shows(words) {
		u.t.Fatalf("the screen has %q:\n%s", words, u.screen)
	}
	return u
}

func (u *user) waitsFor(words string) *user {
	u.t.Helper()
	for i := 0; i < 1200 && !u.shows(words); i++ {
		u.waits(100 * time.Millisecond)
	}
	return u.sees(words)
}
