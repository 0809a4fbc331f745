//go:build load

package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// The load tag turns the sample into the work that the benchmarks measure. It
// prints the CPU time of that work in nanoseconds, and then the bytes that it holds.
func init() {
	work := map[string]func(int){"http": requests, "channels": handOffs, "goroutines": crowd, "contexts": contexts}[os.Args[1]]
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

func requests(count int) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	server.Client().Transport.(*http.Transport).MaxIdleConnsPerHost = 8
	var clients sync.WaitGroup
	for range 8 {
		clients.Go(func() {
			for range count / 8 {
				answer, err := server.Client().Get(server.URL)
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

func contexts(count int) {
	server, stop := context.WithCancel(context.Background())
	defer stop()
	for range count {
		_, cancel := context.WithCancel(server)
		cancel()
	}
}
