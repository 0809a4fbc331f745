package source

import (
	"io/fs"
	"testing/fstest"

	"canopy/scenarios/tree"
	"canopy/scenarios/tree/plain"
)

// A listing holds the plain Go of the own tree that ran last.
type listing struct {
	root *tree.Node
	code *plain.Listing
	file fs.FS
}

// showIn makes the plain Go of an own tree the code of its state, in place of the interpreter's.
func (l *listing) showIn(s *State) {
	root := s.Lesson.Tree
	if root == nil {
		return
	}
	if root != l.root {
		code := plain.List(root)
		*l = listing{root, code, fstest.MapFS{plain.FileName: {Data: []byte(code.Source)}}}
	}
	s.Code, s.CodeOnDisk = []fs.FS{l.file}, false
	l.code.Mark(s.Snapshot)
}
