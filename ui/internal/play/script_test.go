package play

import (
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"canopy/engine"
)

const talk = `lesson cancel-tree
0s caption A shop
0s pause
2s caption Now a cancel
2s pause
2s cancel shop/search
3s caption Gone
3s pause
3s end
lesson deadlock
0s caption Stuck
1h caption For good
1h pause
`

func TestAClickerGoesOnAndBackThroughPauses(t *testing.T) {
	p := start(t, scenesOf(talk)...)
	expect := func(caption string, commands int) {
		t.Helper()
		watch(p, 20*time.Second)
		if f := p.Status(); !f.Paused || f.Caption != caption || f.Commands != commands {
			t.Fatalf("paused %v at %q after %d commands, want %q after %d", f.Paused, f.Caption, f.Commands, caption, commands)
		}
	}
	expect("A shop", 0)
	p.GoOn()
	expect("Now a cancel", 0)
	p.GoOn()
	expect("Gone", 1)
	p.GoOn()
	expect("For good", 0)
	if f := p.Status(); !f.SceneOver || f.Outcome != engine.OutcomeDeadlock {
		t.Fatalf("the last scene is at %s", f.Outcome)
	}
	p.GoBack()
	expect("Gone", 1)
	p.GoBack()
	expect("Now a cancel", 0)
	p.GoBack()
	expect("A shop", 0)
	p.GoBack()
	expect("A shop", 0)

	p.GoOn()
	p.GoOn() // a second click skips the wait
	if f := settle(p); f.Caption != "Now a cancel" || !f.Paused {
		t.Errorf("skipped to %q", f.Caption)
	}
}

func TestNoSceneTrapsThePresenter(t *testing.T) {
	endless := start(t, scenesOf("lesson cancel-tree\n1s caption hi\nlesson all")...)
	watch(endless, 2*time.Second)

	cutShort := start(t, scenesOf("lesson cancel-tree\n0s caption hi\n1s cancel shop\n2s cancel shop/search\nlesson all")...)
	if frames := watch(cutShort, 5*time.Second); frames[len(frames)-1].Upcoming != nil {
		t.Error("an ended run still announces a command")
	}
	for _, p := range []*Player{endless, cutShort} {
		p.GoOn()
		if settle(p).Lesson.ID != "all" {
			t.Errorf("still in %s", p.Status().Lesson.ID)
		}
	}
}

func TestOnlyASelectOfAPathThatNeverExistsIsReported(t *testing.T) {
	scenes := scenesOf(`lesson orphans
0s select app/worker-2
1s select app/upload
2s select app/uplaod
4s select app/worker-1`)
	if got := slices.Collect(maps.Keys(scenes[0].MissingPaths())); !slices.Equal(got, []string{"app/uplaod"}) {
		t.Errorf("missing: %q", got)
	}
	p := New(scenes, true)
	defer p.Close()
	var notices []string
	for _, f := range watch(p, 5*time.Second) {
		if f.Notice != "" {
			notices = append(notices, fmt.Sprint(f.Now, " ", f.Notice))
		}
	}
	if want := []string{"2s The script selects app/uplaod, but this run has no such node."}; !slices.Equal(notices, want) {
		t.Errorf("notices %q, want %q", notices, want)
	}
}

func TestLookingForAMissingPathEndsInALessonThatDoesNot(t *testing.T) {
	scene := scenesOf("lesson cancel-tree\n0s select nowhere\n100000h end")[0]
	if !scene.MissingPaths()["nowhere"] {
		t.Error("the path was not reported")
	}
}

// longScript has a command and a mark in each of its first count milliseconds.
func longScript(count int) string {
	var text strings.Builder
	text.WriteString("lesson cancel-tree\n")
	for i := range count {
		fmt.Fprintf(&text, "%dms strategy shop isolate\n%[1]dms select shop\n", i)
	}
	return text.String()
}

func bytesAllocated(do func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestALongScriptCostsInProportionAndAFrameNoMore(t *testing.T) {
	cost := func(count int) (whole, frame uint64) {
		whole = bytesAllocated(func() {
			p := start(t, scenesOf(longScript(2*count))...)
			p.SkipTo(engine.Moment{At: time.Duration(count-1) * time.Millisecond})
			if f := settle(p); f.Commands != count || f.Waiting != count {
				t.Fatalf("%d landed and %d wait, want %d each", f.Commands, f.Waiting, count)
			}
			frame = bytesAllocated(func() { settle(p) })
			p.StepBack()
			if err := WriteScript(io.Discard, p.Scene()); err != nil {
				t.Fatal(err)
			}
		})
		return whole, frame
	}
	whole, frame := cost(500)
	wholeOfMore, frameOfMore := cost(4000)
	if wholeOfMore > 12*whole || frameOfMore > 2*frame {
		t.Errorf("with 8 times the lines, all went from %d to %d bytes and a frame from %d to %d", whole, wholeOfMore, frame, frameOfMore)
	}
}
