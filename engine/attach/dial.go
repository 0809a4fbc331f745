package attach

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"time"
)

// defaultPatience is how long one call waits for the program.
const defaultPatience = 2 * time.Second

// Dial connects to a program from [List]. The caller must Close the client.
func Dial(p Program) (*Client, error) {
	c := newClient(p, defaultPatience)
	if err := c.connect(); err != nil {
		return nil, err
	}
	return c, nil
}

func newClient(p Program, patience time.Duration) *Client {
	p.Err = nil
	return &Client{
		program: p, patience: patience, closed: make(chan struct{}),
		replies: make(chan reply, 2), // an answer and the final state
	}
}

func (c *Client) connect() (err error) {
	socket := c.program.socket
	if socket == "" {
		return errors.New("attach.Dial: the program must come from attach.List")
	}
	err = checkPrivate(filepath.Dir(socket))
	if err == nil {
		c.conn, err = net.DialTimeout("unix", socket, c.patience)
	}
	if refused(err) || errors.Is(err, fs.ErrNotExist) {
		return ErrEnded
	} else if err != nil {
		return err
	}
	from := lines(c.conn, maxReply)
	if err := c.greet(from); err != nil {
		c.conn.Close()
		return err
	}
	go c.receive(from)
	return nil
}

func (c *Client) greet(from *bufio.Scanner) error {
	_ = c.conn.SetReadDeadline(time.Now().Add(c.patience))
	if !from.Scan() {
		return readError(from.Err())
	}
	_ = c.conn.SetReadDeadline(time.Time{})

	var h hello
	err := json.Unmarshal(from.Bytes(), &h) // another version's fields may have other types
	switch p := &c.program; {
	case h.Version > 0 && h.Version != version:
		return fmt.Errorf("%w: process %d speaks version %d and this viewer %d; build both from the same canopy",
			ErrVersion, p.PID, h.Version, version)
	case err != nil || h.Version != version:
		return fmt.Errorf("%w: it does not greet as a canopy program does", ErrMalformed)
	default:
		p.Name, p.Executable = clip(h.Name, maxName), clip(h.Executable, maxName)
		p.Started, p.Controllable = h.Started, h.Control
	}
	if h.Full {
		return fmt.Errorf("process %d has %d viewers already; close one", c.program.PID, maxViewers)
	}
	return nil
}

func readError(err error) error {
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return ErrNoAnswer
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("%w: it is over %d MB", ErrMalformed, maxReply>>20)
	}
	return ErrEnded
}

// receive reads whether or not a call waits, so that a program which is exiting
// can hand its final state to a viewer that is between two polls.
func (c *Client) receive(from *bufio.Scanner) {
	defer close(c.replies)
	defer c.conn.Close()
	for from.Scan() {
		r, err := decode(from.Bytes())
		if err != nil {
			c.lost = fmt.Errorf("%w: %s", ErrMalformed, clip(err.Error(), maxName))
			return
		}
		select {
		case c.replies <- r:
		case <-c.closed:
			c.lost = net.ErrClosed
			return
		}
	}
	c.lost = readError(from.Err())
}

func decode(line []byte) (r reply, err error) {
	if len(line) > maxValues && valuesIn(line) > maxValues {
		return r, fmt.Errorf("it has over %d values", maxValues)
	}
	if err := json.Unmarshal(line, &r); err != nil {
		return r, err
	}
	r.Refusal = clip(r.Refusal, maxText)
	if r.Snapshot != nil {
		err = check(r.Snapshot)
		if err == nil {
			trim(r.Snapshot, maxNodes)
		}
	}
	return r, err
}
