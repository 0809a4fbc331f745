package probe

import (
	"encoding/binary"
	"errors"
	"io"
	"time"

	"canopy/engine"
)

// A Request is something that the probe can be asked.
type Request uint64

// The requests.
const (
	AskReport Request = iota + 1
	AskLeaks          // look for leaks, then report
	AskCancel         // cancel the context whose ID is the argument; there is no answer
)

// Ask writes one request.
func Ask(w io.Writer, request Request, argument uint64) error {
	return binary.Write(w, binary.NativeEndian, [2]uint64{uint64(request), argument})
}

// A Report is the program at one instant, or at a few close ones if it is large. Times count from its start.
type Report struct {
	Now      time.Duration
	Pause    time.Duration // for which the program was stopped, in all
	Longest  time.Duration // of those stops
	Work     time.Duration // that the probe needed in all, but for LeakWork
	LeakWork time.Duration // 0 unless this answers AskLeaks
	MayWake  bool          // a timer could wake a goroutine, or one has run since it was copied

	Status *int // that the program means to exit with. If it is set, no other field is

	Exiting  uint64 // the goroutine that is ending the program, if one is
	Last     bool   // it follows a look for leaks at the exit
	Lingers  bool   // the exit is put off, and there will be another such look
	Panicked bool
	Panic    string

	Contexts   []Context
	Goroutines []Goroutine
	Channels   []Channel // some buffered ones; others are only in Goroutine.Arms
	Sites      []Site
}

// A Stack is a list of calls, innermost first. Equal stacks are one pointer, and an unknown one is empty.
type Stack struct{ Frames []engine.Frame }

// An Ender is who ended a context.
type Ender uint8

// The enders.
const (
	Nobody Ender = iota
	ByCode
	ByDeadline
	ByParent
	ByUser
)

// A Context is one that can be cancelled.
type Context struct {
	ID, Parent           uint64
	Made, CancelledAt    *Stack
	Born, Timeout, Ended time.Duration
	By                   Ender
	Bubbled              bool // a synctest bubble depends on it, so the probe will not cancel it
	Cause                string
}

// A Goroutine is one of the program's own.
type Goroutine struct {
	ID, Spawner, Context      uint64
	Started, Stack            *Stack
	Born, Since, SleepsUntil  time.Duration
	Reason                    string // why it is parked, in the runtime's words; "" if it is not
	Observed, Leaked, Syscall bool
	Bubbled                   bool // it is in a synctest bubble
	Arms                      []Channel

	Outer     uint64 // the last context that it made a few calls from its start
	UsesOuter bool
}

// A Channel has an Address that tells it from the others of the same report only.
type Channel struct {
	Address, Context    uint64
	Made                *Stack
	Length, Capacity    int
	Closed, SendersWait bool
}

// A Site counts the contexts that one stack has made.
type Site struct {
	Stack   *Stack
	Made    int
	EndedBy [ByUser + 1]int
}

// Samples is how many of its ended contexts a site keeps in every report: the first ones.
// It also keeps the latest few that ended with a deadline or a cause, or by the user.
const Samples = 16

const (
	tagRun = iota + 1
	tagReason
	tagStack
	tagSite
	tagContext
	tagGoroutine
	tagChannel
	tagArm
	tagExit
)

const maxWords = 1 << 28

// ErrGarbled means that something other than the probe has written to its pipe.
var ErrGarbled = errors.New("the probe's report is damaged; the program may have written to file descriptor 4")

// A Reader reads the reports of one program.
type Reader struct {
	from    io.Reader
	stacks  map[uint64]*Stack
	reasons [256]string
	buffer  []byte
	rest    []byte
	garbled bool
	last    int // how many goroutines the last report had
}

// NewReader returns a reader of the probe's pipe.
func NewReader(from io.Reader) *Reader { return &Reader{from: from, stacks: map[uint64]*Stack{}} }

