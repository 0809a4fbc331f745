//go:build linux || darwin

package watch_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"canopy/engine"
	"canopy/engine/watch"
)

// A load is the sample with its load tag, built with the probe and without.
type load struct {
	*testing.B
	watched *watch.Binary
	plain   string
}

func newLoad(b *testing.B) load {
	watched, err := watch.Build(b.Context(), watch.Config{Package: ".", Dir: sampleDir, Tags: "load"})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(watched.Remove)
	l := load{b, watched, filepath.Join(b.TempDir(), "plain")}
	if out, err := exec.Command("go", "build", "-C", sampleDir, "-tags=load", "-o", l.plain).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return l
}

func (l load) figures(output string) (cpu, heap float64) {
	if _, err := fmt.Sscan(output, &cpu, &heap); err != nil {
		l.Fatalf("%v in %q", err, output)
	}
	return cpu, heap
}

func (l load) watch(args ...string) (r run, cpu, heap float64) {
	r = startBinary(l.B, l.watched, 0, args...)
	_, output := r.end()
	cpu, heap = l.figures(output)
	return r, cpu, heap
}

// ratio reports the median of the program's CPU time, watched over plain, in alternating runs.
func (l load) ratio(args ...string) {
	var ratios []float64
	for l.Loop() {
		out, _ := exec.Command(l.plain, args...).Output()
		plain, _ := l.figures(string(out))
		_, watched, _ := l.watch(args...)
		ratios = append(ratios, watched/plain)
	}
	slices.Sort(ratios)
	l.ReportMetric(ratios[len(ratios)/2], "x-cpu")
	l.ReportMetric(ratios[0], "x-least")
	l.ReportMetric(ratios[len(ratios)-1], "x-most")
}

func BenchmarkHTTP(b *testing.B)     { newLoad(b).ratio("http", "20000") }
func BenchmarkChannels(b *testing.B) { newLoad(b).ratio("channels", "500000") }

func ownCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func BenchmarkCrowd(b *testing.B) {
	l := newLoad(b)
	for _, count := range []string{"10000", "100000"} {
		b.Run(count, func(b *testing.B) {
			for b.Loop() {
				before := ownCPU()
				r, _, _ := l.watch("goroutines", count)
				cost, ran := r.Cost(), r.Snapshot(engine.Query{}).Now.Seconds()
				b.ReportMetric(1000*cost.Paused.Seconds()/float64(cost.Reports), "ms-mean-pause")
				b.ReportMetric(1000*cost.LongestPause.Seconds(), "ms-longest-pause")
				b.ReportMetric(100*cost.Paused.Seconds()/ran, "%-stopped")
				b.ReportMetric((ownCPU()-before).Seconds()/ran, "canopy-cores")
			}
		})
	}
}

func BenchmarkMemory(b *testing.B) {
	l := newLoad(b)
	for _, count := range []string{"1000000", "10000000"} {
		b.Run(count, func(b *testing.B) {
			for b.Loop() {
				r, _, heap := l.watch("contexts", count)
				runtime.GC()
				var own runtime.MemStats
				runtime.ReadMemStats(&own)
				runtime.KeepAlive(r)
				b.ReportMetric(heap/1024, "program-KiB")
				b.ReportMetric(float64(own.HeapAlloc)/1024, "canopy-KiB")
			}
		})
	}
}

// BenchmarkRebuild edits a copy of the sample before each build.
func BenchmarkRebuild(b *testing.B) {
	dir := b.TempDir()
	if err := os.CopyFS(dir, os.DirFS(sampleDir)); err != nil {
		b.Fatal(err)
	}
	timed := func(build func() error) time.Duration {
		began := time.Now()
		edit := fmt.Appendf(nil, "package main\n\nfunc init() { println(%d) }\n", began.UnixNano())
		if err := os.WriteFile(filepath.Join(dir, "edit.go"), edit, 0o600); err != nil {
			b.Fatal(err)
		}
		if err := build(); err != nil {
			b.Fatal(err)
		}
		return time.Since(began)
	}
	var plain, watched time.Duration
	for b.Loop() {
		plain += timed(exec.Command("go", "build", "-C", dir, "-o", "plain").Run)
		watched += timed(func() error {
			binary, err := watch.Build(b.Context(), watch.Config{Package: ".", Dir: dir})
			if err == nil {
				binary.Remove()
			}
			return err
		})
	}
	b.ReportMetric(watched.Seconds()/plain.Seconds(), "x-time")
}
