package attach

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"canopy/engine"
)

// An Option changes what viewers may do.
type Option uint8

// AllowControl lets viewers cancel, fail, switch strategies and call actions.
const AllowControl Option = 1

const (
	finalStateWait = 250 * time.Millisecond // for viewers to take the final state
	seatWait       = 500 * time.Millisecond // for List, which comes before every Dial, to give its seat back
	acceptEvery    = 250 * time.Millisecond // for when the program is too busy for Accept to get a turn
)

// published maps each *engine.Tree to its *publication, until that has finished.
var published sync.Map

type publication struct {
	tree     *engine.Tree
	hello    hello
	finished chan struct{}

	seats      chan struct{} // holds a value for each viewer
	goroutines sync.WaitGroup
}

// Publish offers ctx's tree to viewers until the tree ends. Call it once, in the
// root's body. An error leaves the tree running unseen. At the end, engine.Run
// waits up to a quarter of a second for viewers to take the final state.
//
// In a simulation it does nothing, so one body serves both clocks.
func Publish(ctx context.Context, options ...Option) error {
	tree := engine.TreeOf(ctx)
	if tree == nil {
		return errors.New("attach.Publish: ctx belongs to no tree; call it inside engine.Run")
	}
	now := tree.Snapshot(engine.Query{Budget: 1, Recent: 1})
	if now.Simulated {
		return nil
	}
	p := &publication{tree: tree, finished: make(chan struct{}), seats: make(chan struct{}, maxViewers), hello: hello{
		Version: version, Name: clip(now.Nodes[0].Name, maxName), Started: time.Now().Add(-now.Now),
		Control: slices.Contains(options, AllowControl),
	}}
	if path, err := os.Executable(); err == nil {
		p.hello.Executable = filepath.Base(path)
	}
	if _, again := published.LoadOrStore(tree, p); again {
		return fmt.Errorf("attach.Publish: %s is published already", p.hello.Name)
	}
	listener, err := listen()
	if err != nil {
		p.finish()
		return fmt.Errorf("attach.Publish: %w", err)
	}
	tree.RecordAges()
	tree.AtEnd(p.awaitViewers)
	go p.run(listener)
	return nil
}

// awaitViewers keeps a program that is about to exit until its viewers have the
// final state and the socket has gone.
func (p *publication) awaitViewers() {
	limit := time.NewTimer(finalStateWait)
	defer limit.Stop()
	select {
	case <-p.finished:
	case <-limit.C:
	}
}

func (p *publication) finish() {
	published.Delete(p.tree)
	close(p.finished)
}

func (p *publication) run(listener net.Listener) {
	defer p.finish()
	ended, end := context.WithCancel(context.Background())
	p.goroutines.Go(func() {
		for ended.Err() == nil {
			if conn, err := listener.Accept(); err == nil {
				p.admit(ended, conn)
			} else {
				_ = engine.Sleep(ended, acceptEvery) // as when files run out
			}
		}
	})
	for tick, running := time.Tick(acceptEvery), true; running; {
		select {
		case <-tick:
			for conn := acceptNow(listener); conn != nil; conn = acceptNow(listener) {
				p.admit(ended, conn)
			}
		case <-p.tree.Done():
			running = false
		}
	}
	end()
	listener.Close() // removes the socket
	p.goroutines.Wait()
}

func (p *publication) admit(ended context.Context, conn net.Conn) {
	p.goroutines.Go(func() {
		select {
		case p.seats <- struct{}{}:
			defer func() { <-p.seats }()
			p.serve(ended, polling(conn))
		case <-time.After(seatWait):
			full := p.hello
			full.Full = true
			_ = conn.SetWriteDeadline(time.Now().Add(finalStateWait))
			_ = send(conn, full)
			conn.Close()
		}
	})
}
