package watch

import (
	"errors"
	"os"
	"time"

	"canopy/engine"
	"canopy/engine/watch/internal/model"
	"canopy/engine/watch/internal/probe"
)

// A large program is sampled less often: each wait is a multiple of what the last sample cost.
const (
	firstSample = 10 * time.Millisecond
	period      = 100 * time.Millisecond
	perPause    = 70 // keeps the program stopped for under 2% of the time
	perWork     = 6  // keeps the probe and canopy together under a third of a core

	leakPeriod  = time.Second // a look for leaks is a whole garbage collection
	perLeakWork = 100

	// patience is how long after Until a program may take to give its last report.
	patience = 10 * time.Second
)

// A sampler decides when to ask for the next report, and which.
type sampler struct {
	*Program
	until     time.Duration
	next      *time.Timer
	now       time.Duration // of the last report
	nextLeaks time.Duration
	asleep    bool // the last report looked like a deadlock
	exiting   bool // the program is about to exit
	status    *int // that it has chosen, for as long as the probe puts its exit off
	stopped   bool // it has been killed at until
}

// watch runs until the program has ended and its last report has been read.
func (p *Program) watch(pipe *os.File, until time.Duration) {
	defer close(p.done)
	defer pipe.Close()
	defer p.requests.Close()
	reports, ended := make(chan *probe.Report), make(chan time.Duration, 1)
	go p.read(pipe, reports)
	go func() {
		_ = p.cmd.Wait()
		ended <- time.Since(p.started)
		p.mu.Lock()
		p.reaped = true
		p.mu.Unlock()
		p.group.close()
		// A child that has left the group may hold the pipe open.
		_ = pipe.SetReadDeadline(time.Now().Add(3 * time.Second))
	}()
	if until > 0 {
		defer time.AfterFunc(until+patience, p.Kill).Stop()
	}
	s := sampler{Program: p, until: until, next: time.NewTimer(firstSample), nextLeaks: leakPeriod}
	s.run(reports)
	at := <-ended
	p.mu.Lock()
	defer p.mu.Unlock()
	if s.exiting {
		at = s.now
	}
	if s.stopped {
		return
	}
	exit := exitOf(p.cmd.ProcessState)
	if s.status != nil && *s.status != exit.Status && !p.interrupted {
		p.model.CrashedLate(exit)
		exit = engine.Exit{Status: *s.status}
	}
	p.model.End(exit, at, p.interrupted)
}

func (p *Program) read(pipe *os.File, reports chan<- *probe.Report) {
	defer close(reports)
	for reader := probe.NewReader(pipe); ; {
		report, err := reader.Read()
		if errors.Is(err, probe.ErrGarbled) {
			p.mu.Lock()
			p.trouble = err
			p.mu.Unlock()
		}
		if err != nil {
			return
		}
		reports <- report
	}
}

// run ignores the errors of its requests: they mean that the reports are about to end.
func (s *sampler) run(reports <-chan *probe.Report) {
	for {
		select {
		case <-s.next.C:
			request := probe.AskReport
			if s.now >= s.nextLeaks || s.asleep || s.until > 0 && time.Since(s.started) >= s.until {
				request = probe.AskLeaks
			}
			_ = probe.Ask(s.requests, request, 0)
		case contexts := <-s.cancels:
			go func() { // a long list must not keep the reports from being read
				for _, id := range contexts {
					_ = probe.Ask(s.requests, probe.AskCancel, id)
				}
			}()
		case report, open := <-reports:
			if !open {
				return
			}
			if report.Status != nil {
				s.status = report.Status
			} else if !s.stopped {
				s.take(report)
			}
		}
	}
}

func (s *sampler) take(r *probe.Report) {
	asleep := model.Asleep(r) && !s.usesC()
	if r.Last && !r.Lingers {
		s.status = nil // from here on the exit is Go's own, which the race detector may change
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	began, wasAsleep := time.Now(), s.asleep
	s.model.Update(r)
	s.cost = Cost{s.cost.Reports + 1, s.cost.Paused + r.Pause, max(s.cost.LongestPause, r.Longest)}
	s.now, s.asleep, s.exiting = r.Now, asleep, r.Exiting != 0
	if r.LeakWork > 0 {
		s.nextLeaks = r.Now + max(leakPeriod, perLeakWork*r.LeakWork)
	}
	switch {
	case r.Exiting != 0:
	case s.asleep && wasAsleep:
		s.model.Deadlock()
		_ = s.cmd.Process.Kill()
	case s.until > 0 && r.Now >= s.until && r.LeakWork > 0:
		s.stopped = true
		_ = s.cmd.Process.Kill()
	default:
		wait := max(period, perPause*r.Pause, perWork*(r.Work+time.Since(began)))
		if s.until > 0 {
			wait = min(wait, max(s.until-r.Now, time.Millisecond))
		}
		s.next.Reset(wait)
	}
}
