package ui

import (
	"context"
	"strings"
	"testing"

	"canopy/scenarios"
)

func TestALessonWithASlipIsRefusedAtOnce(t *testing.T) {
	run := func(context.Context, scenarios.Settings) error { return nil }
	for want, lesson := range map[string]*scenarios.Lesson{
		"a Run":  {ID: "x"},
		"Right":  {ID: "x", Run: run, Question: scenarios.Question{Answers: []string{"a", "b"}, Right: 2}},
		"a Met":  {ID: "x", Run: run, Goals: []scenarios.Goal{{}}},
		"Number": {ID: "x", Run: run, Settings: []scenarios.Setting{{Name: "n"}}},
	} {
		if err := Run(lesson, "--json"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a word on %s", err, want)
		}
	}
}
