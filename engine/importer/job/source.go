package job

import (
	"context"
	"errors"
	"slices"
	"strings"

	"canopy/engine/importer"
	"canopy/engine/importer/internal/store"
	"canopy/engine/importer/internal/table"
)

// longestAddress bounds the bytes of a row that wait in the queue and go to the database.
const longestAddress = 16 << 10

// A source gives the rows that no earlier run has settled.
type source struct {
	reader  *table.Reader
	earlier importer.Counts
	settled []bool // by row number
	remote  bool   // the directory is a server
}

func (s *source) open(in *input, saved *store.Import, remote bool) (err error) {
	s.earlier, s.settled, s.remote = importer.Counts{}, make([]bool, in.Rows+1), remote
	s.reader, err = in.reader()
	return errors.Join(err, saved.Results(func(page []store.Result) {
		for _, r := range page {
			if status := r.Verdict.Status; status != importer.Unchecked && slices.Contains(importer.Statuses(), status) {
				s.settled[r.Number] = true
				s.earlier[status]++
			}
		}
	}))
}

func (s *source) Next(context.Context) (importer.Row, error) {
	row, err := s.reader.Next()
	for err == nil && s.settled[row.Number] {
		row, err = s.reader.Next()
	}
	switch {
	case row.Verdict.Status == importer.Malformed:
		row.Address.Text = shortened(row.Raw)
	case len(row.Address.Text) > longestAddress:
		row.Address = importer.Address{Text: shortened(row.Address.Text)}
		if s.remote { // not "not-found", which would count as an answer from the server
			row.Verdict = importer.Verdict{Status: importer.Unchecked, Note: "too long to be sent as an address"}
		}
	}
	return row.Row, err
}

// shortened copies as much of text as a row may carry.
func shortened(text string) string {
	return strings.Clone(strings.ToValidUTF8(text[:min(len(text), longestAddress)], ""))
}
