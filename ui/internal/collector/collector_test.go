package collector

import (
	"runtime"
	"runtime/metrics"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func collectorIsOff() bool {
	sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64()) < 0
}

func startCrowd() (end func()) {
	var crowd sync.WaitGroup
	leave := make(chan struct{})
	for range Crowd {
		crowd.Go(func() { <-leave })
	}
	return func() {
		close(leave)
		crowd.Wait()
		synctest.Wait()
	}
}

func TestTheCollectorRestsOnlyWhileACrowdStarts(t *testing.T) { synctest.Test(t, testResting) }

func testResting(t *testing.T) {
	expect := func(off bool, when string) {
		t.Helper()
		Follow()
		if collectorIsOff() != off {
			t.Errorf("%s: the collector is off: %t, want %t", when, !off, off)
		}
	}
	end := startCrowd()
	expect(false, "in a library")
	Allow()
	t.Cleanup(func() { state.allowed = false })
	expect(true, "with a crowd")
	end()
	expect(false, "after the crowd")

	end = startCrowd()
	expect(true, "with another crowd")
	runtime.KeepAlive(make([]byte, slack+2*allowance*Crowd))
	expect(false, "past the allowance")
	expect(false, "while that crowd stays")
	end()
	expect(false, "between crowds")

	end = startCrowd()
	expect(true, "with a third crowd")
	<-time.After(2 * patience) // on the bubble's clock
	if collectorIsOff() {
		t.Error("the collector stays off in a paused run")
	}
	end()
	expect(false, "at the end")
}
