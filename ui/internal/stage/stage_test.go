package stage

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

type body = func(context.Context) error

var names = []string{"a", "card", "fraud-check", "결제", "a-name-that-is-far-too-long-for-any-box", "é👩‍👩‍👧", "esc\x1b[2J", "7"}

// randomTree builds all of its nodes at time 0. From 1s on, only their states change.
func randomTree(random *rand.Rand, depth int) body {
	type child struct {
		name string
		run  body
	}
	var children []child
	strategy, inGroup, piped := engine.Strategy(random.IntN(3)), random.IntN(4) == 0, random.IntN(4) == 0
	for i := range 1 + random.IntN(4) {
		name := fmt.Sprint(names[random.IntN(len(names))], string(rune('p'+i)))
		switch random.IntN(7) {
		case 0, 1, 2:
			if depth > 0 {
				children = append(children, child{name, randomTree(random, depth-1)})
				break
			}
			fallthrough
		case 3, 4, 5:
			children = append(children, child{name, randomLeaf(random)})
		default:
			for n := range []int{4, 7, 12, 60}[random.IntN(4)] {
				children = append(children, child{fmt.Sprint(name, "-", n+1), randomLeaf(random)})
			}
		}
	}
	return func(ctx context.Context) error {
		if inGroup {
			pool := engine.NewPool(ctx, "pool")
			for _, c := range children {
				pool.Spawn(c.name, c.run)
			}
			return pool.Wait(ctx, engine.Forever)
		}
		scope := engine.NewScope(ctx, "parts", strategy)
		for _, c := range children {
			scope.Spawn(c.name, c.run)
		}
		if piped {
			scope.Spawn("pipeline", pipeline)
		}
		return scope.Wait(ctx, engine.Forever)
	}
}

func pipeline(ctx context.Context) error {
	queue := engine.NewChannel[int](ctx, "queue", 2)
	engine.Spawn(ctx, "sender", func(ctx context.Context) error {
		for {
			if err := queue.Send(ctx, 0); err != nil {
				return engine.NoRestart(err)
			}
		}
	})
	engine.Spawn(ctx, "receiver", func(ctx context.Context) error {
		return engine.NoRestart(queue.Each(ctx, func(context.Context, int) error { return engine.Sleep(ctx, time.Second) }))
	})
	return nil
}

func randomLeaf(random *rand.Rand) body {
	takes, fails := time.Second+time.Duration(random.IntN(9000))*time.Millisecond, random.IntN(12) == 0
	return func(ctx context.Context) error {
		if err := engine.Sleep(ctx, takes); err != nil || !fails {
			return err
		}
		return engine.NoRestart(errors.New("카드 was declined by the bank, for a reason that takes many words"))
	}
}

func start(t testing.TB, run body) *engine.Simulation {
	sim := engine.NewSimulation(1, "root", run)
	t.Cleanup(sim.Close)
	_ = sim.Run(engine.Moment{At: time.Millisecond})
	return sim
}

// A picture is a stage and its drawing.
type picture struct {
	*Stage
	text.Screen
}

func draw(s *engine.Snapshot, size image.Point, cursor int) picture {
	stage := New(observe.Outline(s, false), size.X, size.Y)
	return picture{stage, stage.Draw(View{
		Snapshot: s, Cursor: cursor, Corner: stage.Pan(image.Point{}, max(0, cursor)), Detail: func(r observe.Row) string { return r.Node.Path },
	}, size.Y)}
}

func (p picture) String() string { return text.Painter{}.Paint(p.Screen) }

// rects returns where each item is, by the path of its last row.
func (p picture) rects() map[string]image.Rectangle {
	rects := map[string]image.Rectangle{}
	for _, level := range p.levels {
		for _, it := range level {
			last := p.rows[it.rows[len(it.rows)-1]]
			rects[fmt.Sprint(last.Node.Path, last.More)] = it.rect
		}
	}
	return rects
}

func (p picture) check(t *testing.T, cursor int) {
	t.Helper()
	fail := func(format string, args ...any) {
		t.Helper()
		t.Fatalf("%s at %v:\n%s", fmt.Sprintf(format, args...), p.room, p)
	}
	bounds, above := image.Rectangle{Max: p.room}, 0
	if p.scale == panning {
		bounds = bounds.Union(image.Rectangle{Max: p.size})
	}
	for _, level := range p.levels {
		bottom, busEnd := 0, 0
		for i, it := range level {
			if !it.rect.In(bounds) || it.rect.Min.Y < above || i > 0 && it.rect.Min.X < level[i-1].rect.Max.X {
				fail("%s at %v overlaps or overflows", p.rows[it.rows[0]].Node.Path, it.rect)
			}
			if len(it.children) > 0 {
				if it.bus().left < busEnd {
					fail("the edges of %s cross others", p.rows[it.rows[0]].Node.Path)
				}
				busEnd = it.bus().right
			}
			bottom = max(bottom, it.rect.Max.Y)
		}
		above = bottom + 1
	}
	for _, line := range p.Screen {
		if line.Width() != p.room.X || strings.Contains(line.String(), "\x1b") {
			fail("%q is %d wide", line, line.Width())
		}
	}
	at := p.rectOf(cursor).Min.Sub(p.Pan(image.Point{}, cursor))
	if owner := p.At(at.X, at.Y).Owner; owner != (text.Owner{Node: p.rows[cursor].Node.ID, More: p.rows[cursor].More}) {
		fail("the selected %s is not in view", p.rows[cursor].Node.Path)
	}
}

