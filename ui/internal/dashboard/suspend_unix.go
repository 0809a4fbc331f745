//go:build unix

package dashboard

import (
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// suspend is Ctrl-Z. Where no shell has job control, the system drops the stop
// signal, and Bubble Tea's own Suspend would wait forever to be continued.
func suspend() tea.Cmd { return tea.Exec(stopper{}, nil) }

// A stopper runs while Bubble Tea has given the terminal back.
type stopper struct{}

func (stopper) SetStdin(io.Reader)  {}
func (stopper) SetStdout(io.Writer) {}
func (stopper) SetStderr(io.Writer) {}

func (stopper) Run() error {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	err := syscall.Kill(0, syscall.SIGTSTP)
	select {
	case <-continued:
	case <-time.After(200 * time.Millisecond): // still running, so the signal was dropped
	}
	return err
}
