package scenarios

import (
	"testing"

	"canopy/engine"
)

func init() {
	solutions["backpressure"] = [][]string{{"9s cancel import/producer"}, {"capacity=0"}}
}

func TestBackpressureHoldsTheProducer(t *testing.T) {
	underSeeds(t, "backpressure", func(start func(...string) *trial) {
		for _, capacity := range []string{"capacity=0", "capacity=8"} {
			expectSame(t, "the producer waits on a full queue", start(capacity).ever(func(s Seen) bool {
				queue, wait := s.node("import/queue").Channel, s.node("import/producer").Wait
				return wait != nil && wait.Kind == engine.WaitSend && queue.Length == s.Settings.Int("capacity")
			}), true)
		}
		steady := start()
		before := steady.at("10s").node("import/queue").Channel.Sent
		if sent := steady.at("30s").node("import/queue").Channel.Sent - before; sent < 16 || sent > 24 {
			t.Errorf("%d rows in twenty seconds, want about one a second", sent)
		}
		expectSame(t, "the producer was held back before the verdict", start().ever(func(s Seen) bool {
			return !queueHasFilled(s) && s.State("import/producer") == engine.Blocked
		}), true)

		r := start("6s cancel import/producer")
		queue := r.at("6s").node("import/queue").Channel
		expectSame(t, "closed with rows in it", queue.Closed && queue.Length > 0, true)
		s := r.end()
		expectSame(t, "rows received", s.node("import/queue").Channel.Received, queue.Sent)
		expectSame(t, "outcome", s.Outcome, engine.OutcomeDone)
	})
}
