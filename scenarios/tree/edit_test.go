package tree_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"canopy/scenarios/tree"
	"canopy/scenarios/tree/internal/random"
)

func TestEditsMakeRoomForWhatIsAsked(t *testing.T) {
	root := parse(t, "tree r\n  p wait=race\n    a stubborn=1s\n  b")
	for _, c := range []struct{ edit, path, want string }{
		{"add worker times=2", "r/p/a", "r/p/a/worker-1: p wait=race|a|worker times=2|b"},
		{"remove", "r/p/a", "r/p: p|b"},
		{"strategy isolate", "r/p", "r/p: p strategy=isolate|a stubborn=1s|b"},
		{"fails no luck", "r/b", `r/b: p wait=race|a stubborn=1s|b takes=1s fails="no luck"`},
		{"sends q", "r/b", "r/b: p wait=race|a stubborn=1s|b sends=q|channel q size=4"},
		{"times 2", "r/b", "r/b-1: p wait=race|a stubborn=1s|b times=2"},
		{"name c", "r/b", "r/c: p wait=race|a stubborn=1s|c"},
		{"stubborn", "r/p/a", "r/p/a: p wait=race|a|b"},
	} {
		change, err := apply(root, c.path, c.edit)
		if err != nil {
			t.Fatal(err)
		}
		var lines []string
		for n := range change.Root.Walk() {
			lines = append(lines, n.Line())
		}
		if got := change.Path + ": " + strings.Join(lines[1:], "|"); got != c.want {
			t.Errorf("%s at %s gives %s", c.edit, c.path, got)
		}
	}
}

func apply(root *tree.Node, path, edit string) (tree.Change, error) {
	switch key, value, _ := strings.Cut(edit, " "); key {
	case "add":
		return tree.Add(root, path, value)
	case "remove":
		return tree.Remove(root, path)
	default:
		return tree.Set(root, path, key, value)
	}
}

func TestAPathFollowsItsNodeThroughAnEdit(t *testing.T) {
	root := parse(t, "tree r\n  p times=3\n    a\n  q")
	for edit, want := range map[string]string{
		"name s":  "r/s-1/a r/s-3/a r/q",
		"times 2": "r/p-1/a  r/q",
		"times":   "r/p/a  r/q",
		"remove":  "  r/q",
	} {
		c, err := apply(root, "r/p-2", edit)
		if got := c.Follow("r/p-1/a") + " " + c.Follow("r/p-3/a") + " " + c.Follow("r/q"); err != nil || got != want {
			t.Errorf("after %s: %q, %v", edit, got, err)
		}
	}
}

func TestAnyEditGivesATreeThatCanBeSavedAndLeavesTheOldOne(t *testing.T) {
	r, accepted := rand.New(rand.NewPCG(3, 0)), 0
	for range 100 {
		root := random.Tree(r)
		for range 20 {
			n, path := root, root.Name
			for len(n.Children) > 0 && r.IntN(4) > 0 {
				n = n.Children[r.IntN(len(n.Children))]
				path += "/" + slices.Collect(n.Names())[0]
			}
			edits := []string{"remove", "add " + n.FreeName("worker"), "add channel q", "name channel", "name a b", "name z"}
			for _, field := range tree.Fields(root, path) {
				edits = append(edits, field.Key, field.Key+" "+field.Example)
			}
			before := root.String()
			change, err := apply(root, path, edits[r.IntN(len(edits))])
			if root.String() != before {
				t.Fatalf("an edit changed the old tree:\n%s", before)
			}
			if err == nil {
				root, accepted = change.Root, accepted+1
				checkRoundTrip(t, root)
				if root.Find(change.Path) == nil {
					t.Fatalf("%s is not in\n%s", change.Path, root)
				}
			}
		}
	}
	if accepted < 1000 {
		t.Errorf("only %d edits were accepted", accepted)
	}
}