func TestRandomTreesFitAndKeepStill(t *testing.T) {
	compared, used := 0, map[scale]bool{}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 13))
		sim := start(t, randomTree(random, random.IntN(4)))
		size := image.Pt(50+random.IntN(1+random.IntN(200)), 2+random.IntN(45))
		query := engine.Query{Budget: 400, Steady: true}
		first := draw(sim.Snapshot(query), size, 0)
		used[first.scale] = true
		if resized := (picture{Stage: New(first.rows, 70, 9).Resize(size.X, size.Y)}); fmt.Sprint(resized.rects()) != fmt.Sprint(first.rects()) {
			t.Fatalf("seed %d: a resized stage differs from a new one", seed)
		}
		for moment := time.Second; moment < 12*time.Second; moment += 2 * time.Second {
			_ = sim.Run(engine.Moment{At: moment})
			_ = sim.Do(engine.Command{Verb: engine.VerbCancel, Path: first.rows[random.IntN(len(first.rows))].Node.Path})
			for range random.IntN(4) {
				sim.Step(moment)
			}
			s := sim.Snapshot(query)
			cursor := random.IntN(len(observe.Outline(s, false)))
			later := draw(s, size, cursor)
			later.check(t, cursor)
			if !sameNodes(first, later) {
				continue
			}
			compared++
			if before, after := first.rects(), later.rects(); fmt.Sprint(before) != fmt.Sprint(after) {
				t.Fatalf("seed %d: boxes moved from\n%s\nto\n%s", seed, first, later)
			}
		}
	}
	if compared < 1200 || len(used) < 20 {
		t.Errorf("only %d pictures were compared, at %d scales", compared, len(used))
	}
}

// sameNodes is false if the engine's sample of a crowd took other parents or unlike leaves.
func sameNodes(a, b picture) bool {
	before, after := a.rects(), b.rects()
	for path := range before {
		if _, ok := after[path]; !ok {
			return false
		}
	}
	return len(before) == len(after)
}

func TestArrowsReachEveryRow(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 14))
		s := start(t, randomTree(random, random.IntN(3))).Snapshot(engine.Query{Budget: 160})
		p := draw(s, image.Pt(50+random.IntN(100), 4+random.IntN(30)), 0)
		reached := map[int]bool{0: true}
		for todo := []int{0}; len(todo) > 0; todo = todo[1:] {
			for _, direction := range []image.Point{Left, Right, Up, Down} {
				to := p.Move(todo[0], direction)
				if step := p.rectOf(to).Min.Sub(p.rectOf(todo[0]).Min); step.X*direction.X+step.Y*direction.Y < 0 {
					t.Fatalf("seed %d: %v from row %d goes the other way:\n%s", seed, direction, todo[0], p)
				}
				if !reached[to] {
					reached[to], todo = true, append(todo, to)
				}
			}
		}
		if len(reached) != len(p.rows) {
			t.Fatalf("seed %d: arrows reach %d of %d rows:\n%s", seed, len(reached), len(p.rows), p)
		}
	}
}

// nested is a full tree of coroutines that wait to be cancelled.
func nested(depth, fanout int) body {
	return func(ctx context.Context) error {
		if depth == 0 {
			return engine.Sleep(ctx, engine.Forever)
		}
		parts := engine.NewScope(ctx, "parts")
		for i := range fanout {
			parts.Spawn(fmt.Sprint("part-", i+1), nested(depth-1, fanout))
		}
		return parts.Wait(ctx, engine.Forever)
	}
}

func TestAFailureIsRedAllTheWayUpAndFilledOnlyAtItsCause(t *testing.T) {
	sim := start(t, nested(2, 2))
	if err := sim.Do(engine.Command{Verb: engine.VerbFail, Path: "root/parts/part-1/parts/part-2"}); err != nil {
		t.Fatal(err)
	}
	_ = sim.Run(engine.Moment{At: time.Second})
	p := draw(sim.Snapshot(engine.Query{}), image.Pt(80, 22), -1)
	places := p.endingPlaces()
	for i, row := range p.rows {
		corner := p.rectOf(i).Min
		const cause = "root/parts/part-1/parts/part-2"
		style := p.At(corner.X, corner.Y).Style
		red, filled := style%theme.Bold == theme.Bad, style&theme.Reverse != 0
		if red != strings.HasPrefix(cause, row.Node.Path) || filled != (row.Node.Path == cause) || filled != (places[i] == 1) {
			t.Errorf("%s: red is %v, filled is %v, and its place is %d:\n%s", row.Node.Path, red, filled, places[i], p)
		}
		if row.Parent >= 0 && places[i] >= places[row.Parent] {
			t.Errorf("%s is numbered after its parent:\n%s", row.Node.Path, p)
		}
	}
	if up, down := strings.Count(p.String(), theme.Up), strings.Count(p.String(), theme.Down); up != 6 || down != 4 {
		t.Errorf("%d marks go up and %d down:\n%s", up, down, p)
	}
}

