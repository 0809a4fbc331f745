package importer

import (
	"context"
	"embed"
	"time"

	"canopy/engine"
)

// Code holds the files in which the import's coroutines wait, for the code pane.
//
//go:embed importer.go essential.go producer.go worker.go saver.go progress.go
var Code embed.FS

// A Row is an address on its way to a verdict.
type Row struct {
	Number  int // from 1
	Line    int // where it starts in its file
	Address Address
	Verdict Verdict // a row that comes with one is not checked
}

// A Source gives the rows. Only the producer calls it.
type Source interface {
	// Next returns the next row, or io.EOF after the last.
	Next(ctx context.Context) (Row, error)
}

// A Store keeps verdicts. Its calls never overlap.
type Store interface {
	// Save keeps all of rows or none. It must not hold on to the slice.
	Save(ctx context.Context, rows []Row) error
}

// Config is an import's parts and sizes.
type Config struct {
	Source    Source
	Directory Directory
	Store     Store

	Workers  int
	Buffer   int // the capacity of queue
	Batch    int // the capacity of results, and about the most rows in one save; 0 means 100
	Strategy engine.Strategy
	Restarts engine.RestartPolicy

	// Linger is the saver's pause after a small batch, for a store whose commits
	// are slow. It ends when the workers do. A killed process loses what
	// came in meanwhile.
	Linger time.Duration

	Total   int    // the number of rows, for display only
	Earlier Counts // rows that an earlier run settled, which Source leaves out

	// Started, if set, is called once the tree is whole and before a row is read.
	Started func(*engine.Tree)
	// Cleanup, if set, is what a cancelled worker does before it ends, under a shield.
	Cleanup func(context.Context) error
}
