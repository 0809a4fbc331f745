package launch

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/charmbracelet/x/term"

	"canopy/ui/internal/dashboard"
)

func onTerminal() bool { return term.IsTerminal(os.Stdout.Fd()) && os.Getenv("TERM") != "dumb" }

// UntilStopped returns a context that ends on Ctrl-C, SIGTERM or the loss of the terminal.
func UntilStopped(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(ctx, signals...)
}

// Choose lets the user pick one of some lines, and returns its index, or -1 if
// they quit. It needs a terminal.
func (o Output) Choose(title string, lines []string) (int, error) {
	ctx, stop := UntilStopped(context.Background())
	defer stop()
	return dashboard.Choose(ctx, title, lines, o.inASCII())
}

// ShowGuest shows a screen that is not the dashboard, until the user quits or ctx ends.
func (o Look) ShowGuest(ctx context.Context, g dashboard.Guest) error {
	return dashboard.ShowGuest(ctx, g, o.inASCII())
}
