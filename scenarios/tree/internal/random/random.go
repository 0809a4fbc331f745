// Package random makes trees for tests.
package random

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"canopy/scenarios/tree"
)

// names are awkward for Go, for a format string, or for a shell.
var names = strings.Fields("auth fraud-check func main work ctx g 2nd 결제 é %d `a` $HOME a\\n * err race time queueSenders tree seed len")

// Time returns a time up to most, so finely drawn that no two sums are the same.
func Time(r *rand.Rand, most time.Duration) time.Duration {
	return most/10 + time.Duration(r.Int64N(int64(most*9/10)))
}

// Tree returns a valid tree, in which any property may appear.
func Tree(r *rand.Rand) *tree.Node {
	channels := max(r.IntN(4)-1, 0)
	for {
		g := generator{Rand: r, channels: channels}
		g.text.WriteString("tree ")
		g.node(0, false)
		for i := range g.channels {
			fmt.Fprintf(&g.text, "  channel queue%s size=%d\n", strings.Repeat("2", i), r.IntN(3))
		}
		if root, err := tree.Parse(g.text.String()); err == nil {
			return root
		}
	}
}

type generator struct {
	*rand.Rand
	channels int
	text     strings.Builder
}

// maybe adds a property one time in that many.
func (g *generator) maybe(oneIn int, format string, args ...any) bool {
	chosen := g.IntN(oneIn) == 0
	if chosen {
		fmt.Fprintf(&g.text, " "+format, args...)
	}
	return chosen
}

// node gives copies no channel: which of them gets a value would be a matter of chance.
func (g *generator) node(depth int, copied bool) {
	g.text.WriteString(strings.Repeat("  ", depth) + names[g.IntN(len(names))])
	copied = depth > 0 && g.maybe(6, "times=%d", 1+g.IntN(3)) || copied
	g.maybe(5, "deadline=%s", Time(g.Rand, 5*time.Second))
	if depth == 3 || depth > 0 && g.IntN(5) < 3 {
		g.leaf(copied)
		return
	}
	if !g.maybe(3, "strategy=%s", []string{"isolate", "restart"}[g.IntN(2)]) {
		g.maybe(2, "wait=%s", []string{"all", "race", "any"}[g.IntN(3)])
		g.maybe(4, "limit=%d", 1+g.IntN(2))
	}
	g.text.WriteString("\n")
	for range 2 + g.IntN(2) {
		g.node(depth+1, copied)
	}
}

func (g *generator) leaf(copied bool) {
	moves := false
	if g.channels > 0 && !copied {
		first := g.IntN(g.channels)
		moves = g.maybe(3, "sends=queue%s", strings.Repeat("2", first))
		if !moves || g.channels > 1 {
			moves = g.maybe(2, "receives=queue%s", strings.Repeat("2", (first+1)%g.channels)) || moves
		}
	}
	ends := moves && g.maybe(2, "items=%d", 1+g.IntN(4))
	if moves || g.IntN(4) > 0 {
		g.maybe(1, "takes=%s", Time(g.Rand, 3*time.Second))
		ends = ends || !moves
	}
	if ends {
		g.maybe(3, "fails%s", []string{"", `="100%s \"sure\" \\ */ ` + "`" + `"`}[g.IntN(2)])
	}
	g.maybe(5, "stubborn=%s", Time(g.Rand, 2*time.Second))
	g.maybe(5, "cleanup=%s", Time(g.Rand, time.Second))
	g.text.WriteString("\n")
}
