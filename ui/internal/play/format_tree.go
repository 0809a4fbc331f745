package play

import (
	"errors"
	"strings"
	"unicode/utf8"

	"canopy/engine"
	"canopy/scenarios"
	"canopy/scenarios/tree"
)

// readIndented gives the lines of a tree to its reader, and the others to read.
func (p *parser) readIndented(line string) error {
	word, rest := cutWord(strings.TrimSpace(line))
	_, notMoment := engine.ParseMoment(word)
	switch {
	case word == "" || word[0] == '#' && notMoment != nil || !p.begun || !utf8.ValidString(line):
		return p.read(strings.TrimSpace(line))
	case p.tree != nil && p.tree.Holds(line) && !isDirection(word, rest):
		return p.tree.Read(p.line, line)
	case strings.EqualFold(word, "tree"):
		if err := p.finishScene(); err != nil {
			return err
		}
		p.scene, p.tree = nil, &tree.Reader{}
		return p.tree.Read(p.line, line)
	}
	if err := p.finishTree(); err != nil {
		return err
	}
	if p.scene != nil && p.scene.Lesson.Tree != nil && notMoment != nil && !isSceneWord(word) {
		return errors.New(lineChoices(word) + "; a node is indented, directly below its tree")
	}
	return p.read(strings.TrimSpace(line))
}

func isSceneWord(word string) bool {
	word = strings.ToLower(word)
	return word == "lesson" || word == "seed" || word == "set"
}

// isDirection tells an indented "2s pause" or "seed 7" from a node named 2s or seed.
func isDirection(word, rest string) bool {
	_, notMoment := engine.ParseMoment(word)
	next, after := cutWord(rest)
	isProperty := next == "" || next[0] == '#' || strings.Contains(next, "=") || strings.HasPrefix(after, "=") && !strings.EqualFold(next, "caption")
	return word[0] == '#' || (notMoment == nil || isSceneWord(word)) && !isProperty
}

// finishTree starts the scene of the tree that has been read, if there is one.
func (p *parser) finishTree() error {
	if p.tree == nil {
		return nil
	}
	root, err := p.tree.Finish()
	if wrong, ok := errors.AsType[*tree.LineError](err); ok {
		p.line = wrong.Line
		return wrong.Err
	}
	p.tree = nil
	p.beginScene(scenarios.FromTree(root))
	return nil
}