// Read waits for the next report.
func (r *Reader) Read() (*Report, error) {
	var size uint64
	if err := binary.Read(r.from, binary.NativeEndian, &size); err != nil {
		return nil, err
	}
	if size > maxWords {
		return nil, ErrGarbled
	}
	if uint64(cap(r.buffer)) < 8*size {
		r.buffer = make([]byte, 10*size)
	}
	r.rest = r.buffer[:8*size]
	if _, err := io.ReadFull(r.from, r.rest); err != nil {
		return nil, err
	}
	report := &Report{Goroutines: make([]Goroutine, 0, r.last+r.last/8)}
	var reasons []uint8 // their texts come later in the first report
	for len(r.rest) > 0 && !r.garbled {
		reasons = r.record(report, reasons)
	}
	if r.garbled {
		return nil, ErrGarbled
	}
	for i, reason := range reasons {
		report.Goroutines[i].Reason = r.reasons[reason]
	}
	r.last = len(reasons)
	return report, nil
}

// record reads the fields in the order in which the probe writes them.
func (r *Reader) record(to *Report, reasons []uint8) []uint8 {
	switch tag := r.word(); {
	case tag == tagRun:
		to.Now, to.Pause, to.Longest, to.Work, to.LeakWork = r.time(), r.time(), r.time(), r.time(), r.time()
		to.MayWake, to.Exiting, to.Last, to.Lingers = r.flag(), r.word(), r.flag(), r.flag()
		to.Panicked, to.Panic = r.flag(), r.text()
	case tag == tagExit:
		to.Status = new(r.count())
	case tag == tagReason:
		reason := uint8(r.word())
		r.reasons[reason] = r.text()
	case tag == tagStack:
		for s := r.stack(); r.flag(); {
			var f engine.Frame
			f.Line, f.Function, f.File = r.count(), r.text(), r.text()
			s.Frames = append(s.Frames, f)
		}
	case tag == tagSite:
		to.Sites = append(to.Sites, Site{r.stack(), r.count(), [...]int{0, r.count(), r.count(), r.count(), r.count()}})
	case tag == tagContext:
		to.Contexts = append(to.Contexts, Context{
			ID: r.word(), Parent: r.word(), Made: r.stack(), Born: r.time(), Timeout: r.time(),
			By: Ender(r.word()), CancelledAt: r.stack(), Ended: r.time(), Bubbled: r.flag(), Cause: r.text(),
		})
	case tag == tagGoroutine:
		g := Goroutine{
			ID: r.word(), Spawner: r.word(), Context: r.word(), Outer: r.word(), Started: r.stack(), Stack: r.stack(),
			Born: r.time(), Since: r.time(), SleepsUntil: r.time(),
		}
		reason, flags := r.word(), r.word()
		g.Observed, g.Leaked, g.Syscall, g.Bubbled = flags&1 != 0, flags&2 != 0, flags&4 != 0, flags&8 != 0
		g.UsesOuter = flags&16 != 0
		to.Goroutines = append(to.Goroutines, g)
		return append(reasons, uint8(reason))
	case tag == tagChannel:
		to.Channels = append(to.Channels, r.channel())
	case tag == tagArm && len(to.Goroutines) > 0:
		g := &to.Goroutines[len(to.Goroutines)-1]
		g.Arms = append(g.Arms, r.channel())
	default:
		r.garbled = true
	}
	return reasons
}

func (r *Reader) channel() Channel {
	c := Channel{Address: r.word(), Made: r.stack(), Context: r.word(), Length: r.count(), Capacity: r.count()}
	flags := r.word()
	c.Closed, c.SendersWait = flags&1 != 0, flags&2 != 0
	return c
}

func (r *Reader) word() uint64 {
	if len(r.rest) < 8 {
		r.garbled = true
		return 0
	}
	word := binary.NativeEndian.Uint64(r.rest)
	r.rest = r.rest[8:]
	return word
}

func (r *Reader) count() int          { return int(r.word()) }
func (r *Reader) flag() bool          { return r.word() != 0 }
func (r *Reader) time() time.Duration { return time.Duration(r.word()) }

func (r *Reader) text() string {
	length := r.word()
	if length > uint64(len(r.rest)) {
		r.garbled = true
		return ""
	}
	text := string(r.rest[:length])
	r.rest = r.rest[(length+7)&^7:]
	return text
}

// stack returns a stack whose frames may come later in the same report.
func (r *Reader) stack() *Stack {
	id := r.word()
	s := r.stacks[id]
	if s == nil {
		s = &Stack{}
		r.stacks[id] = s
	}
	return s
}
