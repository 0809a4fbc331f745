package play

import (
	"fmt"
	"strings"
	"testing"

	"canopy/scenarios"
)

func TestTreesAndLessonsShareAScript(t *testing.T) {
	const text = "canopy script 1\nlesson race\n1s pause\n  TREE a\n    seed takes=1s\n\n    # why\n    2s\n    seed 7\n    2s cancel a/2s\ntree b\nlesson any\n"
	scenes := must(ReadScript(strings.NewReader(text), scenarios.All()))
	var got strings.Builder
	if err := WriteScript(&got, scenes[1]); err != nil || got.String() != "canopy script 1\n\ntree a\n  seed takes=1s\n  2s\nseed 7\n2s cancel a/2s\n" {
		t.Errorf("%v\n%s", err, &got)
	}
	if len(scenes) != 4 || scenes[2].Lesson.Tree.Name != "b" || scenes[3].Lesson.ID != "any" {
		t.Errorf("the scenes are %v", scenes)
	}
}

func TestAWrongTreeGivesItsLineInTheScript(t *testing.T) {
	for text, want := range map[string]string{
		"tree a\n  b fails\n  c\n1s pause":      "line 3: b never ends",
		"tree a\n  b\n  c fails":                "line 4: c never ends",
		"tree a\n  b wait=x":                    "line 3: wait must be all, race or any",
		"tree a\nb takes=1s":                    `line 3: a line starts with lesson, tree, seed, set, a time such as 1.5s or a step such as #120, not "b"; a node is indented`,
		"tree a\n  b\n1s pause\n  c":            "line 5: a line starts with",
		"tree\n  b":                             "line 2: tree needs a name",
		"tree a\n  b\nset rows=1":               "line 4: a has no setting",
		"tree a\n  b\xff":                       "line 3: this is not UTF-8",
		"lesson race\nset tokyo=x\ntree a\n  b": "line 3: tokyo must be",
	} {
		if _, err := ReadScript(strings.NewReader("canopy script 1\n"+text), scenarios.All()); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}
