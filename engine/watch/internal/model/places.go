package model

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"canopy/engine"
	"canopy/engine/watch/internal/names"
	"canopy/engine/watch/internal/probe"
)

// A place is what a stack means to a reader.
type place struct {
	at       engine.Location // the user's innermost line, or else the library's
	own      bool            // some of the user's code is in the stack
	ofTest   bool            // package testing does it, as it makes each test's context
	function string          // that holds at
	callee   names.Function  // what that line calls
	helpers  int             // how many calls of other libraries lie between that line and Go's own
	frames   []engine.Frame  // without the probe's

	// These need the source, and are filled in when they are first asked for.
	entry, made string
	waits       *waitNames
	tidy        *bool
}

type waitNames struct {
	arms    []string
	lock    string
	forever bool // the wait is meant never to end
}

// places reads each stack once.
type places struct {
	ownDirs []string
	source  names.Source
	known   map[*probe.Stack]*place
}

func (ps *places) isOwn(f engine.Frame) bool {
	return slices.ContainsFunc(ps.ownDirs, func(dir string) bool {
		rest, below := strings.CutPrefix(f.File, dir+"/")
		return below && !strings.HasPrefix(rest, "vendor/") && !strings.Contains(rest, "@v")
	})
}

func isProbe(f engine.Frame) bool {
	return strings.HasPrefix(f.Function, "runtime.canopy") || strings.HasPrefix(f.Function, "context.") && strings.Contains(f.Function, ".canopy")
}

func isPlumbing(f engine.Frame) bool {
	function := names.Split(f.Function)
	exits := f.Function == "os.Exit" || f.Function == "os.runtime_beforeExit"
	return exits || function.Runtime() || function.Path == "context" || filepath.Base(f.File) == "_testmain.go"
}

func (ps *places) of(stack *probe.Stack) *place {
	if p := ps.known[stack]; p != nil {
		return p
	}
	frames := stack.Frames
	for i, f := range slices.Backward(frames) {
		if isProbe(f) {
			frames = frames[i+1:]
			break
		}
	}
	frames = slices.DeleteFunc(slices.Clone(frames), func(f engine.Frame) bool { return f.Function == "runtime.goexit" || f.Line < 1 })
	p := &place{frames: frames}
	ps.known[stack] = p
	i := slices.IndexFunc(frames, ps.isOwn)
	p.own = i >= 0
	innermost := slices.IndexFunc(frames, func(f engine.Frame) bool { return !isPlumbing(f) })
	p.ofTest = innermost >= 0 && strings.HasPrefix(frames[innermost].Function, "testing.")
	if !p.own {
		i = innermost
	}
	if i < 0 {
		return p
	}
	p.at, p.function = frames[i].Location, ps.function(frames[i])
	if i > 0 {
		p.callee = names.Split(frames[i-1].Function)
	}
	for _, f := range frames[:i] {
		if !isPlumbing(f) {
			p.helpers++
		}
	}
	return p
}

func (ps *places) function(f engine.Frame) string {
	function := names.Split(f.Function)
	if !ps.isOwn(f) {
		return function.Qualified()
	}
	return cmp.Or(ps.source.Enclosing(f.Location), function.Name)
}

// goroutineName falls back on the line that started a goroutine, whose stack may not have been seen.
func (ps *places) goroutineName(here, start *place) string {
	if len(here.frames) == 0 && start.function != "" {
		return start.function + ":" + strconv.Itoa(start.at.Line)
	}
	return ps.entry(here)
}

// entry names a goroutine by the user's outermost function in its stack, or else by its first.
func (ps *places) entry(p *place) string {
	if p.entry != "" {
		return p.entry
	}
	p.entry = "goroutine"
	for _, f := range slices.Backward(ps.fromHandler(p.frames)) {
		if p.own && !ps.isOwn(f) || !p.own && names.Split(f.Function).Runtime() {
			continue
		}
		p.entry = ps.function(f)
		if p.own && names.Split(f.Function).Closure {
			c := ps.source.Closure(f.Location)
			p.entry = cmp.Or(c.Variable, c.Calls, p.entry+":"+strconv.Itoa(c.Line))
			if c.Thin && c.Variable == "" {
				continue // what it wraps has the better name
			}
		}
		break
	}
	return p.entry
}

// fromHandler leaves out the middleware around the user's innermost HTTP handler.
func (ps *places) fromHandler(frames []engine.Frame) []engine.Frame {
	for i := 1; i < len(frames); i++ {
		if frames[i].Function == "net/http.HandlerFunc.ServeHTTP" && ps.isOwn(frames[i-1]) {
			return frames[:i]
		}
	}
	return frames
}

func (ps *places) contextName(p *place) string {
	if p.made == "" && p.ofTest {
		p.made = "t.Context"
	}
	if p.made == "" && p.own {
		p.made = ps.source.Context(p.at)
	}
	p.made = cmp.Or(p.made, p.function, "context")
	return p.made
}

func (ps *places) channelName(p *place) string {
	if p.made == "" {
		p.made = cmp.Or(ps.source.Channel(p.at), "chan")
	}
	return p.made
}

// tidiesUp reports whether a cancel at p only frees a context whose work is over,
// as a deferred one does, or that of an errgroup's Wait.
func (ps *places) tidiesUp(p *place) bool {
	if p.tidy == nil {
		p.tidy = new(strings.HasSuffix(p.callee.Name, ".Wait") || ps.source.Returns(p.at))
	}
	return *p.tidy
}

// call names what made a context, such as "WithTimeout" or "errgroup.WithContext".
func (p *place) call() string {
	if p.callee.Path == "context" || p.callee.Path == "" {
		return p.callee.Name
	}
	return p.callee.Qualified()
}

func (ps *places) waitNames(p *place) *waitNames {
	if p.waits != nil {
		return p.waits
	}
	p.waits = &waitNames{lock: ps.source.Lock(p.at)}
	if i := slices.IndexFunc(p.frames, func(f engine.Frame) bool { return !names.Split(f.Function).Runtime() }); i >= 0 {
		at := p.frames[i].Location
		p.waits.arms, p.waits.lock = ps.source.Arms(at), cmp.Or(p.waits.lock, ps.source.Lock(at))
		p.waits.forever = ps.source.ParksForever(at)
	}
	return p.waits
}
