// Package poll waits for a job that runs on another machine.
package poll

import (
	"context"
	"fmt"
	"time"
)

// Jobs knows the state of every job. Its answers come at once.
type Jobs interface {
	Finished(id string) (bool, error)
}

// Wait asks about a job once per interval, until the job has finished.
//
// Symptom: after Ctrl-C, the program does not stop until the job does.
//
// Contract: when ctx ends, Wait returns ctx's error at once, even in the
// middle of an interval.
func Wait(
	ctx context.Context, jobs Jobs, id string, interval time.Duration,
) error {
	for {
		finished, err := jobs.Finished(id)
		if err != nil {
			return fmt.Errorf("job %s: %w", id, err)
		}
		if finished {
			return nil
		}
		time.Sleep(interval)
	}
}
