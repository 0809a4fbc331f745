package scenarios

import (
	"context"
	"time"

	"canopy/engine"
)

// heldCounters names the counter of each of the memory lesson's groups.
var heldCounters = map[string]string{"group": "group holds", "set": "set holds"}

// meterHeld copies into counters how many results the groups hold, by the
// engine's own count, until none can get more.
func meterHeld(ctx context.Context) error {
	for {
		filling := false
		for _, n := range engine.TreeOf(ctx).Snapshot(engine.Query{Budget: 8}).Nodes {
			if n.Group != nil {
				engine.NewCounter(ctx, heldCounters[n.Name]).Set(n.Group.Held)
				filling = filling || !n.State.Ended()
			}
		}
		if !filling {
			return nil
		}
		if err := engine.Sleep(ctx, 101*time.Millisecond); err != nil {
			return err
		}
	}
}
