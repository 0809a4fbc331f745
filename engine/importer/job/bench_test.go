package job

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"canopy/assets"
)

// customers makes nearly distinct addresses in towns from all over the embedded
// table. One in ten names a town that does not exist.
func customers(rows int) string {
	var towns []string
	country := ""
	for line := range strings.Lines(assets.Towns) {
		switch name, _, _ := strings.Cut(line, "\t"); {
		case line[0] == '=':
			country = name[1:]
		case line[0] != '+' && !strings.Contains(name, `"`):
			towns = append(towns, name+", "+country)
		}
	}
	streets := []string{"Station Road", "Rue Victor Hugo", "Hauptstraße", "Elm St", "Calle Mayor", "Via Roma"}
	chance := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	text.WriteString("id,name,email,address\n")
	for i := range rows {
		town := towns[chance.IntN(len(towns))]
		if i%10 == 0 {
			town = "Xq" + town
		}
		fmt.Fprintf(&text, "%d,Customer %d,c%d@example.com,\"%d %s, %s\"\n", i, i, i, 1+chance.IntN(999), streets[i%len(streets)], town)
	}
	return text.String()
}

// BenchmarkEmbedded times a whole process, from its start to a closed database.
func BenchmarkEmbedded(b *testing.B) {
	peak := regexp.MustCompile(`VmHWM:\s*(\d+) kB`)
	for _, rows := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint("rows=", rows), func(b *testing.B) {
			text := customers(rows)
			for b.Loop() {
				b.StopTimer()
				cmd := child(file(b, text), "")
				b.StartTimer()
				out, err := cmd.CombinedOutput()
				if err != nil {
					b.Fatalf("%v: %s", err, out)
				}
				b.ReportMetric((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), "cpu-s")
				if match := peak.FindSubmatch(out); match != nil {
					b.ReportMetric(float64(must(strconv.Atoi(string(match[1]))))/1024, "peak-MiB")
				}
			}
		})
	}
}

// BenchmarkServer compares whole jobs, from Open to Close, with plain loops of
// requests that do nothing else, taking turns against one server. That server
// shares the processors and its sleep overruns, so the rate is given three ways:
//
//	%nominal  of a row every 20 ms from each worker
//	%served   of a row every served-ms, the mean time that the handler really took
//	%plain    of the rate of the plain loops
func BenchmarkServer(b *testing.B) {
	const latency, rowsEach = 20 * time.Millisecond, 200
	var busy atomic.Int64
	server := newServer(b, func(http.ResponseWriter, *http.Request, int) bool {
		start := time.Now()
		time.Sleep(latency)
		busy.Add(int64(time.Since(start)))
		return false
	})
	for _, workers := range []int{10, 100} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			var imports, loops, served float64 // in nanoseconds, for each worker
			for b.Loop() {
				c := Config{Input: file(b, numbered(workers*rowsEach)), Directories: []string{server.URL}, Workers: workers}
				busy.Store(0)
				start := time.Now()
				j := must(openUsual(c))
				if s := j.Run(b.Context(), ignore); j.Close() != nil || !s.OK() {
					b.Fatal(said(s))
				}
				imports += float64(time.Since(start))
				served += float64(busy.Load()) / float64(workers)

				start = time.Now()
				plainLoops(server.URL, workers, rowsEach)
				loops += float64(time.Since(start))
			}
			requests := float64(b.N * rowsEach)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(served/requests/1e6, "served-ms")
			b.ReportMetric(100*requests*float64(latency)/imports, "%nominal")
			b.ReportMetric(100*served/imports, "%served")
			b.ReportMetric(100*loops/imports, "%plain")
			b.ReportMetric(100*requests*float64(latency)/loops, "plain-%nominal")
		})
	}
}

func plainLoops(url string, workers, requestsEach int) {
	client := http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: workers}}
	defer client.CloseIdleConnections()
	var loops sync.WaitGroup
	for range workers {
		loops.Go(func() {
			for range requestsEach {
				response, err := client.Get(url)
				must(0, err)
				must(io.Copy(io.Discard, response.Body))
				must(0, response.Body.Close())
			}
		})
	}
	loops.Wait()
}
