// Package backup copies files to a storage service.
package backup

import (
	"context"
	"fmt"
)

// Storage is the service. An upload stops when its ctx ends.
type Storage interface {
	Upload(ctx context.Context, file string) error
}

// Backup uploads all files at the same time.
//
// Symptom: it reports success every night, yet some files are missing.
//
// Contract: one failed upload does not stop the others. Backup returns
// only when all have ended, also after a cancel. errors.Is finds every
// failure in its error.
func Backup(ctx context.Context, storage Storage, files []string) error {
	results := make(chan error, len(files))
	for _, file := range files {
		go func() {
			err := storage.Upload(ctx, file)
			if err != nil {
				err = fmt.Errorf("upload %s: %w", file, err)
			}
			results <- err
		}()
	}
	return <-results
}
