package practice

import (
	"errors"
	"io/fs"
	"strings"
	"testing/fstest"

	"canopy/engine"
	"canopy/engine/watch"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/practice/workbook"
	"canopy/ui/internal/source"
)

// newFigure shows the code as it was tested, whatever the files hold by now.
func newFigure(tree *engine.Snapshot, v workbook.Verdict) *pane.Figure {
	var state source.State
	state.Snapshot, state.Overview = tree, tree
	tested := fstest.MapFS{}
	for name, code := range v.Files {
		tested[name] = &fstest.MapFile{Data: code}
	}
	state.Code = []fs.FS{tested}
	return pane.NewFigure(state, workbook.Culprit(tree).Path)
}

func whyNoTree(err error) string {
	if release, ok := errors.AsType[*watch.ReleaseError](err); ok {
		return messages.Say("The tree needs one of %s, and your go is %s.", strings.Join(release.Supported, ", "), release.Found)
	}
	switch {
	case errors.Is(err, watch.ErrSystem):
		return messages.Say("The tree can be shown only on Linux and macOS.")
	case errors.Is(err, workbook.ErrOtherCourse):
		return messages.Say("There is no tree, because the test ran differently when it was watched.")
	}
	return messages.Say("There is no tree: %v", err)
}
