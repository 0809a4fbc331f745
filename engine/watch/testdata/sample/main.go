// Sample misbehaves in the way that its argument names. Tests find a line by the comment at its end.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"sync"
	"time"
)

func main() {
	map[string]func(){
		"leak": leak, "full": full, "deadlock": deadlock, "timeout": timeout, "panic": crash, "cancel": cancellable,
		"serve": serve, "handler": handler, "family": family, "clean": clean, "timer": timer,
		"late": late, "mutex": mutex, "parked": parked, "goexit": runtime.Goexit, "relay": relay, "jam": jam, "causes": causes, "pull": pull, "fatal": fatal, "vanish": vanish, "busy": busy,
	}[os.Args[1]]()
}

func resize(n int) int { return n * n }

func leak() {
	results := make(chan int) // makes results
	var started sync.WaitGroup
	for i := range 3 {
		started.Add(1)
		go func() { // starts the leak
			started.Done()
			results <- resize(i) // leaks
		}()
	}
	started.Wait()
	settle()
}

// settle returns when every other goroutine has had its turn.
func settle() {
	runtime.GOMAXPROCS(1)
	for range 100 {
		runtime.Gosched()
	}
}

func produce(jobs chan<- int) {
	for i := 0; ; i++ {
		jobs <- i
	}
}

func full() {
	jobs, spare := make(chan int, 4), []int{}
	idle := make(chan string, 8)
	idle <- "one"
	go produce(jobs)
	go produce(jobs)
	time.Sleep(time.Hour)
	fmt.Println(<-jobs, <-idle, spare)
}

// The collector cannot prove this one, because a global holds the lock.
var accounts sync.Mutex

func deadlock() {
	var transfers sync.WaitGroup
	accounts.Lock()
	transfers.Go(func() {
		accounts.Lock() // locks twice
	})
	transfers.Wait()
}

// timer is no deadlock, though every goroutine waits for most of its life.
func timer() {
	rung := make(chan bool)
	time.AfterFunc(time.Hour, func() { close(rung) })
	<-rung
}

func timeout() {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Millisecond) // sets the deadline
	defer cancel()
	inner, stop := context.WithCancel(ctx)
	defer stop()
	<-inner.Done()

	upload, fail := context.WithCancelCause(context.Background())
	fail(errors.New("disk full")) // cancels with a cause
	<-upload.Done()
	os.Exit(3)
}

func crash() {
	go explode()
	select {}
}

func explode() {
	panic(errors.New("out of cheese")) // panics
}

func cancellable() {
	session, cancel := context.WithCancel(context.Background())
	defer cancel()
	jobs := make(chan int)
	var workers sync.WaitGroup
	for range 2 {
		workers.Go(func() { worker(session, jobs) })
	}
	go nap()
	workers.Wait()
	fmt.Println("stopped:", session.Err())
}

func worker(ctx context.Context, jobs <-chan int) {
	select {
	case <-jobs:
	case <-ctx.Done():
	}
}

func nap() { time.Sleep(time.Hour) }

// serve answers its own requests until it is interrupted.
func serve() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	server := httptest.NewServer(http.HandlerFunc(search))
	defer server.Close()
	server.Client().Transport.(*http.Transport).MaxIdleConnsPerHost = 20
	var clients sync.WaitGroup
	for range 20 {
		clients.Go(func() { browse(ctx, server) })
	}
	clients.Wait()
	fmt.Println("shut down")
}

// handler has one request that waits for its own context, beside another of main's.
func handler() {
	app, cancel := context.WithCancel(context.Background())
	defer cancel()
	server := httptest.NewServer(http.HandlerFunc(hang))
	browse(app, server)
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func browse(ctx context.Context, server *httptest.Server) {
	for ctx.Err() == nil {
		if answer, err := server.Client().Get(server.URL); err == nil {
			io.Copy(io.Discard, answer.Body)
			answer.Body.Close()
		}
	}
}

func search(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), time.Minute) // makes many
	defer cancel()
	answer := make(chan string, 1)
	go query(answer)
	select {
	case text := <-answer:
		fmt.Fprintln(w, text)
	case <-ctx.Done():
	}
}

func query(answer chan<- string) {
	time.Sleep(20 * time.Millisecond)
	answer <- "found"
}

// family has a child that holds the output open, and ignores interrupts.
func family() {
	signal.Ignore(os.Interrupt)
	child := exec.Command(os.Args[0], "timer")
	child.Stdout = os.Stdout
	if err := child.Start(); err != nil {
		panic(err)
	}
	fmt.Println("started")
	nap()
}

// clean shows what a program can see of the probe.
func clean() {
	fmt.Println(runtime.NumGoroutine(), os.Getenv("CANOPY_PROBE") == "")
}
