package scenarios_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

//canopy:show broken
func (m *looseMailer) Open(app context.Context) {
	ctx, cancel := context.WithCancel(app)
	m.cancel = cancel
	go func() {
		go m.showProgress(app) // added a year later
		m.sendMail(ctx)
	}()
}

//canopy:show broken
func (m *looseMailer) Close() {
	m.cancel()
}

// All work starts here, showProgress too.
//
//canopy:show fixed
func (m *ownedMailer) Go(f func(context.Context)) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.ctx.Err() != nil {
		return false // closed: no new work
	}
	m.wg.Go(func() { f(m.ctx) })
	return true
}

//canopy:show fixed
func (m *ownedMailer) Close() {
	m.mu.Lock()
	m.cancel() // cancels m.ctx
	m.mu.Unlock()
	m.wg.Wait()
}

func (m *ownedMailer) Open(app context.Context) {
	m.ctx, m.cancel = context.WithCancel(app)
	m.Go(func(ctx context.Context) {
		m.Go(m.showProgress)
		m.sendMail(ctx)
	})
}

type looseMailer struct {
	mailJobs
	cancel context.CancelFunc
}

type ownedMailer struct {
	mailJobs
	ctx    context.Context
	cancel context.CancelFunc
	mu     sync.Mutex // keeps Go from adding to wg once Close waits
	wg     sync.WaitGroup
}

// mailJobs run until their ctx ends, and say whether they do.
type mailJobs struct{ sending, ticking atomic.Bool }

func (j *mailJobs) sendMail(ctx context.Context)     { flagUntilDone(ctx, &j.sending) }
func (j *mailJobs) showProgress(ctx context.Context) { flagUntilDone(ctx, &j.ticking) }

func flagUntilDone(ctx context.Context, running *atomic.Bool) {
	running.Store(true)
	defer running.Store(false)
	<-ctx.Done()
}

func TestPlainTickerWithTheAppsCtxOutlivesClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m looseMailer
		m.Open(t.Context())
		synctest.Wait()
		m.Close()
		synctest.Wait()
		wantEqual(t, "sending", m.sending.Load(), false)
		wantEqual(t, "ticking", m.ticking.Load(), true)
	})
}

func TestPlainTickerWithTheSendersCtxStopsOnlyAtItsCancel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var jobs mailJobs
		ctx, cancel := context.WithCancel(t.Context())
		sender := func() { go jobs.showProgress(ctx) }
		sender()
		synctest.Wait()
		wantEqual(t, "ticking after sender has returned", jobs.ticking.Load(), true)
		cancel()
		synctest.Wait()
		wantEqual(t, "ticking after the cancel", jobs.ticking.Load(), false)
	})
}

func TestPlainOwnerStopsEverythingAndRefusesMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m ownedMailer
		m.Open(t.Context())
		synctest.Wait()
		wantEqual(t, "both run", m.sending.Load() && m.ticking.Load(), true)
		m.Close()
		wantEqual(t, "one runs after Close", m.sending.Load() || m.ticking.Load(), false)
		wantEqual(t, "new work is accepted", m.Go(func(context.Context) { t.Error("it ran") }), false)
	})
}