func TestAPipeStandsBetweenItsEndsToTheLast(t *testing.T) {
	sim := start(t, pipeline)
	for range 2 {
		p := draw(sim.Snapshot(engine.Query{}), image.Pt(80, 22), 0)
		if got := strings.Join(strings.Fields(p.String()), " "); !strings.Contains(got, "sender │►████") || !strings.Contains(got, "█►│ receiver") {
			t.Errorf("no pipe from sender to receiver:\n%s", p)
		}
		_ = sim.Do(engine.Command{Verb: engine.VerbCancel, Path: "root"})
		_ = sim.Run(engine.Moment{At: time.Second})
	}
}

func TestTheCauseOfAFailureIsAlwaysTold(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 15))
		sim := start(t, randomTree(random, random.IntN(3)))
		size, query := image.Pt(50+random.IntN(80), 8+random.IntN(20)), engine.Query{Budget: 400, Steady: true}
		first := draw(sim.Snapshot(query), size, 0)
		victim := first.rows[len(first.rows)-1-random.IntN(min(3, len(first.rows)))]
		if first.scale == panning || victim.More || sim.Do(engine.Command{Verb: engine.VerbFail, Path: victim.Node.Path}) != nil {
			continue
		}
		_ = sim.Run(engine.Moment{At: 2 * time.Millisecond})
		query.Keep = victim.Node.Path
		if p := draw(sim.Snapshot(query), size, 0); !strings.Contains(p.String(), "injected") {
			t.Errorf("seed %d: nothing says why %s failed:\n%s", seed, victim.Node.Path, p)
		}
	}
}

func TestANoteBreaksOnlyBetweenWords(t *testing.T) {
	for words, want := range map[string]string{
		"by its deadline":           "[by its deadline] true",
		"unauthenticated":           "[unauthe…] false",
		"no route to the warehouse": "[no route to the …] false",
	} {
		if got := fmt.Sprint(wrap(words, 8, 2)); got != want {
			t.Errorf("%s: got %s, want %s", words, got, want)
		}
	}
}

func TestATeamShowsItsNameAndItsOrderOfEnding(t *testing.T) {
	sim := start(t, func(ctx context.Context) error {
		for i := range 12 {
			engine.Spawn(ctx, fmt.Sprint("writer-", i+1), func(ctx context.Context) error { return engine.Sleep(ctx, time.Duration(12-i)*time.Second) })
		}
		return nil
	})
	_ = sim.Run(engine.Moment{At: time.Minute})
	s := sim.Snapshot(engine.Query{Steady: true})
	for size, wants := range map[image.Point][]string{
		{100, 10}: {"↑ writer ×12", "12th"},
		{60, 12}:  {"writer ×12", "✓1 12th", "✓12 1st"},
		{50, 3}:   {"12✓", " 1✓"},
		{30, 3}:   {"1-12 ×12"},
	} {
		for _, want := range wants {
			if p := draw(s, size, 0); !strings.Contains(p.String(), want) {
				t.Errorf("%v lacks %q:\n%s", size, want, p)
			}
		}
	}
}

func TestACountedBoxIsNeverEmpty(t *testing.T) {
	s := &engine.Snapshot{Nodes: []engine.Node{
		{ID: 1, Name: "main", Path: "main", Children: 4, Unlisted: 3, Scope: &engine.ScopeInfo{}},
		{ID: 2, Parent: 1, Depth: 1, Name: "handlers", Path: "main/handlers", Scope: &engine.ScopeInfo{}},
	}}
	if p := draw(s, image.Pt(80, 18), 0).String(); !strings.Contains(p, "3 more") || !strings.Contains(p, "not drawn") {
		t.Error(p)
	}
}

// BenchmarkFrame is all that the stage does for a frame: snapshot, layout and drawing.
func BenchmarkFrame(b *testing.B) {
	sim := start(b, nested(5, 10))
	if alive := sim.Snapshot(engine.Query{Budget: 1}).Nodes[0].Below.Alive; alive != 111_110 {
		b.Fatal(alive, "coroutines")
	}
	for _, size := range []image.Point{{80, 18}, {200, 50}} {
		b.Run(fmt.Sprintf("%dx%d", size.X, size.Y), func(b *testing.B) {
			for b.Loop() {
				draw(sim.Snapshot(engine.Query{Budget: 160, Recent: 120, Steady: true}), size, 0)
			}
		})
	}
}
