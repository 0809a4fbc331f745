//go:build linux || darwin

package watch_test

import (
	"os"
	"testing"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/engine/watch"
)

func TestLingeringFindsALateLeakAndKeepsTheStatus(t *testing.T) {
	b, err := sample()
	if err != nil {
		t.Fatal(err)
	}
	p, err := b.Start(watch.Options{Args: []string{"late"}, Linger: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	<-p.Done()
	s := p.Snapshot(engine.Query{Budget: 1})
	sender, sleeper := find(t, s, "sample/main/late:13"), find(t, s, "sample/main/nap")
	wantLine(t, sender.Go.At, "sends too late")
	if !sender.Go.Leaked || sender.Go.Unfinished || sleeper.Go.Leaked || !sleeper.Go.Unfinished {
		t.Errorf("the sender is %+v, and the sleeper %+v", sender.Go, sleeper.Go)
	}
	if s.Program.Exit.Status != 0 || s.Program.Leaked != 1 || !s.Program.Checked {
		t.Errorf("got %+v, with %+v", s.Program, s.Program.Exit)
	}
}

func TestACrashWhileLingeringKeepsTheStatusAndTheLeaks(t *testing.T) {
	b, err := sample()
	if err != nil {
		t.Fatal(err)
	}
	p, err := b.Start(watch.Options{Args: []string{"fatal"}, Linger: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	<-p.Done()
	s := p.Snapshot(engine.Query{})
	if got := s.Program; s.Outcome != engine.OutcomeDone || got.LateExit == nil || got.LateExit.Status != 2 || got.Leaked != 3 || !got.Checked {
		t.Errorf("%s, with %+v", s.Outcome, got)
	}
}

func TestALeakOnABareMutexIsProven(t *testing.T) {
	if s, _ := start(t, 0, "mutex").end(); s.Program.Leaked != 8 || s.Program.Unfinished != 0 {
		t.Errorf("got %+v", s.Program)
	}
}

func TestMainMayParkForever(t *testing.T) {
	s := start(t, 0, "parked").await(func(s *engine.Snapshot) bool { return s.Program.Leaked > 0 })
	main, stray := find(t, s, "sample/main"), find(t, s, "sample/main/stray")
	if s.Program.Leaked != 1 || main.Wait.Kind != engine.WaitNothing || !stray.Go.Leaked || stray.Wait.On != "sample/chan string" {
		t.Errorf("%d leaked; main waits %+v, and stray %+v", s.Program.Leaked, main.Wait, stray.Wait)
	}
}

func TestGoexitInMainIsADeadlockOfItsOwnKind(t *testing.T) {
	if s, _ := start(t, 0, "goexit").end(); s.Outcome != engine.OutcomeDeadlock || !s.Program.Goexit || s.Program.Exit.Status != 2 {
		t.Errorf("%s, with %+v", s.Outcome, s.Program)
	}
}

func TestAReportInSeveralPausesJudgesDeadlocksRightly(t *testing.T) {
	if os.Getenv("CANOPY_TEST_RACE") != "" {
		t.Skip("the race detector is too slow for so many goroutines")
	}
	if s, output := start(t, 0, "relay").end(); output != "finished\n" {
		t.Errorf("the relay gave %s and %q", s.Outcome, output)
	}
	if s, _ := start(t, 0, "jam").end(); s.Outcome != engine.OutcomeDeadlock || observe.Diagnose(s)[0].Count != 30001 {
		t.Errorf("the jam gave %s, with %+v", s.Outcome, observe.Diagnose(s))
	}
}
