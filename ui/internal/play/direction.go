package play

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Direction is what a script's marks have put on the screen. Each scene starts with none.
type Direction struct {
	Caption string
	View    string // "stage" or "list"
	Pane    string // one of paneNames
	Full    bool   // that pane fills the screen
	Excerpt string // for ParseExcerpt

	// One of these covers the panes, until the presenter leaves the next pause.
	Compared string // the path of a scope
	Card     string // a title and lines, with "|" between them
}

var paneNames = []string{"tree", "code", "details", "errors", "timeline", "story"}

// after returns the direction that follows a mark.
func (d Direction) after(mark *Mark) Direction {
	switch mark.Kind {
	case MarkCaption:
		d.Caption = mark.Text
	case MarkView:
		d.View = mark.Text
	case MarkPane:
		d.Pane, _, d.Full = strings.Cut(mark.Text, " ")
		if d.Pane != "code" {
			d.Excerpt = ""
		}
	case MarkCode:
		d.Excerpt = mark.Text
		if mark.Text != "" && d.Pane != "code" {
			d.Pane, d.Full = "code", false
		}
	case MarkCompare:
		d.Compared, d.Card = mark.Text, ""
	case MarkCard:
		d.Compared, d.Card = "", mark.Text
	}
	return d
}

// direction returns the present one. goneOn says that the run is past its last mark.
func (s *script) direction(goneOn bool) (d Direction) {
	if last := len(s.passed) - 1; last >= 0 {
		d = s.passed[last].direction
		if goneOn && s.scene.Marks[last].Kind == MarkPause {
			d.Compared, d.Card = "", ""
		}
	}
	return d
}

func readView(text string) (string, error) {
	view := strings.ToLower(text)
	if view != "stage" && view != "list" {
		return "", fmt.Errorf("view takes stage or list, not %q", text)
	}
	return view, nil
}

func readPane(text string) (string, error) {
	name, size := cutWord(strings.ToLower(text))
	if !slices.Contains(paneNames, name) || size != "" && size != "full" {
		return "", fmt.Errorf("pane takes one of %s, and then perhaps full; not %q", strings.Join(paneNames, ", "), text)
	}
	return strings.TrimSpace(name + " " + size), nil
}

// An Excerpt names some lines of a source file.
type Excerpt struct {
	File     string   // "" for the lesson's own
	From, To string   // each a line number or the name of a function
	Words    []string // a line that holds one is marked
}

var excerptPattern = regexp.MustCompile(`^(?:([^:]+\.go):)?([\pL\d_]+)(?:[-–]([\pL\d_]+))?$`)

// ParseExcerpt reads "[FILE:]FROM[-TO] [WORD...]".
func ParseExcerpt(text string) (Excerpt, error) {
	lines, words := cutWord(text)
	parts := excerptPattern.FindStringSubmatch(lines)
	if parts == nil {
		return Excerpt{}, fmt.Errorf("code takes a function, a line or a range, such as saveRows, 24-35 or worker.go:70-80, not %q", lines)
	}
	return Excerpt{parts[1], parts[2], cmp.Or(parts[3], parts[2]), strings.Fields(words)}, nil
}
