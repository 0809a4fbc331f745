package practice

import (
	"cmp"
	"strings"

	"canopy/engine"
	"canopy/ui/internal/messages"
)

// legend explains the marks in the names of a tree, each by its first example.
func legend(tree *engine.Snapshot) string {
	var guess, unnamed, numbered, alike string
	for _, n := range tree.Nodes[1:] {
		name, number, isNumbered := strings.Cut(n.Name, "#")
		if n.Go.Guessed {
			guess = messages.Say("%s marks a goroutine whose context is a guess.", messages.GuessMark)
		}
		if _, line, found := strings.Cut(name, ":"); found && n.Kind == engine.KindCoroutine {
			unnamed = cmp.Or(unnamed, messages.Say("%s is the function without a name at line %s.", name, line))
		}
		if isNumbered {
			numbered = cmp.Or(numbered, messages.Say("#%s numbers the rows that share a name.", number))
		}
		if n.Go.Count > 1 {
			alike = cmp.Or(alike, messages.Say("×%d counts those that are alike.", n.Go.Count))
		}
	}
	return strings.Join(strings.Fields(guess+" "+unnamed+" "+numbered+" "+alike), " ")
}
