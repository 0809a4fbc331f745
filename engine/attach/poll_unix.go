//go:build unix

package attach

import (
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"time"
)

// A goroutine that a socket wakes joins the back of Go's global run queue. In a
// program with thousands of runnable goroutines, the kind that one most wants to
// look at, it can stay there for many seconds. One that a timer wakes runs next.
// So the program's end tries its sockets without blocking, and sleeps in between.
const (
	shortestSleep = 200 * time.Microsecond
	longestSleep  = 10 * time.Millisecond
)

type pollingConn struct {
	net.Conn
	raw syscall.RawConn
}

func polling(conn net.Conn) net.Conn {
	raw, err := conn.(syscall.Conn).SyscallConn()
	if err != nil {
		return conn
	}
	return pollingConn{conn, raw}
}

func (c pollingConn) Read(p []byte) (int, error) {
	n, err := retry(c.raw.Read, syscall.Read, p)
	if n == 0 && err == nil {
		err = io.EOF
	}
	return n, err
}

func (c pollingConn) Write(p []byte) (done int, err error) {
	for done < len(p) && err == nil {
		var n int
		n, err = retry(c.raw.Write, syscall.Write, p[done:])
		done += n
	}
	return done, err
}

// retry calls transfer until it would not block. hold keeps the socket open
// meanwhile, and fails once its deadline has passed.
func retry(hold func(func(fd uintptr) bool) error, transfer func(int, []byte) (int, error), p []byte) (n int, err error) {
	for pause := shortestSleep; ; pause = min(2*pause, longestSleep) {
		if err := hold(func(fd uintptr) bool { n, err = transfer(int(fd), p); return true }); err != nil {
			return 0, err
		}
		if !errors.Is(err, syscall.EAGAIN) && !errors.Is(err, syscall.EINTR) {
			return max(n, 0), err
		}
		time.Sleep(pause)
	}
}

// acceptNow takes a viewer that is waiting, or returns nil.
func acceptNow(listener net.Listener) net.Conn {
	raw, err := listener.(syscall.Conn).SyscallConn()
	if err != nil {
		return nil
	}
	var file *os.File
	_ = raw.Control(func(fd uintptr) {
		syscall.ForkLock.RLock() // so that no child process inherits it
		defer syscall.ForkLock.RUnlock()
		if accepted, _, err := syscall.Accept(int(fd)); err == nil {
			syscall.CloseOnExec(accepted)
			file = os.NewFile(uintptr(accepted), "viewer")
		}
	})
	if file == nil {
		return nil
	}
	defer file.Close()
	conn, _ := net.FileConn(file)
	return conn
}
