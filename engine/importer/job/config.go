package job

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"canopy/engine"
)

// The limits past which [Open] refuses.
const (
	maxWorkers     = 1000
	maxBuffer      = 100_000
	maxDirectories = 8
	minRate        = 0.001
	maxRate        = 1_000_000
)

// Config is the command line of an import. A zero value means the default, but
// for Workers and Buffer, which are taken as they are.
type Config struct {
	Input string // a path, or "-" for Stdin
	Stdin io.Reader
	Out   string // users.csv gives users.checked.csv
	DB    string // users.csv gives users.canopy.db

	Columns  []string
	Country  string
	Encoding string
	NoHeader bool

	Workers  int
	Buffer   int // 0 makes the queue a rendezvous
	Strategy engine.Strategy

	Directories []string // "[nominatim=|photon=]URL"; with none, the embedded directory
	Pick        string   // "race", or "any", the default
	Rate        float64  // the most requests a second to each directory

	backoff time.Duration // before the first retry
}

// complete fills in the defaults and checks the limits.
func (c *Config) complete() error {
	c.Pick = cmp.Or(c.Pick, "any")
	c.backoff = cmp.Or(c.backoff, 400*time.Millisecond)
	rateFits := c.Rate == 0 || minRate <= c.Rate && c.Rate <= maxRate
	switch {
	case c.Input == "":
		return errors.New("name a file to import, or - for standard input")
	case c.Workers < 1 || c.Workers > maxWorkers:
		return fmt.Errorf("--workers must be from 1 to %d, not %d", maxWorkers, c.Workers)
	case c.Buffer < 0 || c.Buffer > maxBuffer:
		return fmt.Errorf("--buffer must be from 0 to %d, not %d", maxBuffer, c.Buffer)
	case !rateFits:
		return fmt.Errorf("--rate must be from %g to %d requests a second, not %g", minRate, maxRate, c.Rate)
	case c.Pick != "any" && c.Pick != "race":
		return fmt.Errorf("--pick must be race or any, not %q", c.Pick)
	case len(c.Directories) > maxDirectories:
		return fmt.Errorf("--directory can be given at most %d times", maxDirectories)
	case c.Out == "-" || c.DB == "-":
		return errors.New("--out and --db need the name of a file, not -")
	}
	return nil
}
