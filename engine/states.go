package engine

// A Kind is what sort of thing a node is.
type Kind uint8

// The kinds of node.
const (
	KindCoroutine Kind = iota
	KindScope
	KindGroup
	KindChannel
	kindCell // behind a future; never listed
)

var kindNames = []string{"coroutine", "scope", "group", "channel", "future"}

func (k Kind) String() string { return nameOf(kindNames, k) }

// A State is what a node is doing. A scope is Running until it is cancelled or ends.
type State uint8

// The states.
const (
	Running    State = iota
	Working          // waits for a request that it has made
	Blocked          // waits for other coroutines
	Sleeping         // waits for some time to pass
	Restarting       // has failed, and will run again
	Cancelling       // has been asked to stop
	Done
	Cancelled
	Failed
)

var stateNames = []string{"running", "working", "blocked", "sleeping", "restarting", "cancelling", "done", "cancelled", "failed"}

func (s State) String() string { return nameOf(stateNames, s) }

// Ended reports whether the state is final.
func (s State) Ended() bool { return s >= Done }

// A Tally counts coroutines, indexed by [State].
type Tally [Failed + 1]int

// A Count sums up the coroutines below a node, dropped ones included.
type Count struct{ Alive, Done, Cancelled, Failed int }

// A WaitKind is the sort of call that a coroutine waits in.
type WaitKind uint8

// The kinds of wait.
const (
	WaitSleep     WaitKind = iota
	WaitWork               // on Label
	WaitCompute            // stands for work with no wait point
	WaitRestart            // the delay before a restart
	WaitSend               // On is the channel
	WaitReceive            // On is the channel
	WaitScope              // On is the scope
	WaitUnwind             // On is a cancelled scope, as in Dispose
	WaitCoroutine          // On is the coroutine
	WaitFuture             // Label is the future, and On its maker or group
	WaitRoom               // On is a group whose queue is full
	WaitResult             // On is a group
	WaitSelect             // Label names the channels

	// Only the goroutines of a plain Go program wait in these ways.
	WaitLock    // On is the mutex
	WaitGroup   // On is the WaitGroup
	WaitCond    // On is the condition variable
	WaitIO      // on the network or a pipe
	WaitSyscall // in a system call or in C
	WaitNothing // in an empty select, or on a nil channel
	WaitCall    // on the channels of a library; Label is the function that was called
	WaitRuntime // Label is the runtime's own reason
)

func (k WaitKind) state() State {
	switch k {
	case WaitSleep, WaitRestart:
		return Sleeping
	case WaitWork:
		return Working
	case WaitCompute:
		return Running
	}
	return Blocked
}

// An Outcome is how a run stands.
type Outcome string

// The outcomes.
const (
	OutcomeRunning   Outcome = "running"
	OutcomeDone      Outcome = "done"
	OutcomeFailed    Outcome = "failed"
	OutcomeCancelled Outcome = "cancelled"
	OutcomeDeadlock  Outcome = "deadlock" // simulated or watched only; a command can still break a simulated one
)

func nameOf[T ~uint8](names []string, value T) string {
	if int(value) < len(names) {
		return names[value]
	}
	return "unknown"
}
