package launch

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/charmbracelet/x/term"

	"canopy/ui/internal/dashboard"
	"canopy/ui/internal/text"
)

func onTerminal() bool { return term.IsTerminal(os.Stdout.Fd()) && os.Getenv("TERM") != "dumb" }

// utf8Locale is true unless a locale is set that says otherwise. None is set on
// Windows and in most containers, whose terminals do speak UTF-8.
func utf8Locale() bool {
	locale := strings.ToLower(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")))
	return locale == "" || strings.Contains(locale, "utf-8") || strings.Contains(locale, "utf8")
}

// Printable returns one line as it may be shown: control characters made
// harmless, and in ASCII if the flag or the locale asks for that.
func (o Look) Printable(line string) string {
	return text.Painter{ASCII: o.inASCII()}.Text(text.Harmless(line))
}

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
