package engine_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"canopy/engine"
)

// busyShop has a request from each of the seconds 1 to count, and each request has two parts.
func busyShop(t *testing.T, count int, test func(tree *engine.Tree)) {
	synctest.Test(t, func(*testing.T) {
		idle := func(ctx context.Context) error { return engine.Sleep(ctx, engine.Forever) }
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		_ = engine.Run(ctx, "shop", func(ctx context.Context) error {
			engine.TreeOf(ctx).RecordAges()
			for range count {
				_ = engine.Sleep(ctx, time.Second)
				request := engine.NewScope(ctx, "request")
				request.Spawn("price", idle)
				request.Spawn("stock", idle)
			}
			synctest.Wait()
			test(engine.TreeOf(ctx))
			cancel()
			return nil
		})
	})
}

func mergedRows(tree *engine.Tree, q engine.Query) (*engine.Snapshot, string) {
	q.Merge = true
	s := tree.Snapshot(q)
	var rows []string
	for _, n := range s.Nodes[1:] {
		rows = append(rows, fmt.Sprintf("%d:%s×%d+%d", n.Depth, n.Name, n.Count(), n.Unlisted))
	}
	return s, strings.Join(rows, " ")
}

func TestAMergedListKeepsANodeBeyondItsScan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_ = engine.Run(t.Context(), "shop", func(ctx context.Context) error {
			for range 10_001 {
				engine.NewScope(ctx, "request")
			}
			engine.NewScope(ctx, "last")
			if s, rows := mergedRows(engine.TreeOf(ctx), engine.Query{Budget: 20, Keep: "shop/last"}); s.Find("shop/last") == nil {
				t.Errorf("it lists %s", rows)
			}
			return nil
		})
	})
}

func TestAlikeSiblingsMergeOpenAndKeepTheirPlace(t *testing.T) {
	busyShop(t, 100, func(tree *engine.Tree) {
		check := func(q engine.Query, want string) *engine.Snapshot {
			t.Helper()
			s, got := mergedRows(tree, q)
			if got != want {
				t.Errorf("%+v lists\n%s, want\n%s", q, got, want)
			}
			return s
		}
		merged := check(engine.Query{Budget: 20}, "1:request×100+0 2:price×100+0 2:stock×100+0").Nodes[1]
		if merged.Born != time.Second || merged.Below.Alive != 200 || merged.Path != "shop/request" {
			t.Errorf("it is not the sum with the oldest's age and path: %+v", merged)
		}
		check(engine.Query{Show: map[uint64]int{merged.ID: 0}}, "1:request×100+200")
		check(engine.Query{Show: map[uint64]int{merged.ID: 2}}, "1:request×100+98 2:request×1+2 2:request~2×1+2")
		check(engine.Query{Keep: "shop/request~7"}, "1:request~7×1+0 2:price×1+0 2:stock×1+0 1:request×99+0 2:price×99+0 2:stock×99+0")

		_ = tree.Do(engine.Command{Verb: engine.VerbCancel, Path: "shop/request"})
		synctest.Wait()
		next := check(engine.Query{}, "1:request×99+0 2:price×99+0 2:stock×99+0 1:request×1+2").Nodes[1]
		if next.ID != merged.ID || next.Place() != merged.Place() || next.Born != 2*time.Second {
			t.Errorf("after its oldest has ended it is %+v", next)
		}
	})
}

func TestTwoSiblingsStayApart(t *testing.T) {
	busyShop(t, 2, func(tree *engine.Tree) {
		if _, got := mergedRows(tree, engine.Query{}); strings.Contains(got, "×2") {
			t.Error(got)
		}
	})
}
