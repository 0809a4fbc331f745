//go:build load

package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"runtime/trace"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// The load tag turns the sample into the work that the benchmarks measure. It
// prints the CPU time of that work in nanoseconds, and then the bytes that it holds.
func init() {
	go measure() // init itself is locked to a thread
	select {}
}

func measure() {
	work := map[string]func(int){"http": answer, "client": requests, "channels": handOffs, "goroutines": crowd, "requests": pipeline}[os.Args[1]]
	if os.Getenv("FLIGHT_RECORDER") != "" && os.Args[1] != "client" {
		if err := trace.NewFlightRecorder(trace.FlightRecorderConfig{}).Start(); err != nil {
			panic(err)
		}
	}
	count, _ := strconv.Atoi(os.Args[2])
	before := cpu()
	work(count)
	used := cpu() - before
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	fmt.Println(used, memory.HeapAlloc)
	os.Exit(0)
}

func cpu() int64 {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return usage.Utime.Nano() + usage.Stime.Nano()
}

// answer is a server with an empty handler. Its clients are in another process.
func answer(count int) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	if err := exec.Command(os.Args[0], "client", strconv.Itoa(count), server.URL).Run(); err != nil {
		panic(err)
	}
}

func requests(count int) {
	http.DefaultTransport.(*http.Transport).MaxIdleConnsPerHost = 8
	var clients sync.WaitGroup
	for range 8 {
		clients.Go(func() {
			for range count / 8 {
				answer, err := http.Get(os.Args[3])
				if err != nil {
					panic(err)
				}
				io.Copy(io.Discard, answer.Body)
				answer.Body.Close()
			}
		})
	}
	clients.Wait()
}

func handOffs(count int) {
	runtime.GOMAXPROCS(1) // on more, the time is mostly that of waking threads
	values := make(chan int)
	go func() {
		for i := range count {
			values <- i
		}
		close(values)
	}()
	for range values {
	}
}

func crowd(count int) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	for range count {
		go worker(ctx, nil)
	}
	time.Sleep(4 * time.Second)
}

// pipeline serves real requests, whose handler derives a context. They go down one
// connection without waiting for answers, which makes ten million affordable.
func pipeline(count int) {
	const batch = 1000
	var served sync.WaitGroup
	served.Add(count)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, cancel := context.WithTimeout(r.Context(), time.Minute)
		cancel()
		served.Done()
	}))
	connection, err := net.Dial("tcp", server.Listener.Addr().String())
	if err != nil {
		panic(err)
	}
	go io.Copy(io.Discard, connection)
	requests := strings.Repeat("GET / HTTP/1.1\r\nHost: a\r\n\r\n", batch)
	for range count / batch {
		io.WriteString(connection, requests)
	}
	served.Wait()
}
