package main

import (
	"fmt"
	"os"
	"sync"
	"time"
)

// late leaves three goroutines asleep: one will leak, one will try to exit, and one sleeps on.
func late() {
	answer := make(chan int)
	go func() {
		time.Sleep(100 * time.Millisecond)
		answer <- 1 // sends too late
	}()
	time.AfterFunc(100*time.Millisecond, func() { os.Exit(7) })
	go nap()
}

var neighbours []*int32

// mutex leaks on locks that Go would pack beside live values.
func mutex() {
	for range 8 {
		neighbours = append(neighbours, new(int32))
		lock := new(sync.Mutex)
		neighbours = append(neighbours, new(int32))
		lock.Lock()
		go func() { lock.Lock() }()
	}
	settle()
}

func parked() {
	go nap()
	go stray()
	<-make(chan int)
}

func stray() { <-make(chan string) }

// relay has too many goroutines for one pause. All but one are always blocked, and no timer is pending.
func relay() {
	first := make(chan int, 1)
	from := first
	for range 30000 {
		in, out := from, make(chan int)
		go func() {
			for baton := range in {
				out <- baton
			}
		}()
		from = out
	}
	for lap := range 20 {
		first <- lap
		<-from
	}
	fmt.Println("finished")
}

// jam has a long queue at one lock.
func jam() {
	accounts.Lock()
	for range 30000 {
		go func() { accounts.Lock() }()
	}
	accounts.Lock()
}
