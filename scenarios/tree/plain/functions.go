package plain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"canopy/engine"
	"canopy/scenarios/tree"
)

// sendersSuffix makes the name of the WaitGroup that counts a channel's senders.
const sendersSuffix = "Senders"

// surroundings is what a node's code depends on, of the nodes above it.
type surroundings struct {
	channels []*tree.Node
	queued   bool // it may start only after its ctx was cancelled
}

// function writes the function of n, and those of the nodes below it.
func (w *writer) function(n *tree.Node, around surroundings) {
	_, parameters := w.parameters(n, around)
	w.mark(n, entering)
	w.line("func %s(%s) error {", w.names[n], strings.Join(append([]string{"ctx context.Context"}, parameters...), ", "))
	if around.queued && n.IsLeaf() && (isSlowToStop(n) || n.Receives != "") {
		w.line("// errgroup starts a queued task even after a cancel.")
		w.returnIfError("ctx.Err()")
	}
	if n.Deadline > 0 {
		w.line("ctx, cancel := context.WithTimeout(ctx, %s)", duration(n.Deadline, true))
		w.line("defer cancel()")
	}
	around.queued = around.queued || n.Limit > 0
	for _, child := range n.Children {
		if child.Channel {
			around.channels = append(slices.Clip(around.channels), child)
			w.makeChannel(child)
		}
	}
	if n.IsLeaf() {
		w.leaf(n)
	} else {
		w.parent(n, around)
	}
	w.line("}")
	w.line("")
	for _, child := range n.Children {
		if !child.Channel {
			w.function(child, around)
		}
	}
}

func isSlowToStop(n *tree.Node) bool { return n.Stubborn > 0 || n.Cleanup > 0 }

// parameters returns what n needs besides its ctx: the names, and the names with their types.
func (w *writer) parameters(n *tree.Node, around surroundings) (names, typed []string) {
	add := func(name, kind string) { names, typed = append(names, name), append(typed, name+" "+kind) }
	for _, ch := range around.channels {
		sends, receives := n.Senders(ch.Name) > 0, n.Has(func(c *tree.Node) bool { return c.Receives == ch.Name })
		switch {
		case sends && receives:
			add(w.names[ch], "chan int")
		case sends:
			add(w.names[ch], "chan<- int")
		case receives:
			add(w.names[ch], "<-chan int")
		}
		if sends && !n.IsLeaf() && w.senders[ch.Name] > 1 {
			add(w.names[ch]+sendersSuffix, "*sync.WaitGroup")
		}
	}
	return names, typed
}

func (w *writer) makeChannel(ch *tree.Node) {
	name, size := w.names[ch], ""
	if ch.Size > 0 {
		size = ", " + strconv.Itoa(ch.Size)
	}
	w.line("%s := make(chan int%s)", name, size)
	switch senders := w.senders[ch.Name]; {
	case senders == 0:
		w.line("close(%s) // it has no sender", name)
	case senders > 1:
		w.line("%s := new(sync.WaitGroup)", name+sendersSuffix)
		w.line("%s.Add(%d)", name+sendersSuffix, senders)
		w.line("go func() { %s.Wait(); close(%s) }()", name+sendersSuffix, name)
	}
}

func (w *writer) returnIfError(call string) {
	w.line("if err := %s; err != nil {", call)
	w.line("return err")
	w.line("}")
}

func (w *writer) leaf(n *tree.Node) {
	if isSlowToStop(n) {
		w.afterCancel(n)
	}
	ending, work := "nil", fmt.Sprintf("work(ctx, %s)", duration(n.Pace(), true))
	if n.Fails != "" {
		ending = fmt.Sprintf("errors.New(%q)", n.Fails)
	}
	w.mark(n, waiting)
	switch {
	case n.UsesChannel():
		w.loop(n, work, ending)
	case n.Takes == 0:
		w.line("<-ctx.Done() // it works until it is stopped")
		w.line("return ctx.Err()")
	case n.Fails == "":
		w.line("return %s", work)
	default:
		w.returnIfError(work)
		w.line("return %s", ending)
	}
}

func (w *writer) afterCancel(n *tree.Node) {
	w.line("defer func() {")
	w.line("if ctx.Err() != nil {")
	if n.Stubborn > 0 {
		w.line("// It ignores the cancel, and works on.")
		w.mark(n, ignoring)
		w.line("time.Sleep(%s)", duration(n.Stubborn, false))
	}
	if n.Cleanup > 0 {
		w.mark(n, cleaning)
		w.line("cleanUp(ctx, %s)", duration(n.Cleanup, true))
	}
	w.line("}")
	w.line("}()")
}

// loop writes the body of a leaf that moves values.
func (w *writer) loop(n *tree.Node, work, ending string) {
	switch {
	case n.Items > 0 && n.Sends != "":
		w.line("for i := range %d {", n.Items)
	case n.Items > 0:
		w.line("for range %d {", n.Items)
	case n.Sends != "":
		w.line("for i := 0; ; i++ {")
	default:
		w.line("for {")
	}
	if n.Receives != "" {
		closed := "ctx.Err()"
		if n.Fails != "" {
			closed = "cmp.Or(ctx.Err(), " + ending + ")"
		}
		w.line("select {")
		w.mark(n, receiving)
		w.line("case _, ok := <-%s:", w.names[w.channels[n.Receives]])
		w.line("if !ok {")
		w.line("return %s // closed and empty", closed)
		w.line("}")
		w.orCancel()
	}
	w.mark(n, waiting)
	w.returnIfError(work)
	if n.Sends != "" {
		w.line("select {")
		w.mark(n, sending)
		w.line("case %s <- i:", w.names[w.channels[n.Sends]])
		w.orCancel()
	}
	w.line("}")
	if n.Items > 0 {
		w.line("return %s", ending)
	}
}

