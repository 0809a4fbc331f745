package job

import (
	"errors"
	"io"

	"canopy/engine/importer"
	"canopy/engine/importer/internal/store"
	"canopy/engine/importer/internal/table"
)

// merge writes each row of the input with its saved verdict. Both come in row
// order. Reading the database takes as long as the rest, so it runs alongside.
func merge(writer *table.Writer, in *input, saved *store.Import) error {
	pages, read := make(chan []store.Result, 4), make(chan error, 1)
	go func() {
		defer close(pages)
		read <- saved.Results(func(page []store.Result) { pages <- page })
	}()
	var page []store.Result
	reader, err := in.reader()
	for err == nil {
		var row table.Row
		row, err = reader.Next()
		if err != nil {
			break
		}
		if len(page) == 0 {
			page = <-pages
		}
		verdict := importer.Verdict{Status: importer.Unchecked}
		if len(page) > 0 && page[0].Number == row.Number {
			verdict, page = page[0].Verdict, page[1:]
		}
		err = writer.Write(row, verdict)
	}
	if errors.Is(err, io.EOF) {
		err = writer.Close()
	}
	for range pages { // after an error, so that the goroutine ends
	}
	return errors.Join(err, <-read)
}
