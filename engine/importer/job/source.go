package job

import (
	"cmp"
	"context"
	"strings"

	"canopy/engine/geo"
	"canopy/engine/importer"
	"canopy/engine/store"
	"canopy/engine/table"
)

// longestAddress bounds the bytes of a row that wait in the queue and go to the database.
const longestAddress = 16 << 10

// A source gives the rows that no earlier run has settled.
type source struct {
	reader  *table.Reader
	earlier importer.Counts
	settled []byte // a bit for each row number
}

func newSource(in *input, saved *store.Import) (s *source, err error) {
	s = &source{earlier: importer.Counts{}, settled: make([]byte, in.Rows/8+1)}
	for result, err := range saved.Results() {
		if err != nil {
			return nil, err
		}
		if n, status := result.Number, result.Verdict.Status; isVerdict(status) && 1 <= n && n <= in.Rows {
			s.settled[n/8] |= 1 << (n % 8)
			s.earlier[status]++
		}
	}
	s.reader, err = in.reader()
	return s, err
}

func isVerdict(status importer.Status) bool {
	return status.IsAnswer() || status == importer.Empty || status == importer.Malformed
}

func (s *source) Next(context.Context) (importer.Row, error) {
	for {
		row, err := s.reader.Next()
		if err != nil {
			return importer.Row{}, err
		}
		if s.settled[row.Number/8]&(1<<(row.Number%8)) != 0 {
			continue
		}
		next := importer.Row{Number: row.Number, Line: row.Line, Address: row.Address}
		switch {
		case row.Malformed != "":
			next.Address.Text = start(row.Raw)
			next.Verdict = geo.Verdict{Status: importer.Malformed, Note: row.Malformed}
		case row.Empty:
			next.Verdict = geo.Verdict{Status: importer.Empty, Note: cmp.Or(row.Warning, "no address")}
		case len(row.Address.Text) > longestAddress:
			next.Address = geo.Query{Text: start(row.Address.Text)}
			next.Verdict = geo.Verdict{Status: geo.NotFound, Note: "too long to be an address"}
		}
		return next, nil
	}
}

// start copies as much of text as a row may carry.
func start(text string) string {
	return strings.Clone(strings.ToValidUTF8(text[:min(len(text), longestAddress)], ""))
}
