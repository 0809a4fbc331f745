package attach

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"

	"canopy/engine"
)

func TestAMergedTreeIsWellFormedHoweverItIsOpened(t *testing.T) {
	ownDirectory(t)
	tree, _ := start(t, "shop", func(ctx context.Context) {
		crew := engine.NewScope(ctx, "crew", engine.Isolate)
		for i := range 70 {
			crew.Spawn("worker", func(ctx context.Context) error {
				for range 1 + i%4 {
					engine.NewChannel[int](ctx, "queue", 1)
					pool := engine.NewPool(ctx, "asks")
					pool.Spawn("ask", idle)
				}
				if i%5 == 0 {
					return errors.New("broken")
				}
				return idle(ctx)
			})
		}
	})
	random, merged := rand.New(rand.NewPCG(1, 2)), 0
	q := engine.Query{Budget: 160, Merge: true, Lines: true, Show: map[uint64]int{}}
	until(view(t), q, func(s *engine.Snapshot) bool { return s.FailureCount == 14 })
	for range 300 {
		s := tree.Snapshot(q)
		if err := check(s); err != nil {
			t.Fatalf("%+v: %v", q, err)
		}
		n := s.Nodes[random.IntN(len(s.Nodes))]
		q.Keep = n.Place()
		if n.Depth > 1 {
			q.Show[n.ID] = random.IntN(4)
		}
		if n.Alike != nil {
			merged++
		}
	}
	if merged == 0 {
		t.Error("no merged node was opened")
	}
}
