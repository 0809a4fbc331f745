package attach

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"time"
)

// A Program is one published tree. A process with several has one for each.
// Its texts come from the program, and may hold any characters.
type Program struct {
	PID          int
	Name         string // of the root
	Executable   string // without its directory
	Started      time.Time
	Controllable bool

	// Err says why it could not be dialled just now: it is stopped, has too
	// many viewers or speaks another version. Then only PID is sure to be set.
	Err error

	socket string
}

// List returns the user's published programs, by PID and then oldest first. It
// removes the sockets that dead processes have left.
func List() ([]Program, error) {
	dir, err := directory()
	if err != nil {
		return nil, err
	}
	programs, err := sweep(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var asking sync.WaitGroup // together, so that stopped programs cost one wait in all
	for i := range programs {
		asking.Go(func() {
			c := newClient(programs[i], defaultPatience)
			err := c.connect()
			programs[i] = c.program
			if err == nil {
				c.Close()
			}
			programs[i].Err = err
		})
	}
	asking.Wait()
	programs = slices.DeleteFunc(programs, func(p Program) bool { return errors.Is(p.Err, ErrEnded) })
	slices.SortFunc(programs, func(a, b Program) int { return cmp.Or(a.PID-b.PID, a.Started.Compare(b.Started)) })
	return programs, err
}
