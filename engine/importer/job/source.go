package job

import (
	"cmp"
	"context"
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
}

func newSource(in *input, saved *store.Import) (s *source, err error) {
	s = &source{earlier: importer.Counts{}, settled: make([]bool, in.Rows+1)}
	err = saved.Results(func(page []store.Result) {
		for _, r := range page {
			if status := r.Verdict.Status; status.IsAnswer() || status == importer.Empty || status == importer.Malformed {
				s.settled[r.Number] = true
				s.earlier[status]++
			}
		}
	})
	if err == nil {
		s.reader, err = in.reader()
	}
	return s, err
}

func (s *source) Next(context.Context) (importer.Row, error) {
	for {
		row, err := s.reader.Next()
		if err != nil {
			return importer.Row{}, err
		}
		if s.settled[row.Number] {
			continue
		}
		next := importer.Row{Number: row.Number, Line: row.Line, Address: row.Address}
		switch {
		case row.Malformed != "":
			next.Address.Text = start(row.Raw)
			next.Verdict = importer.Verdict{Status: importer.Malformed, Note: row.Malformed}
		case row.Empty:
			next.Verdict = importer.Verdict{Status: importer.Empty, Note: cmp.Or(row.Warning, "no address")}
		case len(row.Address.Text) > longestAddress:
			next.Address = importer.Address{Text: start(row.Address.Text)}
			next.Verdict = importer.Verdict{Status: importer.NotFound, Note: "too long to be an address"}
		}
		return next, nil
	}
}

// start copies as much of text as a row may carry.
func start(text string) string {
	return strings.Clone(strings.ToValidUTF8(text[:min(len(text), longestAddress)], ""))
}
