package pane

import (
	"cmp"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"canopy/engine"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// lessonCode is the code that the running version of a lesson is about.
type lessonCode struct {
	opening engine.Location // its first line
	version string
	essence []int // indexes of the lines that matter, in the opening's file
	changed []int // of those, the ones that set this version apart
	sign    string
	sawFix  bool // until then the broken version's faulty lines are not marked
}

// take looks at the version that runs now.
func (c *lessonCode) take(s *source.State, files *sourceFiles) {
	*c = lessonCode{version: s.Version(), sawFix: c.sawFix}
	if s.Lesson.Tree != nil { // each of its nodes has a place
		return
	}
	pc := reflect.ValueOf(s.Lesson.Body(s.Settings)).Pointer()
	c.opening.File, c.opening.Line = runtime.FuncForPC(pc).FileLine(pc)
	if files.read(c.opening.File) == nil { // a helper that the lesson does not show has made the body
		c.opening.File = path.Join(path.Dir(c.opening.File), files.first())
	}
	file := files.file(c.opening.File)
	c.essence = file.essence(c.version)
	if len(c.essence) == 0 {
		c.opening.Line = cmp.Or(unmarkedOpening(file.lines, c.version), c.opening.Line)
		return
	}
	c.opening.Line = c.essence[0] + 1
	switch c.version {
	case "":
	case "broken":
		c.changed = file.changes(c.version, "fixed")
		if c.sawFix {
			c.sign = theme.Removed
		}
	default:
		c.changed, c.sign = file.changes(c.version, "broken"), theme.Added
		c.sawFix = c.sawFix || c.version == "fixed"
	}
}

// unmarkedOpening returns the number of the line that starts the function under a comment
// "Broken" or "Fixed", or else the first that takes a ctx, or 0.
func unmarkedOpening(lines []text.Line, version string) int {
	comment := "// Fixed"
	if version == "broken" {
		comment = "// Broken"
	}
	from := max(0, slices.IndexFunc(lines, func(l text.Line) bool { return starts(l, comment) }))
	i := slices.IndexFunc(lines[from:], func(l text.Line) bool {
		return starts(l, "func ") && (from > 0 || strings.Contains(l.String(), "context.Context"))
	})
	if i < 0 {
		return 0
	}
	return from + i + 1
}

// listing returns the lines to show while the pane stays on this code, and the first one in view.
// If room is short they are only those that matter, and the view holds what has changed.
func (c *lessonCode) listing(file codeFile, r room) (shown []int, home int) {
	whole := file.whole(c.version)
	first, last := slices.Index(whole, c.essence[0]), slices.Index(whole, c.essence[len(c.essence)-1])
	if !r.question && (r.focused || last-first < r.height) {
		return whole, min(first, max(0, len(whole)-r.height))
	}
	if len(c.changed) > 0 && !r.question {
		first, last = slices.Index(c.essence, c.changed[0]), slices.Index(c.essence, c.changed[len(c.changed)-1])
		home = max(0, min(first, last+2-r.height, len(c.essence)-r.height))
	}
	return c.essence, home
}
