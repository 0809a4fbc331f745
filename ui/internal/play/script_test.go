package play

import (
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"canopy/engine"
	"canopy/scenarios"
)

func TestABadLineGivesItsNumberAndItsFault(t *testing.T) {
	const head = "canopy script 1\nlesson cancel-tree\n"
	for text, want := range map[string]string{
		"":                                     "names no lesson",
		"lesson import":                        "line 1: a script starts with",
		"# talk\ncanopy script 2":              "line 2: the script is of version 2",
		"canopy script 1\nseed 4":              `line 2: a line "lesson NAME" must come first`,
		"canopy script 1\n\nlesson nope":       "line 3: there is no lesson",
		head + "seed x":                        "line 3: the seed must be",
		head + "set colour=red":                "line 3: cancel-tree has no setting",
		head + "set depth=6\nset fanout=10\n":  "line 4: ",
		head + "soon cancel shop":              "line 3: a line starts with",
		head + "1s explode shop":               `line 3: unknown word "explode"`,
		head + "1s strategy shop calm":         "line 3: unknown strategy",
		head + "2s pause\n1s pause":            "line 4: 1s is earlier",
		head + "1s end\n2s pause":              "line 4: this lesson has already had its end",
		head + "1s speed warp":                 "line 3: the speed must be",
		head + "1s caption caf\xe9":            "line 3: this is not UTF-8",
		head + strings.Repeat("# x\n", 300000): "1 MiB",
	} {
		if _, err := ReadScript(strings.NewReader(text), scenarios.All()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gave %v, want %q", text, err, want)
		}
	}
}

func TestAScriptReadsAlikeHoweverItWasSaved(t *testing.T) {
	const clean = "canopy script 1\nlesson cancel-tree\nseed 7\n#3 caption 취소\n2s cancel shop/search\n"
	want := must(ReadScript(strings.NewReader(clean), scenarios.All()))[0]
	for name, text := range map[string]string{
		"crlf":   strings.ReplaceAll(clean, "\n", "\r\n"),
		"cr":     strings.ReplaceAll(clean, "\n", "\r"),
		"bom":    "\ufeff" + clean,
		"utf-16": must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"spaces": strings.ReplaceAll(strings.ReplaceAll(clean, " ", " \t "), "\n", "  \n\n# note\n  "),
	} {
		got := must(ReadScript(strings.NewReader(text), scenarios.All()))[0]
		if asJSON([]any{got.Cues, got.Marks, got.Settings.Seed}) != asJSON([]any{want.Cues, want.Marks, uint64(7)}) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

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
	p := start(t, script(talk)...)
	expect := func(caption string, commands int) {
		t.Helper()
		watch(p, 20*time.Second)
		if f := p.Frame(); !f.Paused || f.Caption != caption || f.Commands != commands {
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
	if f := p.Frame(); !f.SceneOver || f.Outcome != engine.OutcomeDeadlock {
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
	endless := start(t, script("lesson cancel-tree\n1s caption hi\nlesson all")...)
	watch(endless, 2*time.Second)

	cutShort := start(t, script("lesson cancel-tree\n0s caption hi\n1s cancel shop\n2s cancel shop/search\nlesson all")...)
	if frames := watch(cutShort, 5*time.Second); frames[len(frames)-1].Upcoming != nil {
		t.Error("an ended run still announces a command")
	}
	for _, p := range []*Player{endless, cutShort} {
		if p.GoOn(); settle(p).Lesson.ID != "all" {
			t.Errorf("still in %s", p.Frame().Lesson.ID)
		}
	}
}
