package scenarios

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"canopy/engine"
	"canopy/engine/importer"
)

// The demo's stand-ins for a file, a directory and a database. They take no
// locks, because a simulation runs one coroutine at a time.

// importStreets are addresses with # for the house number.
var importStreets = []string{
	"# Rue Haute, Lyon", "# Kirkgata, Bergen", "# Mill Lane, Leeds", "# Elm St, Dayton",
	"Ringweg #, Kassel", "Via Po #, Turin", "# Quay Rd, Cork", "Calle Sol #, Vigo",
	"Rua Nova #, Porto", "Storgatan #, Lund", "# King St, Perth", "Markt #, Delft",
	"# Bay St, Toronto", "Długa #, Gdańsk", "# Oak Ave, Fresno", "# Rue Verte, Rouen",
	"세종대로 #, 서울", "중앙대로 #, 부산", "동성로 #, 대구", "첨단로 #, 제주",
}

// An importFile makes up rows, and gives them in bursts that overfill the queue.
// Between bursts it pauses until the queue is nearly empty.
type importFile struct {
	chance            *rand.Rand
	read, rows, burst int
	page, pause       time.Duration
}

// importPage is the number of rows in one read.
const importPage = 10

func newImportFile(s Settings) *importFile {
	workers, buffer := s.Int("workers"), s.Int("buffer")
	perRow := time.Second / time.Duration(workers) // the workers' pace
	return &importFile{
		chance: rand.New(rand.NewPCG(s.Seed, 1)),
		rows:   s.Int("rows"),
		burst:  buffer*3/2 + workers,
		page:   importPage * perRow / 5,
		pause:  time.Duration(buffer) * perRow * 8 / 10,
	}
}

func (f *importFile) Next(ctx context.Context) (row importer.Row, err error) {
	switch {
	case f.read == f.rows:
		err = io.EOF
	case f.read == 0:
	case f.read%f.burst == 0:
		err = engine.Work(ctx, "waits for the disk", importSleep(f.pause))
	case f.read%importPage == 0:
		err = engine.Work(ctx, "reads users.csv", importSleep(f.page))
	}
	if err != nil {
		return row, err
	}
	f.read++
	before, after, _ := strings.Cut(importStreets[f.chance.IntN(len(importStreets))], "#")
	row.Number, row.Line = f.read, f.read+1
	row.Address.Text = before + strconv.Itoa(1+f.chance.IntN(99)) + after
	return row, nil
}

var errImportDirectory = errors.New("503 from GeoDirectory")

// An importDirectory is GeoDirectory: slow, and down now and then. Its failures
// are spread evenly, so that no seed has a long quiet stretch or a run of them.
type importDirectory struct {
	chance   *rand.Rand
	share    float64 // of checks that fail
	due      float64 // the next failure comes when this falls to 0
	failed   bool    // one has
	answered int
	rows     int
	retried  map[string]bool // addresses that failed, and will not next time
}

// importFirstFailure is when the first failure is due, whatever the share.
const importFirstFailure = 3 * time.Second

func newImportDirectory(s Settings) *importDirectory {
	return &importDirectory{
		chance: rand.New(rand.NewPCG(s.Seed, 2)), share: s.Float("failures"), due: 1,
		rows: s.Int("rows"), retried: map[string]bool{},
	}
}

func (d *importDirectory) Check(ctx context.Context, address importer.Address) (importer.Verdict, error) {
	if err := engine.Sleep(ctx, d.between(500, 1500)); err != nil {
		return importer.Verdict{}, err
	}
	if d.fails(ctx, address.Text) {
		return importer.Verdict{}, errImportDirectory
	}
	d.answered++
	switch n := d.chance.IntN(100); {
	case n < 6:
		return importer.Verdict{Status: importer.NotFound}, nil
	case n < 9:
		return importer.Verdict{Status: importer.Ambiguous}, nil
	}
	return importer.Verdict{Status: importer.Found, Place: address.Text}, nil
}

func (d *importDirectory) fails(ctx context.Context, address string) bool {
	if d.share == 0 || d.share == 1 {
		return d.share == 1
	}
	d.due -= d.share
	if !d.failed && (engine.Elapsed(ctx) >= importFirstFailure || d.answered == d.rows-1) {
		d.due = 0
	}
	if d.retried[address] {
		delete(d.retried, address)
		return false
	}
	if d.due > 0 {
		return false
	}
	d.due += 0.6 + 0.8*d.chance.Float64()
	d.failed, d.retried[address] = true, true
	return true
}

// hangUp is a cancelled worker's cleanup.
func (d *importDirectory) hangUp(ctx context.Context) error {
	return engine.Work(ctx, "closes its connection", importSleep(d.between(300, 1000)))
}

func (d *importDirectory) between(least, most int) time.Duration {
	return time.Duration(least+d.chance.IntN(most-least)) * time.Millisecond
}

// An importMemory holds each row's status.
type importMemory []importer.Status

func (m importMemory) Save(ctx context.Context, rows []importer.Row) error {
	if err := engine.Sleep(ctx, 200*time.Millisecond); err != nil {
		return err
	}
	for i := range rows {
		m[rows[i].Number-1] = rows[i].Verdict.Status
	}
	return nil
}

func importSleep(d time.Duration) func(context.Context) error {
	return func(ctx context.Context) error { return engine.Sleep(ctx, d) }
}
