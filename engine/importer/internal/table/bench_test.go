package table_test

import (
	"encoding/csv"
	"fmt"
	"io"
	"strings"
	"testing"

	"canopy/engine/importer/internal/table"
)

const benchRows = 200_000

func benchFile() string {
	var text strings.Builder
	text.WriteString("id,name,email,street,city,postcode,country\r\n")
	places := []string{`"Flat 2, %d Mill Lane",York,YO1 7HH,UK`, "Ringstraße %d,Köln,50667,Germany", "%d Oak Street,Dayton,45402,US"}
	for i := range benchRows {
		fmt.Fprintf(&text, "%d,Customer %d,customer%d@example.org,"+places[i%len(places)]+"\r\n", i, i, i, i%500)
	}
	return text.String()
}

// drain calls next until it fails, and returns how often it did not.
func drain(next func() error) (n int) {
	for next() == nil {
		n++
	}
	return n
}

func BenchmarkFile(b *testing.B) {
	text := benchFile()
	run := func(name string, pass func(io.Reader) int) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if rows := pass(strings.NewReader(text)); rows != benchRows {
					b.Fatalf("got %d rows", rows)
				}
			}
			b.ReportMetric(float64(b.N*benchRows)/b.Elapsed().Seconds(), "rows/s")
		})
	}
	run("count", func(in io.Reader) int {
		survey, _ := table.Count(in, table.Options{})
		return survey.Rows
	})
	run("read", func(in io.Reader) int {
		r, _ := table.NewReader(in, table.Options{})
		return drain(func() error { _, err := r.Next(); return err })
	})
	run("read-and-write", func(in io.Reader) int {
		r, _ := table.NewReader(in, table.Options{})
		w := table.NewWriter(io.Discard, r.Layout)
		defer w.Close()
		return drain(func() error {
			row, err := r.Next()
			if err != nil {
				return err
			}
			return w.Write(row, found)
		})
	})
	run("encoding-csv", func(in io.Reader) int {
		r := csv.NewReader(in)
		return drain(func() error { _, err := r.Read(); return err }) - 1
	})
}
