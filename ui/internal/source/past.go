package source

import (
	"errors"
	"slices"
	"time"

	"canopy/engine"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/play"
)

// A Past says that a State is an earlier moment of a live run, and what else is kept.
type Past struct {
	From, Until time.Duration // the oldest moment, and the present
	Recorded    bool          // it is a frame of a Recording, which has no present
}

// ErrPast refuses a command while a live source shows its past.
var ErrPast = engine.Refusef("the past cannot be changed")

// A recorder keeps the recent past of a live source, and adds LookBack to it.
// It goes on recording while it shows the past.
type recorder struct {
	Source
	past    moments
	present Reply      // the latest, with the last snapshot that came
	asked   chan Reply // set while a fetch is under way
	shown   *view      // nil at the present. It stays, even once it is too old to keep
}

func withPast(live Source) Source { return &recorder{Source: live} }

func (r *recorder) Can() Ability { return r.Source.Can() | LookBack }

// answerTime is how long a fetch waits for the run, if it can do without. So the past
// of a program that is stopped in a debugger is as quick as any.
const answerTime = 20 * time.Millisecond

func (r *recorder) Fetch(request Request) Reply {
	var notice string
	var recording *Recording
	live := Request{Query: unfolded(request.Query)}
	for _, c := range request.Commands {
		switch c := c.(type) {
		case GoTo:
			r.show(max(0, r.past.after(time.Duration(c))-1))
		case Move:
			if c == Save && len(r.past.list) > 0 {
				recording = &Recording{slices.Clone(r.past.list), r.present.State}
			} else {
				notice = r.move(c)
			}
		case Act:
			if r.shown != nil {
				r.present.Refusal = ErrPast
				continue
			}
			live.Commands = append(live.Commands, c)
		default:
			live.Commands, r.shown = append(live.Commands, c), nil
		}
	}
	r.follow(live)

	reply := r.present
	r.present.Refusal = nil
	switch {
	case reply.Snapshot == nil:
	case r.shown != nil:
		reply.State = r.shown.state(reply.State, request.Query)
		reply.Past = &Past{From: min(r.past.list[0].at, reply.Now), Until: r.present.Now}
	case request.Query.Filter != "" && reply.Trouble == nil: // only the run itself can search all of its tree
		reply.Snapshot = r.search(request.Query)
	default:
		reply.Snapshot = relist(reply.Snapshot, request.Query)
	}
	reply.NoPast = !reply.Moving && len(r.past.list) < 2
	reply.Notice, reply.Recording = notice, recording
	return reply
}

// follow gives the run its commands, and takes its next state.
func (r *recorder) follow(request Request) {
	needed := len(request.Commands) > 0 || r.shown == nil && r.present.Trouble == nil
	if needed && r.asked != nil {
		r.take(<-r.asked)
	}
	if needed {
		r.take(r.Source.Fetch(request))
		return
	}
	if r.asked == nil {
		asked := make(chan Reply, 1)
		go func() { asked <- r.Source.Fetch(request) }()
		r.asked = asked
	}
	select {
	case reply := <-r.asked:
		r.take(reply)
	case <-time.After(answerTime):
	}
}

func (r *recorder) take(reply Reply) {
	reply.Refusal = errors.Join(r.present.Refusal, reply.Refusal)
	if reply.Trouble == nil {
		r.past.add(reply.State)
	} else {
		reply.State = r.present.State
	}
	r.present, r.asked = reply, nil
}

func (r *recorder) search(q engine.Query) *engine.Snapshot {
	if r.asked == nil {
		if found := r.Source.Fetch(Request{Query: q}); found.Trouble == nil {
			return found.Snapshot
		}
	}
	return relist(r.present.Snapshot, q)
}

// move returns what to tell the user, if anything.
func (r *recorder) move(m Move) (notice string) {
	var from time.Duration
	if r.shown != nil {
		from = r.shown.Snapshot.Now
	} else if r.present.Snapshot != nil {
		from = r.present.Now
	}
	switch m {
	case Resume:
		r.shown = nil
	case StepBack:
		if !r.show(r.past.find(from, -1, aChange)) {
			return messages.Say("This is the oldest moment that is kept.")
		}
	case StepOn:
		if next := r.past.find(from, 1, aChange); next < len(r.past.list)-1 && r.show(next) {
			return ""
		}
		r.shown = nil
		return messages.Say("This is the latest moment.")
	case JumpBack:
		if !r.show(r.past.find(from, -1, aStop)) {
			return messages.Say("No earlier failure or cancellation is kept.")
		}
	case JumpOn:
		if !r.show(r.past.find(from, 1, aStop)) {
			return messages.Say("No failure or cancellation has happened since.")
		}
	default:
		r.present.Refusal = errors.ErrUnsupported
	}
	return ""
}

// show goes to a moment, and reports whether there is one.
func (r *recorder) show(i int) bool {
	if i < 0 || i >= len(r.past.list) {
		return false
	}
	r.shown = new(r.past.list[i].open())
	return true
}

// state puts the view in the place of all that the present says about the run.
func (v *view) state(present State, q engine.Query) State {
	s := present
	s.Status = play.Status{Snapshot: relist(v.Snapshot, q), Overview: v.Snapshot}
	s.Diagnoses, s.Summary, s.Output, s.Change.Nodes = v.Diagnoses, v.Summary, v.Output, v.Changed
	return s
}
