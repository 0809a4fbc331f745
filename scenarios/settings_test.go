package scenarios

import (
	"context"
	"fmt"
	"testing"
)

func TestSettingsMayHaveCapitalsCurlyQuotesAndNoBreakSpaces(t *testing.T) {
	for _, assignments := range [][]string{
		{"Version=FIXED", "SHIELD=2S"},
		{"version=“fixed”", "‘shield=2s’"},
		{"\u00a0version\u00a0=\u00a0fixed\u00a0", `shield="2s"`},
	} {
		s, err := cleanupLesson.Configure(1, assignments...)
		expectSame(t, fmt.Sprint(assignments), fmt.Sprint(s.values, err), "map[shield:2s version:fixed] <nil>")
	}
}

func TestASettingKeepsItsOwnCapitals(t *testing.T) {
	lesson := &Lesson{ID: "units", Run: func(context.Context, Settings) error { return nil }, Settings: []Setting{
		Choice("sizeUnit", "", "kB", "Mb", "MB"),
	}}
	for assignment, want := range map[string]string{"sizeunit=KB": "kB", "sizeUnit=MB": "MB", "sizeUnit=Mb": "Mb"} {
		s, _ := lesson.Configure(1, assignment)
		expectSame(t, assignment, s.Text("sizeUnit"), want)
	}
}
