package runtime

// The files named canopy_* are added to the runtime of a watched program. This
// one holds what the hooks call, on the program's own goroutines.
//
// Nothing here may keep a channel or a context alive for long, or a leak could
// not be proven. Only the runtime's own locks and atomics are used, because the
// race detector does not see them, and so they hide none of the program's races.

import (
	"internal/abi"
	"internal/runtime/atomic"
	"internal/runtime/sys"
	"unsafe"
)

const (
	canopySiteDepth = 7       // frames that are kept of the place where something is made
	canopyMaxStacks = 1 << 16 // beyond this a new stack is reported as unknown
	canopySamples   = 16      // ended contexts, or buffered channels, that a site keeps
)

var canopy struct {
	on      bool // set before any of the program's code runs
	hunting bool // the running leak check is the probe's, and not the program's

	stacks     [4096]atomic.Pointer[canopyStack]
	stackCount atomic.Uint32
	unknown    canopyStack

	// Most contexts end young. They wait in a ring, and only those that are
	// still live when they leave it cost a weak pointer and a place in old.
	contextCount atomic.Uint64
	young        [256]atomic.UnsafePointer
	oldLock      mutex
	old          []*canopyContext
	oldLimit     int
}

// A canopyStack is a call stack, stored once and never freed.
type canopyStack struct {
	next *canopyStack
	id   uint32
	sent bool
	pcs  []uintptr
	site atomic.Pointer[canopySite]
}

// A canopySite counts what has been made at one stack.
type canopySite struct {
	contexts, channels, ended, troubles atomic.Uint64
	endedBy                             [canopyByUser + 1]atomic.Uint64
	samples                             [canopySamples]atomic.UnsafePointer // *canopyContext, or a weak *hchan
	troubled                            [4]atomic.Pointer[canopyContext]    // the latest that ended with a deadline or a cause, or by canopy's user
}

// Who ended a context.
const (
	canopyLive = iota
	canopyByCode
	canopyByDeadline
	canopyByParent
	canopyByUser
)

// A canopyContext is the record of a context. It can outlive the context.
type canopyContext struct {
	id                       uint64
	parent                   *canopyContext
	made, cancelledAt        *canopyStack
	born, timeout, cancelled int64
	strong, weak             unsafe.Pointer // the context, while it is young and after that
	cancel                   func(unsafe.Pointer)
	cause                    string
	endedBy                  atomic.Uint32 // stored last, so it publishes the cancel's other fields
	listed                   uint32        // the last report that held it
	asked                    bool          // canopy's user cancels it
	bubbled                  bool          // a context in a synctest bubble depends on it
}

// canopyG is added to each goroutine.
type canopyG struct {
	started  *canopyStack
	born     int64
	horizon  uint64         // contexts with a higher id are younger than the goroutine
	context  *canopyContext // the one that it works for
	observed bool           // it has used that context; otherwise that is a guess
	latest   *canopyContext // the last one that it made
	// outer is the last one that it made a few calls from its start, as a server does for each request.
	outer     *canopyContext
	usesOuter bool
	parked    canopyParked
	stack     *canopyStack // valid while parked.known
	since     int64
}

// canopyParked is cleared each time that its goroutine parks, is preempted or switches to a coroutine.
type canopyParked struct{ known, leaked bool }

// canopyChan is added to each channel, which may be in memory that holds no pointers.
type canopyChan struct {
	made    uint32 // a stack's id
	context uint64 // its maker's
}

// canopyIntern returns the one copy of a stack. It adds none past limit.
func canopyIntern(pcs []uintptr, limit uint32) *canopyStack {
	var hash uint64
	for _, pc := range pcs {
		hash = (hash ^ uint64(pc)) * 0x9e3779b97f4a7c15
	}
	bucket := &canopy.stacks[hash>>52]
	for {
		head := bucket.Load()
	search:
		for s := head; s != nil; s = s.next {
			if len(s.pcs) != len(pcs) {
				continue
			}
			for i, pc := range pcs {
				if s.pcs[i] != pc {
					continue search
				}
			}
			return s
		}
		if canopy.stackCount.Load() >= limit {
			return &canopy.unknown
		}
		s := new(canopyStack)
		s.next, s.id, s.pcs = head, canopy.stackCount.Add(1), append(s.pcs, pcs...)
		if bucket.CompareAndSwap(head, s) {
			return s
		}
	}
}

