// Package plain writes a tree as plain Go, with context, errgroup and channels: as a
// listing for the code pane, and as a program that replays a scene.
package plain

import (
	"strings"

	"canopy/engine"
	"canopy/scenarios/tree"
)

// FileName is the name by which a listing's places refer to it.
const FileName = "main.go"

// A Listing is a tree as a Go file, and the lines at which its nodes wait.
type Listing struct {
	Source string

	root   *tree.Node
	lines  map[place]int // counted from the first function
	offset int           // the lines above that
}

// A place is where in its function a node is.
type place struct {
	node *tree.Node
	at   stage
}

type stage uint8

const (
	entering stage = iota
	waiting        // for its work, or for its children
	sending
	receiving
	ignoring
	cleaning
)

// List returns the code of a tree with nothing around it.
func List(root *tree.Node) *Listing {
	w := newWriter(root)
	w.function(root, surroundings{})
	w.line("func main() {")
	w.line("if err := %s(context.Background()); err != nil {", w.names[root])
	w.line("log.Fatal(err)")
	w.line("}")
	w.line("}")
	head, body := complete(w.text.String())
	return &Listing{Source: head + body, root: root, lines: w.lines, offset: strings.Count(head, "\n")}
}

// Mark replaces the places in a snapshot of the tree's run, which are the
// interpreter's, by those in the listing.
func (l *Listing) Mark(s *engine.Snapshot) {
	for i := range s.Nodes {
		n := &s.Nodes[i]
		n.Stack, n.Start = nil, nil
		line := l.root.Find(n.Path)
		if line == nil || line.Channel {
			continue
		}
		n.Start = l.locate(line, entering)
		if !n.State.Ended() && n.State != engine.Restarting && (n.Kind == engine.KindCoroutine || i == 0) {
			n.Stack, n.Start = []engine.Location{*l.locate(line, stageOf(n))}, nil
		}
	}
}

func (l *Listing) locate(n *tree.Node, at stage) *engine.Location {
	return &engine.Location{File: FileName, Line: l.offset + l.lines[place{n, at}]}
}

func stageOf(n *engine.Node) stage {
	switch w := n.Wait; {
	case w == nil:
	case w.Shielded:
		return cleaning
	case w.Kind == engine.WaitCompute:
		return ignoring
	case w.Kind == engine.WaitSend:
		return sending
	case w.Kind == engine.WaitReceive:
		return receiving
	}
	return waiting
}
