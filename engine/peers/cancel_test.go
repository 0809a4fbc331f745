package peers

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"canopy/engine"
)

const (
	treeDepth  = 5
	treeFanout = 10
	treeSize   = 111_110

	maxKilobytesEach = 3.3
)

// cancelTree times a tree of waiting goroutines from its cancel until all have
// ended, and weighs it beforehand: heap and stacks.
var cancelTree = work{
	name:    "cancel",
	canopy:  canopyCancel,
	peers:   []contender{{"errgroup tree", errgroupCancel}},
	targets: []target{{peers: []string{"errgroup tree"}, plain: 1.1}},
}

func canopyCancel(t *testing.T, m *meter, history bool) {
	var grown sync.WaitGroup
	var level func(depth int) func(context.Context) error
	level = func(depth int) func(context.Context) error {
		if depth == treeDepth {
			return func(ctx context.Context) error {
				grown.Done()
				return engine.Sleep(ctx, engine.Forever)
			}
		}
		child := level(depth + 1)
		return func(ctx context.Context) error {
			scope := engine.NewScope(ctx, "children")
			for range treeFanout {
				scope.Spawn("child", child)
			}
			grown.Done()
			return scope.Wait(ctx, engine.Forever)
		}
	}
	watched(t, history, func(ctx context.Context) error {
		var top engine.Coroutine
		m.weigh(&grown, func() { top = engine.Spawn(ctx, "top", level(0)) })
		top.Cancel(ctx)
		checkCancelled(t, top.Await(ctx))
		return nil
	})
}

func errgroupCancel(t *testing.T, m *meter) {
	var grown sync.WaitGroup
	var level func(ctx context.Context, depth int) error
	level = func(ctx context.Context, depth int) error {
		if depth == treeDepth {
			grown.Done()
			<-ctx.Done()
			return ctx.Err()
		}
		group, ctx := errgroup.WithContext(ctx)
		for range treeFanout {
			group.Go(func() error { return level(ctx, depth+1) })
		}
		grown.Done()
		return group.Wait()
	}
	ctx, cancel := context.WithCancel(t.Context())
	var top errgroup.Group
	m.weigh(&grown, func() { top.Go(func() error { return level(ctx, 0) }) })
	cancel()
	checkCancelled(t, top.Wait())
}

// weigh grows a tree, notes its memory and starts the clock.
func (m *meter) weigh(grown *sync.WaitGroup, grow func()) {
	grown.Add(treeSize + 1)
	descriptor := descriptorBytes()
	before := memoryInUse()
	grow()
	grown.Wait()
	m.bytesEach = (memoryInUse()-before)/treeSize + descriptor
	m.start()
}

func memoryInUse() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc + stats.StackInuse)
}

// descriptorBytes is what the runtime keeps of a goroutine forever. Later trees
// reuse it, so weigh would miss it.
var descriptorBytes = sync.OnceValue(func() int {
	var all sync.WaitGroup
	heapAfter := func(count int) int {
		var started sync.WaitGroup
		started.Add(count)
		for range count {
			all.Go(func() { started.Done(); started.Wait() })
		}
		all.Wait()
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second one empties the runtime's caches
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	const more = treeSize / 4
	before := heapAfter(treeSize)
	return (heapAfter(treeSize+more) - before) / more
})

func checkCancelled(t *testing.T, err error) {
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the tree ended with %v, want a cancellation", err)
	}
}
