package messages

import (
	"strings"

	"canopy/engine"
	"canopy/engine/observe"
)

// Difference says what one step changed, or returns "" if nothing visible did.
func Difference(d observe.Difference) string {
	var sentences []string
	if d.Move != nil {
		sentences = append(sentences, move(d.Move))
	}
	switch {
	case d.Turn != nil:
		return Tell(*d.Turn).String()
	case d.Born != nil:
		sentences = append(sentences, Say("New: %s.", List(d.Born[:min(3, len(d.Born))], len(d.Born))))
	case d.Change != nil:
		sentences = append(sentences, change(d.Change))
	case d.Hidden != "":
		return Say("A coroutine folded under %s took a step.", d.Hidden)
	}
	return strings.Join(sentences, " ")
}

func move(c *observe.Change) string {
	switch name, length := c.Node.Name, c.Node.Channel.Length; c.Kind {
	case observe.PassedThrough:
		return Say("A value went straight through %s.", name)
	case observe.Refilled:
		return Say("A value left %s, and a waiting sender filled the gap.", name)
	case observe.Sent:
		return Say("A value went into %s: it holds %d.", name, length)
	case observe.Received:
		return Say("A value left %s: it holds %d.", name, length)
	default:
		return Say("%s was closed.", name)
	}
}

func change(c *observe.Change) string {
	switch n := c.Node; {
	case c.Kind == observe.AskedToStop:
		return Say("%s was asked to stop.", n.Name)
	case n.State == engine.Done:
		return Say("%s is done.", n.Name)
	case n.State == engine.Cancelled && n.Kind == engine.KindCoroutine:
		return Say("%s saw the cancel and ended.", n.Name)
	case n.State == engine.Cancelled:
		return Say("%s is empty, and ends as cancelled.", n.Name)
	case n.State == engine.Failed:
		return Say("%s ended as failed.", n.Name)
	case n.Wait.Kind == engine.WaitWork:
		return period(Say("%s now works: %s", n.Name, Wait(n.Wait)))
	case n.State == engine.Cancelling:
		return Say("%s saw the cancel. It is now %s.", n.Name, Wait(n.Wait))
	default:
		return Say("%s is now %s.", n.Name, Wait(n.Wait))
	}
}
