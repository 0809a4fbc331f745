package dashboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/term"

	"canopy/engine"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/progress"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// Options are the user's choices for a dashboard.
type Options struct {
	ASCII   bool
	NoMouse bool
	View    pane.View
	Scheme  *theme.Scheme // of pictures; nil is dark

	Book    *progress.Book // where the learner's progress is kept; nil keeps it in memory
	Notice  string         // a warning to open with
	OnScore bool           // open on the page that ends the course
}

func (m *model) setOptions(o Options) {
	m.options = o
	m.board.SetView(o.View)
	m.guide.book = cmp.Or(o.Book, m.guide.book)
	if o.Notice != "" {
		m.notice.refuse(o.Notice)
	}
	if o.OnScore {
		m.dialogs.open(m.guide.scorePage())
	}
}

// Show opens the dashboard until the user quits or ctx ends. It closes the source.
func Show(ctx context.Context, src source.Source, o Options) error {
	m := newModel(src)
	defer m.close()
	m.setOptions(o)
	if o.NoMouse {
		return show(ctx, m, o.ASCII)
	}
	m.mouse.on = true
	return show(ctx, m, o.ASCII, tea.WithMouseCellMotion())
}

// A view is the dashboard, the chooser or a guest's host. Its first message is nil.
type view interface {
	update(tea.Msg) (cmd tea.Cmd, changed bool)
	draw() text.Screen
}

// show gives the terminal to a view until it quits, and restores it whatever happens.
func show(ctx context.Context, v view, ascii bool, options ...tea.ProgramOption) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	input := tea.WithInputTTY() // standard input may be the file to import
	if term.IsTerminal(os.Stdin.Fd()) {
		input = tea.WithInput(keyboard{os.Stdin, stop})
	}
	defer holdPanics()()
	ctx, crash := context.WithCancelCause(ctx)
	defer crash(nil)
	p := &program{view: v, crash: crash, painter: text.Painter{Palette: theme.NewPalette(lipgloss.DefaultRenderer()), ASCII: ascii}}
	_, err := tea.NewProgram(p, append(options, input, tea.WithAltScreen(), tea.WithContext(ctx), tea.WithoutSignalHandler(), tea.WithFPS(50))...).Run()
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

// holdPanics keeps the panics of live coroutines off the screen, and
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

// A program is a view as Bubble Tea's model. It paints only after a change.
type program struct {
	view    view
	painter text.Painter
	screen  string
	crash   context.CancelCauseFunc
}

func (p *program) Init() tea.Cmd {
	_, cmd := p.Update(nil)
	return cmd
}

func (p *program) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd, changed := p.view.update(msg)
	if changed {
		p.screen = p.painter.Paint(p.view.draw())
	}
	return p, p.guard(cmd)
}

func (p *program) View() string { return p.screen }

// guard keeps a command's panic until the terminal has been restored. Bubble Tea
// would print it on the alternate screen, where it is lost.
func (p *program) guard(cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	return func() tea.Msg {
		defer func() {
			if value := recover(); value != nil {
				p.crash(fmt.Errorf("%w: %s\n\n%s", errPanic, text.Harmless(fmt.Sprint(value)), debug.Stack()))
			}
		}()
		msg := cmd()
		if batch, ok := msg.(tea.BatchMsg); ok {
			for i := range batch {
				batch[i] = p.guard(batch[i])
			}
		}
		return msg
	}
}