// canopyHere returns the innermost frames of its caller.
//
//go:noinline
func canopyHere() *canopyStack {
	gp := getg()
	if !canopy.on || gp != gp.m.curg {
		return &canopy.unknown
	}
	var pcs [canopySiteDepth]uintptr
	if tracefpunwindoff() || gp.m.hasCgoOnStack() { // C code may keep no frame pointers
		return canopyIntern(pcs[:callers(1, pcs[:])], canopyMaxStacks)
	}
	// Skip the caller itself, which is a part of the probe or of the runtime.
	fp := *(*unsafe.Pointer)(unsafe.Pointer(getfp()))
	return canopyIntern(pcs[:fpTracebackPCs(fp, pcs[:])], canopyMaxStacks)
}

func (s *canopyStack) counts() *canopySite {
	if s.site.Load() == nil {
		s.site.CompareAndSwap(nil, new(canopySite))
	}
	return s.site.Load()
}

// current guesses which context a goroutine hands to what it starts or makes.
func (g *canopyG) current() *canopyContext {
	for c := g.latest; c != nil && c.id > g.horizon; c = c.parent {
		if c.endedBy.Load() == canopyLive {
			return c
		}
	}
	return g.context
}

func canopyStarted(child, parent *g, at *canopyStack) {
	if canopy.on {
		c := &child.canopy
		c.started, c.born, c.horizon, c.context = at, nanotime(), canopy.contextCount.Load(), parent.canopy.current()
	}
}

// canopyMadeChan keeps a few buffered channels of each site, so that their fill
// shows while nobody waits on them.
func canopyMadeChan(c *hchan, pc uintptr) {
	if !canopy.on {
		return
	}
	at := canopyIntern([]uintptr{pc}, canopyMaxStacks)
	c.canopy.made = at.id
	if ctx := getg().canopy.current(); ctx != nil {
		c.canopy.context = ctx.id
	}
	if c.dataqsiz == 0 || at.id == 0 {
		return
	}
	site := at.counts()
	slot := &site.samples[site.channels.Add(1)%canopySamples]
	if weak := slot.Load(); weak == nil || canopyCollected(weak) {
		slot.Store(internal_weak_runtime_registerWeakPointer(unsafe.Pointer(c)))
	}
}

func canopyCollected(weak unsafe.Pointer) bool { return (*atomic.Uintptr)(weak).Load() == 0 }

//go:linkname canopyMade context.canopyMade
func canopyMade(record *unsafe.Pointer, ctx unsafe.Pointer, timeout int64, cancel func(unsafe.Pointer)) {
	gp := getg()
	if !canopy.on || gp.bubble != nil {
		return
	}
	c := new(canopyContext)
	c.id, c.made, c.born = canopy.contextCount.Add(1), canopyHere(), nanotime()
	c.timeout, c.strong, c.cancel = timeout, ctx, cancel
	c.made.counts().contexts.Add(1)
	*record, gp.canopy.latest = unsafe.Pointer(c), c
	if pcs := c.made.pcs; len(pcs) > 0 && pcs[len(pcs)-1] == abi.FuncPCABI0(goexit)+sys.PCQuantum {
		gp.canopy.outer, gp.canopy.usesOuter = c, false
	}
	if raceenabled {
		racereleasemerge(unsafe.Pointer(c))
	}
	canopyReplaceYoung(&canopy.young[c.id%uint64(len(canopy.young))], c)
}

