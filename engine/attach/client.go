package attach

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	"canopy/engine"
)

var (
	// ErrEnded means that the tree has ended or its process has gone.
	ErrEnded = errors.New("the program has ended")

	// ErrNoAnswer means that two seconds have passed. A later call may succeed.
	ErrNoAnswer = errors.New("the program does not answer; it may be stopped or very busy")

	// ErrReadOnly refuses a command.
	ErrReadOnly = errors.New("the program is read-only; publish it with attach.AllowControl to allow commands")

	// ErrVersion matches the refusal of a program built from another canopy.
	ErrVersion = errors.New("version mismatch")

	// ErrMalformed matches a reply that is too large or makes no sense.
	ErrMalformed = errors.New("the program sent a malformed reply")
)

// A Client is a connection to one program. It is safe for concurrent use, and
// its calls take turns.
type Client struct {
	program  Program
	patience time.Duration
	conn     net.Conn
	closed   chan struct{}
	closing  sync.Once

	replies chan reply
	lost    error // why replies was closed

	mu    sync.Mutex
	owed  bool             // the reply to the last request has not come
	final *engine.Snapshot // received, and not yet handed out
	ended bool
}

// Controllable reports whether the program takes commands.
func (c *Client) Controllable() bool { return c.program.Controllable }

// Snapshot asks for the tree as it is now. Once the program has ended, it gives
// the final state if that arrived, and from then on [ErrEnded].
//
// The snapshot is a well-formed tree of at most 5,000 nodes, with texts of
// bounded length. Those may hold any characters, and counters any value.
func (c *Client) Snapshot(q engine.Query) (*engine.Snapshot, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r, err := c.exchange(request{Query: &q})
	switch {
	case c.final != nil:
		r.Snapshot, c.final = c.final, nil
	case err != nil:
		return nil, err
	case r.Snapshot == nil:
		return nil, fmt.Errorf("%w: it holds no snapshot", ErrMalformed)
	}
	return r.Snapshot, nil
}

// Do has the program carry a command out. A refusal matches [ErrReadOnly] or
// [engine.ErrTooLate] where those apply. After [ErrNoAnswer] the command may
// still land, once the program goes on.
func (c *Client) Do(command engine.Command) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	r, err := c.exchange(request{Command: &command})
	switch {
	case err != nil:
		return err
	case r.ReadOnly:
		return ErrReadOnly
	case r.Refusal != "":
		return &engine.Refusal{Template: r.Template, Text: strings.TrimPrefix(r.Refusal, engine.ErrTooLate.Error()+": "), TooLate: r.TooLate}
	}
	return nil
}

// Close hangs up, and ends any call that waits. The program runs on.
func (c *Client) Close() {
	c.closing.Do(func() {
		close(c.closed)
		c.conn.Close()
	})
}

// exchange keeps at most one request under way, so that none pile up in front
// of a stopped program.
func (c *Client) exchange(ask request) (reply, error) {
	if c.ended {
		return reply{}, ErrEnded
	}
	line, err := json.Marshal(ask)
	if err != nil || len(line) >= maxRequest {
		return reply{}, fmt.Errorf("the request is over %d KB", maxRequest>>10)
	}
	deadline := time.Now().Add(c.patience)
	if c.owed {
		// A late snapshot serves, or a program that is always slow would never be seen.
		if late, err := c.await(deadline); err != nil || ask.Query != nil && late.Snapshot != nil {
			return late, err
		}
	}
	c.owed = true
	_ = c.conn.SetWriteDeadline(deadline)
	// After any other failure to write, the replies say how the program ended.
	if _, err := c.conn.Write(append(line, '\n')); errors.Is(err, os.ErrDeadlineExceeded) {
		c.Close() // half a request has gone
		return reply{}, ErrNoAnswer
	}
	return c.await(deadline)
}

func (c *Client) await(deadline time.Time) (reply, error) {
	select {
	case <-time.After(time.Until(deadline)):
		return reply{}, ErrNoAnswer
	case r, open := <-c.replies:
		select {
		case <-c.closed:
			return reply{}, net.ErrClosed
		default:
		}
		if !open {
			return reply{}, c.lost
		}
		c.owed = false
		if r.Final {
			c.final, c.ended = r.Snapshot, true
			return reply{}, ErrEnded
		}
		return r, nil
	}
}
