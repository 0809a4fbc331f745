package messages

import (
	"canopy/engine"
	"canopy/engine/observe"
)

// Status is a node's state in words. One that is done also gives its losses.
func Status(n *engine.Node) string {
	switch cancelled, failed := observe.Losses(n); {
	case n.Go != nil:
		return GoStatus(n)
	case observe.Interrupting(n):
		return Say("failing")
	case cancelled > 0 && failed > 0:
		return Say("done, %d failed, %d cancelled", failed, cancelled)
	case cancelled > 0:
		return Say("done, %d cancelled", cancelled)
	case failed > 0:
		return Say("done, %d failed", failed)
	}
	return State(n.State)
}

// Policy is a scope's strategy, or how a group is awaited.
func Policy(n *engine.Node) string {
	switch g := n.Group; {
	case n.Go != nil:
		return GoStatus(n)
	case g == nil:
		return n.Scope.Strategy.String()
	case g.Mode == "pool":
		return Say("pool")
	case g.Set && g.Mode == "":
		return Say("set")
	case g.Set:
		return Say("set: %s", g.Mode)
	case g.Mode == "":
		return Say("group")
	default:
		return Say("group: %s", g.Mode)
	}
}

// Ordinal writes a place in an order, as in "2nd".
func Ordinal(n int) string {
	switch last := n % 10; {
	case n%100/10 == 1:
	case last == 1:
		return Say("%dst", n)
	case last == 2:
		return Say("%dnd", n)
	case last == 3:
		return Say("%drd", n)
	}
	return Say("%dth", n)
}
