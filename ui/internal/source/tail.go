package source

import (
	"errors"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
)

const (
	tailBytes = 256 << 10 // of output that are kept
	tailLines = 2000
	fileBytes = 32 << 20 // past this the room of what has been read is freed
)

// A Tail keeps the end of a program's output. The program writes to a file and
// not to a pipe, so it runs on even while canopy is suspended.
type Tail struct {
	File *os.File // for the program; it has no name

	stop        chan struct{}
	mu          sync.Mutex
	read, freed int64
	text        string
	lines       []string
}

// NewTail returns an empty tail, which must be closed.
func NewTail() (*Tail, error) {
	created, err := os.CreateTemp("", "canopy-output-")
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(created.Name(), os.O_RDWR|os.O_APPEND, 0)
	if err := errors.Join(err, created.Close(), os.Remove(created.Name())); err != nil {
		return nil, err
	}
	t := &Tail{File: file, stop: make(chan struct{})}
	go func() { // keeps the file small while nobody asks for lines
		for tick := time.Tick(time.Second); ; {
			select {
			case <-tick:
				t.Lines()
			case <-t.stop:
				return
			}
		}
	}()
	return t, nil
}

// Close frees the file.
func (t *Tail) Close() error {
	close(t.stop)
	return t.File.Close()
}

// Lines returns the latest lines, without their colour codes.
func (t *Tail) Lines() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	info, err := t.File.Stat()
	if err != nil || info.Size() == t.read {
		return t.lines
	}
	if info.Size() < t.read { // a shell has opened /dev/stdout again
		t.read, t.freed = 0, 0
	}
	from := max(t.read, info.Size()-tailBytes)
	fresh := make([]byte, info.Size()-from)
	n, _ := t.File.ReadAt(fresh, from)
	t.text, t.read = t.text+string(fresh[:n]), from+int64(n)
	t.text = t.text[max(0, len(t.text)-tailBytes):]
	switch {
	case t.read-t.freed <= fileBytes:
	case freeStart(t.File, t.read):
		t.freed = t.read
	case t.File.Truncate(0) == nil: // which loses what has been written since the read
		t.read, t.freed = 0, 0
	}
	lines := strings.Split(strings.TrimSuffix(t.text, "\n"), "\n")
	t.lines = lines[max(0, len(lines)-tailLines):]
	for i, line := range t.lines {
		line = strings.TrimRight(line, "\r")
		line = line[strings.LastIndexByte(line, '\r')+1:] // as a progress bar ends up on a terminal
		t.lines[i] = ansi.Strip(strings.ReplaceAll(line, "\t", "    "))
	}
	return t.lines
}
