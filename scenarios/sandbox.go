package scenarios

import (
	"context"

	"canopy/scenarios/tree"
)

const sandboxText = `tree request
  auth takes=2s
  search
    products
    reviews
  render
    page
`

var sandboxLesson = func() *Lesson {
	root, err := tree.Parse(sandboxText)
	if err != nil {
		panic(err)
	}
	l := Sandbox(root)
	l.Select = "request/search"
	return l
}()

// Sandbox returns the sandbox with another tree in it.
func Sandbox(root *tree.Node) *Lesson {
	return (&Lesson{ID: "sandbox", Title: "Build a tree of your own, and cancel it"}).WithTree(root)
}

// FromTree returns a lesson that runs a tree, under the name of its root.
func FromTree(root *tree.Node) *Lesson {
	return (&Lesson{ID: root.Name, Title: "A tree of your own"}).WithTree(root)
}

// WithTree returns a lesson with l's ID and title that runs a tree.
func (l *Lesson) WithTree(root *tree.Node) *Lesson {
	body, options := tree.Program(root)
	return &Lesson{
		ID: l.ID, Title: l.Title, Stage: true, Tree: root, Root: root.Name, Select: root.Name, Limit: tree.Limit(root),
		Run: func(ctx context.Context, _ Settings) error { return body(ctx) }, Options: options,
	}
}
