package job

import (
	"context"
	"errors"
	"io"

	"golang.org/x/sync/errgroup"

	"canopy/engine/geo"
	"canopy/engine/importer"
	"canopy/engine/store"
	"canopy/engine/table"
)

// merge writes each row of the input with its saved verdict. Both come in row
// order. Reading the database takes as long as the rest, so it runs alongside.
func merge(writer *table.Writer, in *input, saved *store.Import) error {
	const pageSize = 512
	pages := make(chan []store.Result, 4)
	group, ctx := errgroup.WithContext(context.Background())
	group.Go(func() error {
		defer close(pages)
		page := make([]store.Result, 0, pageSize)
		send := func() error {
			select {
			case pages <- page:
				page = make([]store.Result, 0, pageSize)
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		for result, err := range saved.Results() {
			if page = append(page, result); err == nil && len(page) == pageSize {
				err = send()
			}
			if err != nil {
				return err
			}
		}
		return send()
	})
	group.Go(func() error {
		err := writeRows(writer, in, &cursor{pages: pages})
		for err == nil && <-pages != nil { // results for rows that the file does not have
		}
		return err
	})
	return group.Wait()
}

func writeRows(writer *table.Writer, in *input, saved *cursor) error {
	reader, err := in.reader()
	if err != nil {
		return err
	}
	for {
		row, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return writer.Close()
		}
		if err == nil {
			err = writer.Write(row, checkOf(&row, saved.verdict(row.Number)))
		}
		if err != nil {
			return err
		}
	}
}

func checkOf(row *table.Row, v geo.Verdict) table.Check {
	switch remark := row.Warning + row.Malformed; {
	case v.Note == "":
		v.Note = remark
	case remark != "" && remark != v.Note:
		v.Note += "; " + remark
	}
	return table.Check{Status: string(v.Status), Place: v.Place, Lat: v.Lat, Lon: v.Lon, Located: v.Status == geo.Found, Note: v.Note}
}

// A cursor finds the verdicts of rising row numbers.
type cursor struct {
	pages <-chan []store.Result
	page  []store.Result
}

func (c *cursor) verdict(number int) geo.Verdict {
	for {
		if len(c.page) == 0 {
			c.page = <-c.pages
		}
		switch {
		case len(c.page) == 0 || c.page[0].Number > number:
			return geo.Verdict{Status: importer.Unchecked}
		case c.page[0].Number == number:
			return c.page[0].Verdict
		}
		c.page = c.page[1:]
	}
}