// orCancel ends a select.
func (w *writer) orCancel() {
	w.line("case <-ctx.Done():")
	w.line("return ctx.Err()")
	w.line("}")
}

// A shape is how one kind of parent starts its children and waits for them.
type shape struct {
	open     []string
	ctx      string // the children's
	start    string // up to the body of a child's function
	body     string // with %s for the call
	timeout  string // the comment on a child with a deadline
	wait     []string
	restarts bool
}

const (
	goesOn   = "// If %s times out, the others go on without it."
	isNeeded = "// If %s times out, the others stop: all are needed."
)

func (w *writer) shapeOf(n *tree.Node) shape {
	s := shape{
		open: []string{"g, gctx := errgroup.WithContext(ctx)"}, ctx: "gctx", start: "g.Go(func() error", body: "return %s",
		timeout: goesOn, wait: []string{"return g.Wait()"},
	}
	switch group := n.Group(); {
	case group == tree.Race:
		s.open = []string{"g, gctx := newRace(ctx)"}
	case group == tree.Any:
		s.open = []string{"g, gctx := newFirstSuccess(ctx)"}
	case group == tree.All && w.mayFailLate(n):
		s.open, s.body, s.timeout = append(s.open, "var late firstFailure"), "return late.keep(%s)", isNeeded
		s.wait = []string{"return late.or(g.Wait())"}
	case group == tree.All:
		s.timeout = isNeeded
	case n.Strategy == engine.Isolate:
		s.open, s.ctx, s.start, s.body = []string{"var wg sync.WaitGroup"}, "ctx", "wg.Go(func()", "logFailure(%s)"
		s.wait = []string{"wg.Wait()", "return ctx.Err()"}
	default:
		s.body, s.wait = "return ignoreCancel(%s)", []string{"return cmp.Or(g.Wait(), ctx.Err())"}
	}
	if n.Strategy == engine.Restart {
		s.open, s.restarts = append(s.open, "var restarts supervisor"), true
	}
	if n.Limit > 0 {
		s.open = append(s.open, fmt.Sprintf("g.SetLimit(%d)", n.Limit))
	}
	if n == w.root && n.Group() != "" && n.Has(isSlowToStop) { // a root can be cancelled after it has its answer
		s.wait = []string{"return cmp.Or(" + strings.TrimPrefix(s.wait[0], "return ") + ", ctx.Err())"}
	}
	return s
}

// mayFailLate reports whether a child's failure can arrive after a sibling's cancellation.
func (w *writer) mayFailLate(n *tree.Node) bool {
	return slices.ContainsFunc(n.Children, func(child *tree.Node) bool {
		return child.Has(isSlowToStop) && child.Has(func(c *tree.Node) bool { return c != child && c.Fails != "" || w.failable[c] })
	})
}

func (w *writer) parent(n *tree.Node, around surroundings) {
	s := w.shapeOf(n)
	for _, line := range s.open {
		w.line("%s", line)
	}
	for _, child := range n.Children {
		if child.Channel {
			continue
		}
		if child.Deadline > 0 {
			w.line(s.timeout, w.names[child])
		}
		switch {
		case child.Times == 0:
			w.start(child, strconv.Quote(child.Name), s, around)
			continue
		case w.tracks:
			w.line("for i := range %d {", child.Times)
		default:
			w.line("for range %d {", child.Times)
		}
		w.start(child, fmt.Sprintf("fmt.Sprint(%q, i+1)", child.Name+"-"), s, around)
		w.line("}")
	}
	w.mark(n, waiting)
	for _, line := range s.wait {
		w.line("%s", line)
	}
}

// start writes the statement that starts one copy of child, whose name is that Go expression.
func (w *writer) start(child *tree.Node, name string, s shape, around surroundings) {
	arguments, _ := w.parameters(child, around)
	c := call{w.names[child], arguments}
	if w.failable[child] {
		c = c.within("failable")
	}
	if s.restarts {
		c = c.within("restarts.run")
	}
	if w.tracks {
		c = c.within("track", name)
	}
	body := fmt.Sprintf(s.body, c.with(s.ctx))
	const room = 80 // gofmt breaks up a longer function
	if child.Sends == "" && len(body) < room {
		w.line(s.start+" { %s })", body)
		return
	}
	w.line(s.start + " {")
	switch channel := w.names[w.channels[child.Sends]]; {
	case child.Sends == "":
	case w.senders[child.Sends] > 1:
		w.line("defer %s.Done()", channel+sendersSuffix)
	default:
		w.line("defer close(%s)", channel)
	}
	w.line("%s", body)
	w.line("})")
}

// A call is a function and the arguments that follow its ctx.
type call struct {
	function  string
	arguments []string
}

func (c call) with(ctx string) string {
	return c.function + "(" + strings.Join(append([]string{ctx}, c.arguments...), ", ") + ")"
}

// within returns a call of outer that takes c as its last argument.
func (c call) within(outer string, arguments ...string) call {
	task := c.function
	if len(c.arguments) > 0 {
		task = "func(ctx context.Context) error { return " + c.with("ctx") + " }"
	}
	return call{outer, append(arguments, task)}
}
