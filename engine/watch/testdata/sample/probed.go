package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"net"
	"net/url"
	"os"
	"sync"
	"syscall"
	"time"
)

type touchy struct{}

func (*touchy) Error() string {
	fmt.Println("the program's own Error method ran")
	return "touchy"
}

// causes cancels a chain of contexts from the inside out, so each has a cause of its own.
func causes() {
	changed, endless := &fs.PathError{Op: "open", Path: "a", Err: syscall.ENOENT}, &fs.PathError{}
	endless.Err = endless
	refused := &net.OpError{Op: "dial", Net: "tcp", Addr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 1}, Err: os.NewSyscallError("connect", syscall.ECONNREFUSED)}
	cancelEach(context.Background(), &touchy{}, errors.Join(fs.ErrClosed, &touchy{}), errors.Join(fs.ErrClosed, fmt.Errorf("late: %w", context.DeadlineExceeded)),
		&url.Error{Op: "Get", URL: "/", Err: refused}, changed, endless, &url.Error{}, (*os.LinkError)(nil))
	changed.Path = "b"
}

func cancelEach(parent context.Context, causes ...error) {
	if len(causes) > 0 {
		ctx, cancel := context.WithCancelCause(parent)
		cancelEach(ctx, causes[1:]...)
		cancel(causes[0])
	}
}

// pull is seen asleep, and then waits for an iterator.
func pull() {
	time.Sleep(300 * time.Millisecond)
	next, _ := iter.Pull(slow) // makes the iterator
	next()                     // pulls
}

func slow(func(int) bool) { nap() }

// fatal leaves a leak, and a timer whose error no recover could catch.
func fatal() {
	leak()
	time.AfterFunc(300*time.Millisecond, new(sync.Mutex).Unlock)
}

func vanish() { syscall.Exit(0) }

// busy has one timeout among many requests that go well.
func busy() {
	for i := range 100 {
		request(i == 50)
	}
	quick()
}

func request(slow bool) {
	limit := time.Hour
	if slow {
		limit = time.Millisecond
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	if slow {
		<-ctx.Done()
	}
}

func quick() {
	_, cancel := context.WithCancel(context.Background())
	defer cancel()
}