// canopyReplaceYoung puts next in a slot of the ring, and ages the context that was there.
func canopyReplaceYoung(slot *atomic.UnsafePointer, next *canopyContext) {
	was := slot.Load()
	for !slot.CompareAndSwap(was, unsafe.Pointer(next)) {
		was = slot.Load()
	}
	c := (*canopyContext)(was)
	if c == nil {
		return
	}
	ctx := c.strong
	if ctx == nil {
		return
	}
	c.weak, c.strong = internal_weak_runtime_registerWeakPointer(ctx), nil
	lock(&canopy.oldLock)
	canopy.old = append(canopy.old, c)
	if len(canopy.old) > canopy.oldLimit {
		canopyPrune()
	}
	unlock(&canopy.oldLock)
}

// canopyPrune forgets the old contexts that have ended or been collected. It needs oldLock.
func canopyPrune() {
	live := canopy.old[:0]
	for _, c := range canopy.old {
		if c.endedBy.Load() == canopyLive && !canopyCollected(c.weak) {
			live = append(live, c)
		}
	}
	clear(canopy.old[len(live):])
	canopy.old, canopy.oldLimit = live, 2*len(live)+len(canopy.young)
}

//go:linkname canopyAdopted context.canopyAdopted
func canopyAdopted(child, parent unsafe.Pointer) {
	if child != nil {
		(*canopyContext)(child).parent = (*canopyContext)(parent)
	} else if getg().bubble != nil {
		// To close a bubble's channel from outside would crash the program.
		for c := (*canopyContext)(parent); c != nil && !c.bubbled; c = c.parent {
			c.bubbled = true
		}
	}
}

// canopyUsed places a goroutine under the youngest context that it has used,
// of those that it can have been started with.
//
//go:linkname canopyUsed context.canopyUsed
func canopyUsed(record unsafe.Pointer) {
	c, g := (*canopyContext)(record), &getg().canopy
	if c != nil && c.id <= g.horizon && (!g.observed || c.id > g.context.id) {
		g.context, g.observed = c, true
	} else if c == g.outer {
		g.usesOuter = true
	}
}

//go:linkname canopyCancelled context.canopyCancelled
func canopyCancelled(record unsafe.Pointer, byDeadline bool, cause error) {
	c := (*canopyContext)(record)
	if c == nil {
		return
	}
	by := uint32(canopyByCode)
	switch {
	case c.parent != nil && c.parent.endedBy.Load() != canopyLive:
		by, cause = canopyByParent, nil
	case byDeadline:
		by = canopyByDeadline
	case c.asked:
		by = canopyByUser
	default:
		c.cancelledAt = canopyHere()
	}
	c.cancelled, c.strong = nanotime(), nil
	if cause != nil {
		c.cause = canopyCauseText(cause)
	}
	c.endedBy.Store(by)
	site := c.made.counts()
	site.endedBy[by].Add(1)
	if n := site.ended.Add(1); n <= canopySamples {
		site.samples[n-1].Store(record)
	} else if cause != nil || by == canopyByDeadline || by == canopyByUser {
		site.troubled[site.troubles.Add(1)%uint64(len(site.troubled))].Store(c)
	}
}

// canopyMayBeLock reports whether a type of under 16 bytes can be or hold a sync.Mutex.
// Such a value gets a block of its own: a live neighbour would hide a leak on it.
func canopyMayBeLock(typ *_type) bool {
	return typ != nil && typ.Align_ == 4 && typ.Size_ >= 8 && typ.Kind() == abi.Struct && canopy.on
}

// canopyLeaked notes a goroutine that can never wake, and reports whether it
// should stay an ordinary waiting one. It must, if the user may cancel its context.
func canopyLeaked(gp *g) bool {
	if gp.goid == 1 && gp.waitreason == waitReasonSelectNoCases {
		return false // a way to let the others run; Go 1.27 itself takes this mark back
	}
	gp.canopy.parked.leaked = true
	return canopy.hunting
}
