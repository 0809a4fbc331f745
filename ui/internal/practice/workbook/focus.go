package workbook

import (
	"path/filepath"
	"slices"
	"strings"

	"canopy/engine"
	"canopy/ui/internal/messages"
)

// withoutTheTest leaves the goroutines and channels of the learner's program, whose
// files are in folder, and the contexts that the program or its test has made. A
// goroutine that is inside one of the test's fakes is shown at the call that took it there.
// The root is at opening, so that there is code to show when no goroutine is left.
func withoutTheTest(s *engine.Snapshot, folder string, opening engine.Location) *engine.Snapshot {
	f := focus{folder: folder}
	root := s.Nodes[0]
	root.Name, root.State, root.Failure = filepath.Base(folder), engine.Running, nil
	root.Children, root.Below.Alive = 0, 0
	opening.File = filepath.Join(folder, opening.File)
	root.Stack, root.Wait, root.Go = nil, nil, &engine.GoInfo{At: opening}
	kept := []engine.Node{root}
	holder := map[uint64]int{root.ID: 0} // for each node, the nearest that is kept
	for _, n := range s.Nodes[1:] {
		parent := holder[n.Parent]
		holder[n.ID] = parent
		if !f.keeps(&n) {
			continue
		}
		n.Parent, n.Depth, n.Children = kept[parent].ID, kept[parent].Depth+1, 0
		info := *n.Go
		n.Go = &info
		if n.Kind == engine.KindCoroutine {
			f.leaveFakes(&n)
			kept[0].Below.Alive += info.Count
		} else if n.Scope != nil {
			f.leaveTestsLines(&n)
		}
		kept[parent].Children++
		holder[n.ID], kept = len(kept), append(kept, n)
	}
	s.Nodes, s.Outcome = kept, engine.OutcomeRunning
	return s
}

type focus struct{ folder string }

func (f focus) own(at engine.Location) bool {
	return filepath.Dir(at.File) == f.folder && isProgram(filepath.Base(at.File))
}

func (f focus) keeps(n *engine.Node) bool {
	switch n.Kind {
	case engine.KindCoroutine:
		return f.own(n.Go.Started) || slices.ContainsFunc(n.Stack, f.own)
	case engine.KindChannel:
		return f.own(n.Go.At)
	}
	return !n.Go.Library && n.Go.Site == nil
}

func (f focus) leaveFakes(n *engine.Node) {
	info := n.Go
	n.Stack = slices.DeleteFunc(slices.Clone(n.Stack), func(at engine.Location) bool { return !f.own(at) })
	if len(n.Stack) == 0 { // a go statement has started the fake itself
		n.Stack, info.At = []engine.Location{info.Started}, info.Started
		return
	}
	if !f.own(info.Started) { // the test has called it, and so it has the name of a test's function
		for _, frame := range info.Frames {
			if f.own(frame.Location) && !strings.Contains(frame.Function, ".func") && !strings.Contains(frame.Function, "-range") {
				n.Name = shortName(frame.Function)
			}
		}
	}
	i := slices.IndexFunc(info.Frames, func(frame engine.Frame) bool { return f.own(frame.Location) })
	if info.At != n.Stack[0] && n.Wait != nil && i > 0 {
		n.State = engine.Blocked
		n.Wait = &engine.Wait{Kind: engine.WaitCall, Label: shortName(info.Frames[i-1].Function), Since: n.Wait.Since, Until: engine.Forever}
		if strings.HasSuffix(n.Name, "."+n.Wait.Label) { // without the type of the fake
			n.Name = n.Wait.Label
		}
	}
	info.At = n.Stack[0]
}

// leaveTestsLines keeps a context's row from naming code that the learner has no need to read.
func (f focus) leaveTestsLines(n *engine.Node) {
	if !f.own(n.Go.At) {
		n.Go.At = engine.Location{}
	}
	elsewhere := n.Go.CancelledAt.File != "" && !f.own(n.Go.CancelledAt)
	if elsewhere { // the row would give the line that made it, as if that had cancelled it
		n.Go.At, n.Go.CancelledAt = engine.Location{}, engine.Location{}
	}
	if n.Cause == nil {
		return
	}
	cause := *n.Cause
	if cause.By == callersCancel {
		cause.By = messages.Say("the test")
	} else if elsewhere {
		cause.By, _, _ = strings.Cut(cause.By, ".") // the package, such as errgroup
	}
	n.Cause = &cause
}

// callersCancel is the function with which the module's package check cancels.
const callersCancel = "giveUp"

// shortName gives "Get" for "practice/hedge.(*server).Get", and "file" for "practice/load.file.func1".
func shortName(function string) string {
	function, _, _ = strings.Cut(function, ".func")
	return function[strings.LastIndexByte(function, '.')+1:]
}

// Culprit picks the goroutine that says most about the failure.
func Culprit(tree *engine.Snapshot) *engine.Node {
	for _, telling := range []func(engine.Node) bool{
		func(n engine.Node) bool { return n.Kind == engine.KindCoroutine && n.State == engine.Failed },
		func(n engine.Node) bool { return n.Go.Leaked && n.Wait != nil && n.Wait.Kind != engine.WaitGroup },
		func(n engine.Node) bool { return n.Wait != nil && n.Wait.Kind != engine.WaitGroup },
		func(n engine.Node) bool { return n.Kind == engine.KindCoroutine },
	} {
		if i := slices.IndexFunc(tree.Nodes, telling); i >= 0 {
			return &tree.Nodes[i]
		}
	}
	return &tree.Nodes[0]
}
