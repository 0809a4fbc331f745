package scenarios

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// solutions holds, for each goal of each lesson, the moves that its hint describes.
// Each lesson's test file adds its own. The commands land late, as a slow reader's would.
var solutions = map[string][][]string{}

// inVersion returns moves with their version, if they name one, replaced.
func inVersion(version string, moves []string) []string {
	return append(slices.DeleteFunc(slices.Clone(moves), namesVersion), VersionSetting+"="+version)
}

func namesVersion(move string) bool { return strings.HasPrefix(move, VersionSetting+"=") }

// expectLasts checks that holds turns true and stays so: the dashboard asks only once a frame.
func expectLasts(t *testing.T, what string, r *trial, holds func(Seen) bool) {
	t.Helper()
	if !r.ever(holds) {
		t.Errorf("%s: never", what)
	} else if r.ever(func(s Seen) bool { return !holds(s) }) {
		t.Errorf("%s: no longer at %v", what, r.seen().Now)
	}
}

func TestEachGoalNeedsItsOwnMoves(t *testing.T) {
	for _, l := range ownLessons() {
		moves, opening := solutions[l.ID], versionsOf(l)[0]
		if len(l.Goals) == 0 || len(moves) != len(l.Goals) {
			t.Fatalf("%s has %d goals and %d solutions", l.ID, len(l.Goals), len(moves))
		}
		for i, goal := range l.Goals {
			t.Run(fmt.Sprint(l.ID, "/", i+1), func(t *testing.T) {
				underSeeds(t, l.ID, func(start func(...string) *trial) {
					needsKeys := len(moves[i]) > 0 && !slices.Equal(moves[i], opening)
					expectSame(t, "met at the start", goal.Met(start(opening...).at("0s")), false)
					expectSame(t, "met by doing nothing", start(opening...).ever(goal.Met), !needsKeys)
					if i > 0 {
						expectSame(t, "met by the last goal's moves", start(moves[i-1]...).ever(goal.Met), false)
					}
					expectSame(t, "met by its moves", start(moves[i]...).ever(goal.Met), true)
					// The dashboard judges once a frame, so a goal has to stay met.
					expectSame(t, "still met at the end", goal.Met(start(moves[i]...).end()), true)
					if goal.Ready != nil {
						expectSame(t, "its prompt is shown", start(moves[i]...).ever(goal.Ready), true)
					}
				})
			})
		}
	}
}

// The run answers by itself, or once the first goal's keys are pressed.
func TestTheRunAnswersTheQuestion(t *testing.T) {
	for _, l := range ownLessons() {
		answered := l.Question.Answered
		expectSame(t, l.ID+" says when it is answered", answered != nil, l.Intro != "")
		if answered == nil {
			continue
		}
		t.Run(l.ID, func(t *testing.T) {
			underSeeds(t, l.ID, func(start func(...string) *trial) {
				moves := versionsOf(l)[0]
				expectSame(t, "answered at the start", answered(start(moves...).at("0s")), false)
				if !start(moves...).ever(answered) {
					moves = slices.Concat(moves, slices.DeleteFunc(slices.Clone(solutions[l.ID][0]), namesVersion))
				}
				expectLasts(t, "answered", start(moves...), answered)
			})
		})
	}
}

// A fix is tried on the first goal that needs the fixed version, with that goal's moves.
func TestEachWrongFixShowsItsFault(t *testing.T) {
	for _, l := range ownLessons() {
		for _, fix := range l.wrongFixes() {
			t.Run(l.ID+"/"+fix.Version, func(t *testing.T) {
				i := slices.IndexFunc(l.Goals, func(g Goal) bool { return g.Version == "fixed" })
				if i < 0 {
					t.Fatal("no goal offers the fixes")
				}
				wrong, right := inVersion(fix.Version, solutions[l.ID][i]), inVersion("fixed", solutions[l.ID][i])
				underSeeds(t, l.ID, func(start func(...string) *trial) {
					expectSame(t, "it fails at the start", fix.Fails(start(wrong...).at("0s")), false)
					expectLasts(t, "it fails", start(wrong...), fix.Fails)
					expectSame(t, "it meets the goal", start(wrong...).ever(l.Goals[i].Met), false)
					expectSame(t, "the right fix has its fault", start(right...).ever(fix.Fails), false)
				})
			})
		}
	}
}
