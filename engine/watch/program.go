package watch

import (
	"errors"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"canopy/engine"
	"canopy/engine/watch/internal/model"
	"canopy/engine/watch/internal/probe"
)

// Why [Program.Do] refuses a command.
var (
	ErrNoNode     = model.ErrNoNode
	ErrNotContext = model.ErrNotContext
	ErrNotLive    = model.ErrNotLive
)

// Options say how to run a binary.
type Options struct {
	Args []string

	// The program gets these files themselves, so it never waits for canopy to copy. Nil is the null device.
	Input, Output *os.File

	// Until, if set, is when to look for leaks, take the last snapshot and kill the program.
	Until time.Duration

	// Linger is the longest time by which the exit is put off, while other goroutines
	// run or are about to wake. One that then blocks forever is found as a leak.
	// They can still print, but an exit or a crash of theirs no longer counts.
	Linger time.Duration
}

// A Program is a running binary. Its methods are safe for concurrent use, and none waits for it.
type Program struct {
	cmd      *exec.Cmd
	group    *group
	started  time.Time
	requests *os.File
	cancels  chan []uint64
	done     chan struct{}
	usesC    func() bool // slow at first, so it is asked only when a deadlock is in sight

	mu          sync.Mutex
	model       *model.Model
	cost        Cost
	interrupted bool
	reaped      bool
	trouble     error
}

// A Cost sums up what watching has taken from the program.
type Cost struct {
	Reports              int
	Paused, LongestPause time.Duration
}

// Start runs the binary, and watches it until it ends. Tests run in their package's folder.
func (b *Binary) Start(o Options) (*Program, error) {
	cmd := exec.Command(b.path(), o.Args...)
	cmd.Dir = b.config.Dir
	if b.config.Test {
		cmd = exec.Command(b.path(), append([]string{"-test.paniconexit0", "-test.timeout=10m0s"}, o.Args...)...) // as go test does
		cmd.Dir = b.pkgDir
	}
	cmd.Env = append(append(cmd.Environ(), b.config.Env...), probe.Setting(o.Linger))
	if o.Input != nil {
		cmd.Stdin = o.Input
	}
	if o.Output != nil {
		cmd.Stdout, cmd.Stderr = o.Output, o.Output
	}
	theirRequests, requests, requestErr := os.Pipe()
	reports, theirReports, err := os.Pipe()
	defer theirRequests.Close()
	defer theirReports.Close()
	cmd.ExtraFiles = []*os.File{theirRequests, theirReports}
	p := &Program{cmd: cmd, requests: requests, cancels: make(chan []uint64, 16), done: make(chan struct{}), model: model.New(b.Name, b.ownDirs)}
	p.usesC = sync.OnceValue(b.config.usesC)
	err = errors.Join(requestErr, err)
	if err == nil {
		err = p.start(b.temp)
	}
	if err != nil {
		_, _ = requests.Close(), reports.Close()
		return nil, err
	}
	go p.watch(reports, o.Until)
	return p, nil
}

func (p *Program) start(temp string) (err error) {
	p.group, err = newGroup(temp)
	if err != nil {
		return err
	}
	p.group.admit(p.cmd)
	if err := p.cmd.Start(); err != nil {
		p.group.close()
		return err
	}
	p.started = time.Now()
	return nil
}

// Snapshot returns the program as it was last seen.
func (p *Program) Snapshot(q engine.Query) *engine.Snapshot {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.model.Snapshot(q)
}

// Do cancels each live context that a node stands for. It takes no other command.
func (p *Program) Do(c engine.Command) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.cancels) == cap(p.cancels) { // the program has stopped answering
		return ErrNotLive
	}
	contexts, err := p.model.Cancel(c)
	if err == nil {
		p.cancels <- contexts
	}
	return err
}

// Cancellable returns the paths that [Program.Do] can cancel now: the user's own contexts first.
func (p *Program) Cancellable() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.model.Cancellable()
}

// Interrupt sends the program and its children the signal of Ctrl-C.
func (p *Program) Interrupt() { p.Signal(syscall.SIGINT) }

// Signal asks the program and its children to stop.
func (p *Program) Signal(s syscall.Signal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.reaped {
		p.interrupted = true
		p.group.signal(s)
	}
}

// Kill ends the program and its children at once.
func (p *Program) Kill() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.interrupted = true
	_ = p.cmd.Process.Kill()
}

// Done is closed when the program has ended, its children have been killed, and the snapshot is final.
func (p *Program) Done() <-chan struct{} { return p.done }

// Err says why the reports stopped before the program did, if they have.
func (p *Program) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.trouble
}

// Cost returns what watching has cost so far.
func (p *Program) Cost() Cost {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.cost
}
