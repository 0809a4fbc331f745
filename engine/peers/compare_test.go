package peers

import (
	"context"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"text/tabwriter"
	"time"

	"canopy/engine"
)

var (
	rounds = flag.Int("rounds", 1, "how many times each contender runs; the ratios need about 15")
	cpu    = flag.Bool("cpu-time", false, "compare processor time, which is steadier on a busy machine")
	only   = flag.String("only", "", "run just this contender, to profile it")
)

// A work is one job, done by the engine and by its peers.
type work struct {
	name    string
	canopy  func(t *testing.T, m *meter, history bool)
	peers   []contender
	targets []target
}

type contender struct {
	name string
	run  func(t *testing.T, m *meter)
}

// A target is the most that the engine may take, as a share of the fastest of
// some peers. Zero means that the ratio is only reported.
type target struct {
	peers          []string
	plain, history float64
}

// A meter times one run: all of it, unless the run calls start itself.
type meter struct {
	wall, cpu time.Duration // the clocks' readings until stop, then the time between
	bytesEach int
}

var epoch = time.Now()

func (m *meter) start() { m.wall, m.cpu = time.Since(epoch), processorTime() }
func (m *meter) stop()  { m.wall, m.cpu = time.Since(epoch)-m.wall, processorTime()-m.cpu }

func processorTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

const (
	plain       = "canopy"
	withHistory = "history"
)

func TestAgainstPeers(t *testing.T) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "work\tpeer\ttime\tcanopy\tratio\ttarget\twith history\tratio\ttarget")
	for _, w := range append(ordinaryWorks, tinyTasks, channelItems, spawnAndJoin, virtualImport, cancelTree) {
		t.Run(w.name, func(t *testing.T) {
			runs := w.measure(t)
			if *only != "" {
				fmt.Println(w.name, *only, milliseconds(runs[*only]))
				return
			}
			for _, row := range w.rows(runs) {
				fmt.Fprintln(table, row)
			}
		})
	}
	if *only == "" {
		fmt.Fprintf(table, "\nmedians of %d rounds, -cpu-time=%t; %s, %s/%s, %d cores\n",
			*rounds, *cpu, runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0))
		check(t, table.Flush())
	}
}

// measure returns each contender's runs, by round.
func (w work) measure(t *testing.T) map[string][]meter {
	contenders := slices.Concat(w.peers, []contender{
		{plain, func(t *testing.T, m *meter) { w.canopy(t, m, false) }},
		{withHistory, func(t *testing.T, m *meter) { w.canopy(t, m, true) }},
	})
	contenders = slices.DeleteFunc(contenders, func(c contender) bool { return *only != "" && c.name != *only })
	runs := map[string][]meter{}
	for round := range *rounds {
		for i := range contenders {
			c := contenders[(round+i)%len(contenders)]
			runtime.GC()
			var m meter
			m.start()
			c.run(t, &m)
			m.stop()
			runs[c.name] = append(runs[c.name], m)
		}
	}
	return runs
}

func (w work) rows(runs map[string][]meter) (rows []string) {
	for _, target := range w.targets {
		best := slices.MinFunc(target.peers, func(a, b string) int { return int(median(runs[a], took) - median(runs[b], took)) })
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%s\t%s", w.name, best, milliseconds(runs[best]),
			against(runs[plain], runs[best], target.plain), against(runs[withHistory], runs[best], target.history)))
	}
	if ours := median(runs[plain], kilobytes); ours > 0 {
		peer := w.peers[0].name
		rows = append(rows, fmt.Sprintf("  memory each\t%s\t%.2f KB\t%.2f KB\t\t%s\t%.2f KB\t\t", peer,
			median(runs[peer], kilobytes), ours, verdict(ours, maxKilobytesEach), median(runs[withHistory], kilobytes)))
	}
	return rows
}

func against(ours, theirs []meter, limit float64) string {
	ratios := make([]float64, len(ours))
	for i := range ours {
		ratios[i] = took(ours[i]) / took(theirs[i])
	}
	ratio := median(ratios, func(r float64) float64 { return r })
	return fmt.Sprintf("%s\t%.2fx\t%s", milliseconds(ours), ratio, verdict(ratio, limit))
}

func verdict(value, limit float64) string {
	switch {
	case limit == 0:
		return "-"
	case value <= limit:
		return fmt.Sprintf("%.1f met", limit)
	}
	return fmt.Sprintf("%.1f MISSED", limit)
}

func took(m meter) float64 {
	if *cpu {
		return float64(m.cpu)
	}
	return float64(m.wall)
}

func kilobytes(m meter) float64 { return float64(m.bytesEach) / 1000 }

func milliseconds(runs []meter) string { return fmt.Sprintf("%.1f ms", median(runs, took)/1e6) }

func median[T any](items []T, value func(T) float64) float64 {
	values := make([]float64, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// watched runs body as a live tree that a viewer is looking at.
func watched(t *testing.T, history bool, body func(context.Context) error) {
	check(t, engine.Run(t.Context(), "root", func(ctx context.Context) error {
		tree := engine.TreeOf(ctx)
		if history {
			tree.RecordHistory()
		}
		go view(tree, history)
		return body(ctx)
	}))
}

// view sends the query that the dashboard sends.
func view(tree *engine.Tree, timeline bool) {
	frames := time.NewTicker(time.Second / 30)
	defer frames.Stop()
	for {
		tree.Snapshot(engine.Query{Budget: 160, Recent: 120, Keep: "root", Lines: true, Changes: timeline})
		select {
		case <-frames.C:
		case <-tree.Done():
			return
		}
	}
}

func check(t *testing.T, err error) {
	if err != nil {
		t.Helper()
		t.Error(err)
	}
}

// checkSum checks that sum is that of 0 to count-1.
func checkSum(t *testing.T, sum, count int) {
	if want := count * (count - 1) / 2; sum != want {
		t.Helper()
		t.Errorf("the results add up to %d, want %d", sum, want)
	}
}

func sum(values []int) (total int) {
	for _, v := range values {
		total += v
	}
	return total
}
