package dashboard

import (
	"errors"
	"time"

	"canopy/engine"
	"canopy/engine/attach"
	"canopy/engine/observe"
	"canopy/ui/internal/play"
	"canopy/ui/internal/source"
)

// slice is the most that one fetch works for, so that keys are answered meanwhile.
const slice = 20 * time.Millisecond

// A job acts on the run, off the UI's goroutine, and may return a refusal.
type job func() error

// An update is what a fetch brings back.
type update struct {
	play.Frame // for a live tree, only its snapshots
	diagnoses  []observe.Diagnosis
	summary    []string
	refusal    error // of a job
	trouble    error // of the feed
}

// fetch returns a function that carries out the queued jobs, moves a simulation
// on, and takes a snapshot. Of the model it touches only the driving lock.
// One runs at a time.
func (m *model) fetch() func() update {
	jobs, query, now := m.jobs, m.query(), m.now()
	var wall time.Duration
	if m.playing() && !m.fetched.IsZero() {
		wall = min(now.Sub(m.fetched), 250*time.Millisecond) // not the hours of a Ctrl-Z
	}
	m.acting, m.jobs, m.wanted, m.busy, m.fetched = len(jobs) > 0, nil, false, true, now
	player, live, driving := m.player, m.live, &m.driving
	return func() (u update) {
		driving.Lock()
		defer driving.Unlock()
		if player != nil {
			player.Query = query
		}
		for _, do := range jobs {
			u.refusal = errors.Join(u.refusal, do())
		}
		if player != nil {
			if len(jobs) > 0 {
				wall = 0 // a command's first frame shows the command alone
			}
			began := time.Now()
			player.Advance(wall, func() bool { return time.Since(began) > slice })
			u.Frame = player.Frame()
		} else {
			u.watch(live, query)
		}
		if u.Overview != nil {
			u.diagnoses = observe.Diagnose(u.Overview)
		}
		return u
	}
}

func (u *update) watch(live *source.Live, query engine.Query) {
	if live.Summary != nil {
		u.summary = live.Summary()
	}
	if u.Snapshot, u.trouble = live.Feed.Snapshot(query); u.trouble != nil {
		u.Snapshot = nil
		return
	}
	u.Overview = u.Snapshot
	if len(query.Show) > 0 || query.Filter != "" {
		if whole, err := live.Feed.Snapshot(engine.Query{Budget: query.Budget, Recent: 1}); err == nil {
			u.Overview = whole
		}
	}
}

// gone reports whether the feed will give no more.
func gone(trouble error) bool { return trouble != nil && !errors.Is(trouble, attach.ErrNoAnswer) }

// withPlayer queues something for a simulation.
func (m *model) withPlayer(do func(*play.Player)) {
	player := m.player
	m.queue(func() error { do(player); return nil })
}

func (m *model) queue(j job) {
	m.jobs = append(m.jobs, j)
	m.refetch()
}

// awaitRows asks for a new frame, and makes later keys wait for its rows. Keys
// wait for jobs, so it queues an empty one.
func (m *model) awaitRows() { m.queue(func() error { return nil }) }

// refetch asks for a new frame at once. A frozen display cannot show one.
func (m *model) refetch() { m.wanted, m.frozen = true, false }

// close ends a simulation. One that is stuck in a step is left behind, so that
// it cannot stop the user quitting.
func (m *model) close() {
	m.closeDialog()
	if m.player == nil {
		return
	}
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		m.driving.Lock()
		defer m.driving.Unlock()
		m.player.Close()
	}()
	select {
	case <-closed:
	case <-time.After(500 * time.Millisecond):
	}
}

// accept takes in what a fetch has brought.
func (m *model) accept(u update) {
	m.busy, m.acting, m.stalled, m.trouble = false, false, "", u.trouble
	if u.Snapshot != nil && !m.frozen {
		m.wanted = m.wanted || u.Seeking
		if m.seeking = nil; u.Seeking && m.frame.Snapshot != nil && m.frame.Lesson == u.Lesson && !m.frame.Seeking {
			m.seeking = u.Snapshot
		} else {
			previous := m.frame
			m.frame, m.diagnoses = u.Frame, u.diagnoses
			if m.player != nil {
				m.followLesson(previous)
			}
			m.checkFolds()
			m.tree.update(m.frame.Snapshot, m.frame.Run != previous.Run, len(m.jobs) == 0, m.filter.Value())
		}
		m.hear(u.News)
	}
	if len(u.summary) > 0 && !m.summed {
		m.summed, m.card = true, summaryCard(u.summary)
	}
	if u.refusal != nil {
		m.refuse(u.refusal.Error())
	}
}
