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

func (l load) unwatched(setting string, args ...string) (cpu float64) {
	cmd := exec.Command(l.plain, args...)
	cmd.Env = append(os.Environ(), setting)
	out, _ := cmd.Output()
	cpu, _ = l.figures(string(out))
	return cpu
}

// ratios reports the median of the program's CPU time over that of the plain run just before:
// watched, with Go's flight recorder, and plain again, which shows the noise.
func (l load) ratios(args ...string) {
	const plain, recorded = "FLIGHT_RECORDER=", "FLIGHT_RECORDER=1"
	ratios := map[string][]float64{}
	for l.Loop() {
		base := l.unwatched(plain, args...)
		_, watched, _ := l.watch(args...)
		for unit, cpu := range map[string]float64{"x-watched": watched, "x-plain": l.unwatched(plain, args...), "x-recorder": l.unwatched(recorded, args...)} {
			ratios[unit] = append(ratios[unit], cpu/base)
		}
	}
	for unit, all := range ratios {
		slices.Sort(all)
		l.ReportMetric(all[len(all)/2], unit)
		l.Logf("%s: the middle half is from %.2f to %.2f", unit, all[len(all)/4], all[len(all)*3/4])
	}
}

func BenchmarkHTTP(b *testing.B)     { newLoad(b).ratios("http", "20000") }
func BenchmarkChannels(b *testing.B) { newLoad(b).ratios("channels", "1000000") }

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
				b.ReportMetric(1000*cost.Paused.Seconds()/float64(cost.Reports), "ms-stopped/sample")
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
				r, _, heap := l.watch("requests", count)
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
