package main

import (
	"context"
	"flag"
	"os"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestLeaks(*testing.T) { leak() }

func TestRunsInItsFolder(t *testing.T) {
	if _, err := os.Stat("main_test.go"); err != nil {
		t.Fatal(err)
	}
}

func TestHasATimeLimit(t *testing.T) {
	if _, limited := t.Deadline(); !limited {
		t.Fatal("no limit")
	}
}

// The bubble's clock cannot move while a goroutine waits for a lock.
func TestStuck(t *testing.T) {
	if flag.Arg(0) != "stuck" {
		t.Skip()
	}
	synctest.Test(t, func(*testing.T) {
		var lock sync.Mutex
		lock.Lock()
		go func() {
			time.Sleep(time.Second)
			lock.Unlock()
		}()
		go synctest.Wait()
		lock.Lock()
	})
}

func TestBubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		<-ctx.Done()
	})
}
