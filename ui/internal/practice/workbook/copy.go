package workbook

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// A copyOfModule is a temporary module in which one job at a time runs.
type copyOfModule struct {
	dir      string
	env      []string // for the go command
	original map[string][]byte

	mu     sync.Mutex // held for a whole job
	race   bool
	closed bool
}

func (b *Book) newCopy(name string, tools toolchain) *copyOfModule {
	temp, err := filepath.EvalSymlinks(b.temp) // stacks name files by their real paths
	if err != nil {
		temp = b.temp
	}
	c := &copyOfModule{dir: filepath.Join(temp, name), original: b.files, race: tools.hasRaceDetector()}
	// A go command that is killed leaves its files in GOTMPDIR.
	c.env = []string{"GO111MODULE=on", "GOTMPDIR=" + temp, "GOTRACEBACK=single", "GORACE=atexit_sleep_ms=0"}
	if b.files[vendorList] == nil {
		c.env = append(c.env, "GOWORK=off", "GOFLAGS=-mod=readonly")
	} else {
		c.env = append(c.env, "GOWORK="+filepath.Join(c.dir, "go.work"), "GOFLAGS=-mod=vendor")
	}
	return c
}

// fill makes the copy hold the original module, with some work in place of its programs.
func (c *copyOfModule) fill(works ...Work) error {
	if c.closed {
		return fs.ErrClosed
	}
	var errs []error
	for name, data := range c.original {
		if err := add(filepath.Join(c.dir, name), data); !errors.Is(err, fs.ErrExist) {
			errs = append(errs, err)
		}
	}
	for _, w := range works {
		folder, test := filepath.Join(c.dir, w.ID), testFile(w.Exercise)
		errs = append(errs, os.RemoveAll(folder), add(filepath.Join(folder, test), c.original[w.ID+"/"+test]))
		for name, source := range w.Files {
			errs = append(errs, add(filepath.Join(folder, name), source))
		}
	}
	return errors.Join(errs...)
}

func (c *copyOfModule) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
}
