//go:build load

package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"strconv"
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
	work := map[string]func(int){"http": answer, "client": requests, "channels": handOffs, "goroutines": crowd, "contexts": contexts}[os.Args[1]]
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

func contexts(count int) {
	server, stop := context.WithCancel(context.Background())
	defer stop()
	for range count {
		_, cancel := context.WithCancel(server)
		cancel()
	}
}
