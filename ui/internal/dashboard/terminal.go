package dashboard

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/term"

	"canopy/engine"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// ShowLesson shows a simulation until the user quits or ctx ends.
func ShowLesson(ctx context.Context, p source.Plan, ascii bool) error {
	m := newLessonModel(p)
	defer m.close()
	return show(ctx, m, ascii)
}

// ShowLive shows a live tree until the user quits or ctx ends. It leaves the tree running.
func ShowLive(ctx context.Context, live source.Live, ascii bool) error {
	m := newLiveModel(live)
	defer m.close()
	return show(ctx, m, ascii)
}

// A screen is a Bubble Tea model that is told how to paint.
type screen interface {
	tea.Model
	setPainter(text.Painter)
}

// show gives the terminal to a screen until it quits, and restores it whatever happens.
func show(ctx context.Context, s screen, ascii bool) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.setPainter(text.Painter{Palette: theme.NewPalette(lipgloss.DefaultRenderer()), ASCII: ascii})
	input := tea.WithInputTTY() // standard input may be the file to import
	if term.IsTerminal(os.Stdin.Fd()) {
		input = tea.WithInput(keyboard{os.Stdin, stop})
	}
	defer holdPanics()()
	ctx, crash := context.WithCancelCause(ctx)
	defer crash(nil)
	_, err := tea.NewProgram(guarded{s, crash}, input, tea.WithAltScreen(), tea.WithContext(ctx), tea.WithoutSignalHandler(), tea.WithFPS(50)).Run()
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, errPanic):
		return cause
	case cause != nil && !errors.Is(err, tea.ErrProgramPanic):
		return nil
	}
	return err
}

// maxHeldPanics bounds what holdPanics keeps. The dashboard has shown them all.
const maxHeldPanics = 10

// holdPanics keeps the panics of live coroutines off the dashboard's screen, and
// prints them on release. A hook that the program has set stays in charge.
func holdPanics() (release func()) {
	held := make(chan *engine.Failure, maxHeldPanics)
	own := engine.SetPanicHook(func(f *engine.Failure) {
		select {
		case held <- f:
		default:
		}
	})
	if own != nil {
		engine.SetPanicHook(own)
	}
	return func() {
		engine.SetPanicHook(own)
		for len(held) > 0 {
			f := <-held
			fmt.Fprintf(os.Stderr, "%s\n\n%s", text.Harmless(f.Error()), f.Stack)
		}
	}
}

var errPanic = errors.New("panic")

// guarded keeps a command's panic until the terminal has been restored. Bubble
// Tea would print it on the alternate screen, where it is lost.
type guarded struct {
	tea.Model
	crash context.CancelCauseFunc
}

func (g guarded) Init() tea.Cmd { return g.guard(g.Model.Init()) }

func (g guarded) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	next, cmd := g.Model.Update(msg)
	return guarded{next, g.crash}, g.guard(cmd)
}

func (g guarded) guard(cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	return func() tea.Msg {
		defer func() {
			if value := recover(); value != nil {
				g.crash(fmt.Errorf("%w: %s\n\n%s", errPanic, text.Harmless(fmt.Sprint(value)), debug.Stack()))
			}
		}()
		msg := cmd()
		if batch, ok := msg.(tea.BatchMsg); ok {
			for i := range batch {
				batch[i] = g.guard(batch[i])
			}
		}
		return msg
	}
}
