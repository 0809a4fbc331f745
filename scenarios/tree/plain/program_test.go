package plain_test

import (
	"flag"
	"fmt"
	"go/format"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"canopy/engine"
	"canopy/scenarios/tree"
	"canopy/scenarios/tree/internal/random"
	"canopy/scenarios/tree/plain"
)

var (
	seed     = flag.Uint64("seed", 1, "of the generated programs")
	programs = flag.Int("programs", 40, "how many to generate")
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(scene plain.Scene) *engine.Simulation {
	body, options := tree.Program(scene.Root)
	sim := engine.NewSimulation(scene.Seed, scene.Root.Name, body, options...)
	sim.Schedule(scene.Cues...)
	return sim
}

// engineEndings returns a word for each node that the engine has run.
func engineEndings(scene plain.Scene) map[string]string {
	sim := start(scene)
	defer sim.Close()
	_ = sim.Run(scene.End)
	endings := map[string]string{}
	for i, n := range sim.Snapshot(engine.Query{}).Nodes {
		if i == 0 || n.Kind == engine.KindCoroutine {
			endings[n.Path] = "still"
			if n.State.Ended() {
				endings[n.Path] = n.State.String()
			}
		}
	}
	return endings
}

// randomScene gives up to three commands, each to a node that is there at its time.
func randomScene(r *rand.Rand) plain.Scene {
	scene := plain.Scene{Root: random.Tree(r), End: engine.Moment{At: 6*time.Second + random.Time(r, 20*time.Second)}}
	var at time.Duration
	for range r.IntN(4) {
		at += random.Time(r, 2*time.Second)
		sofar := scene
		sofar.End.At = at
		paths := slices.Sorted(maps.Keys(engineEndings(sofar)))
		c := engine.Command{Path: paths[r.IntN(len(paths))]}
		if c.Path != scene.Root.Name && r.IntN(3) == 0 {
			c.Verb = engine.VerbFail
		}
		scene.Cues = append(scene.Cues, engine.Cue{When: engine.Moment{At: at}, Command: c})
	}
	return scene
}

// hasOneEnding reports whether the endings depend neither on who runs first within an
// instant, nor on the 5 ms by which a program's commands and end come late.
func hasOneEnding(scene plain.Scene) bool {
	want := engineEndings(scene)
	scene.Cues = slices.Clone(scene.Cues)
	for i := range scene.Cues {
		scene.Cues[i].When.At += 5 * time.Millisecond
	}
	scene.End.At += 5 * time.Millisecond
	for scene.Seed = range uint64(40) {
		if !maps.Equal(engineEndings(scene), want) {
			return false
		}
	}
	return true
}

// newModule makes a module that needs no more than what canopy's own has downloaded.
func newModule(t *testing.T) (dir string, write func(name, text string)) {
	dir = t.TempDir()
	write = func(name, text string) {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	mod, err := os.ReadFile("../../../go.mod")
	must(t, err)
	sum, err := os.ReadFile("../../../go.sum")
	must(t, err)
	write("go.mod", fmt.Sprintf("module example\n%s\nrequire %s\n",
		regexp.MustCompile(`(?m)^go \S+`).Find(mod), regexp.MustCompile(`golang.org/x/sync \S+`).Find(mod)))
	write("go.sum", string(sum))
	return dir, write
}

const runner = `package example

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"
%s)

func Test(t *testing.T) {
	for _, main := range []func(){%s} {
		synctest.Test(t, func(*testing.T) {
			fmt.Println("=== program")
			main()
			time.Sleep(time.Hour) // for the nodes that are slow to stop
		})
	}
	fmt.Println("=== program")
}
`

func TestGeneratedProgramsEndAsTheEngineDoes(t *testing.T) {
	dir, write := newModule(t)
	r := rand.New(rand.NewPCG(*seed, 0))
	var scenes []plain.Scene
	var imports, mains string
	for len(scenes) < *programs {
		scene := randomScene(r)
		if !hasOneEnding(scene) {
			continue
		}
		source, err := plain.Program(scene)
		must(t, err)
		name := fmt.Sprint("p", len(scenes))
		write(name+"/main.go", strings.Replace(string(source), "package main", "package "+name, 1))
		write(name+"/export.go", "package "+name+"\n\nvar MAIN = main\n")
		imports, mains = imports+fmt.Sprintf("\t%q\n", "example/"+name), mains+name+".MAIN, "
		if len(scenes)%4 == 0 { // the listing must compile too
			write(name+"/listing/main.go", strings.Replace(plain.List(scene.Root).Source, "package main", "package listing", 1))
			imports += fmt.Sprintf("\t_ %q\n", "example/"+name+"/listing")
		}
		scenes = append(scenes, scene)
	}
	write("all_test.go", fmt.Sprintf(runner, imports, mains))
	run := exec.Command("go", "test", "-trimpath", "-vet=off", "-cpu=1", "-count=1", "-v", ".")
	run.Dir, run.Env = dir, append(os.Environ(), "GOPROXY=off", "GOFLAGS=", "GOWORK=off")
	out, err := run.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	reports := strings.Split(string(out), "=== program\n")[1:]
	seen := map[string]int{}
	for i, scene := range scenes {
		want := engineEndings(scene)
		got := readReport(reports[i], scene.Root.Name, want)
		for path, ending := range want {
			seen[ending]++
			if got[path] != ending {
				t.Errorf("%s: the program says %q, and the engine %q", path, got[path], ending)
			}
		}
		if !maps.Equal(got, want) {
			t.Errorf("the endings differ at %s for\n%s%v\n%s", scene.End, scene.Root, scene.Cues, reports[i])
		}
	}
	if len(seen) != 4 {
		t.Errorf("the programs should show all four endings, and show %v", seen)
	}
}

// readReport leaves out a task that never left its queue, for which the engine makes no node.
func readReport(report, root string, ran map[string]string) map[string]string {
	endings := map[string]string{}
	for line := range strings.Lines(report) {
		words := strings.Fields(line)
		queued := strings.HasSuffix(line, " cancelled before it started\n") && ran[words[0]] == ""
		if !queued && (words[0] == root || strings.HasPrefix(words[0], root+"/")) {
			endings[words[0]] = strings.TrimSuffix(words[1], ":")
		}
	}
	return endings
}

func TestAListingIsFormattedAndMarksTheLineOfEachWait(t *testing.T) {
	waits := map[engine.WaitKind]*regexp.Regexp{
		engine.WaitWork:    regexp.MustCompile(`work\(ctx|<-ctx.Done\(\) //|cleanUp\(ctx`),
		engine.WaitCompute: regexp.MustCompile(`time.Sleep`),
		engine.WaitSend:    regexp.MustCompile(`case \S+ <- i:`),
		engine.WaitReceive: regexp.MustCompile(`ok := <-`),
		engine.WaitScope:   regexp.MustCompile(`g.Wait\(\)`),
		engine.WaitFuture:  regexp.MustCompile(`g.Wait\(\)`),
	}
	r, seen := rand.New(rand.NewPCG(2, 0)), map[engine.WaitKind]bool{}
	for range 200 {
		scene := randomScene(r)
		listing := plain.List(scene.Root)
		formatted, err := format.Source([]byte(listing.Source))
		must(t, err)
		if string(formatted) != listing.Source {
			t.Fatalf("gofmt would change\n%s\nto\n%s", listing.Source, formatted)
		}
		sim := start(scene)
		_ = sim.Run(engine.Moment{At: random.Time(r, 4*time.Second)})
		s := sim.Snapshot(engine.Query{})
		sim.Close()
		listing.Mark(s)
		for _, n := range s.Nodes {
			if n.Wait == nil || waits[n.Wait.Kind] == nil {
				continue
			}
			seen[n.Wait.Kind] = true
			if line := strings.Split(listing.Source, "\n")[n.Stack[0].Line-1]; !waits[n.Wait.Kind].MatchString(line) {
				t.Fatalf("%s is %s, but is marked at %q", n.Path, n.Wait.Phrase(), line)
			}
		}
	}
	if len(seen) != len(waits) {
		t.Errorf("only these kinds of wait were seen: %v", seen)
	}
}

func TestAProgramTakesAnEarlyStrategyAndRefusesWhatItCannotReplay(t *testing.T) {
	root, err := tree.Parse("tree shop\n  pay takes=2s fails\n  ship takes=9s\n")
	must(t, err)
	for commands, want := range map[string]string{
		"1s strategy shop isolate":                           "logFailure(track(ctx, \"pay\", pay))",
		"1s strategy shop isolate; 3s strategy shop restart": "write strategy=restart in the tree",
		"1s cancel shop/post":                                "no node is at shop/post; choose from shop, shop/pay, shop/ship",
		"#1 cancel shop/pay/":                                `{0, "cancel shop/pay"}`,
	} {
		scene := plain.Scene{Root: root, End: engine.Moment{At: time.Minute}}
		for text := range strings.SplitSeq(commands, ";") {
			cue, err := engine.ParseCue(text)
			must(t, err)
			scene.Cues = append(scene.Cues, cue)
		}
		source, err := plain.Program(scene)
		if got := fmt.Sprint(string(source), err); !strings.Contains(got, want) {
			t.Errorf("%s: want %s in\n%s", commands, want, got)
		}
	}
}
