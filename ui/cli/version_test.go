package cli

import (
	"runtime/debug"
	"testing"
)

func TestASourceBuildNamesItsCommit(t *testing.T) {
	commit := debug.BuildSetting{Key: "vcs.revision", Value: "0123456789abcdef0123456789abcdef01234567"}
	for want, settings := range map[string][]debug.BuildSetting{
		"(built from commit 0123456789ab)":               {commit, {Key: "vcs.modified", Value: "false"}},
		"(built from commit 0123456789ab, with changes)": {commit, {Key: "vcs.modified", Value: "true"}},
		"(built from source, with no commit recorded)":   nil,
	} {
		if got := describeBuild(&debug.BuildInfo{Settings: settings}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
