// Package widget fits the parts of Bubbles to the dashboard: they take its
// theme and its keys, and what they draw comes back as cells.
package widget

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/charmbracelet/bubbles/help"
	"github.com/charmbracelet/bubbles/key"

	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// A Key is declared once, by the part that it acts on. Dispatch, the footer, the
// help and docs/keys.md all read that declaration.
//
// Of a pair such as "+ -", only the first has a Label, a Help and a Hint.
type Key struct {
	Names string // all that press it, with spaces between
	Label string // as it is shown, if that is not its first name
	Help  string
	Hint  string // its words in the footer, or "" if it would do nothing now
	Do    func()

	Needs      source.Ability
	NeedsPanes bool // so it puts a lesson's question away
}

func (k Key) firstName() string {
	name, _, _ := strings.Cut(k.Names, " ")
	return name
}

// Shown returns the key as the user sees it.
func (k Key) Shown() string { return cmp.Or(k.Label, k.firstName()) }

// Keys are searched in order.
type Keys []Key

// Find returns the key with a name, or nil.
func (keys Keys) Find(name string) *Key {
	for i := range keys {
		for own := range strings.FieldsSeq(keys[i].Names) {
			if own == name {
				return &keys[i]
			}
		}
	}
	return nil
}

// MoveKeys move or scroll something by rows.
func MoveKeys(hint string, move func(rows int)) Keys {
	const far = 1 << 20
	return Keys{
		{Names: "up k", Label: theme.Arrows, Hint: hint, Do: func() { move(-1) }},
		{Names: "down j", Do: func() { move(1) }},
		{Names: "home", Do: func() { move(-far) }},
		{Names: "end", Do: func() { move(far) }},
	}
}

// MaxHints is the most keys that a footer shows.
const MaxHints = 7

const keyStyle = theme.Accent | theme.Bold

// Footer shows as many hints as fit, in order. The last two always show.
func (keys Keys) Footer(width int) text.Line {
	view := help.Model{Styles: help.Styles{ShortKey: keyStyle.Gloss()}}
	var hints []text.Line
	for _, k := range keys {
		if k.Hint != "" {
			hint := text.Parse(view.ShortHelpView(binding(k.Shown(), k.Hint)))[0]
			hints = append(hints, text.Plain(" ").Join(k.clickable(hint)).Space(1))
		}
	}
	split := max(0, len(hints)-2)
	var line text.Line
	last, count := line.Join(hints[split:]...), len(hints)-split
	for _, hint := range hints[:split] {
		if count < MaxHints && line.Width()+hint.Width()+last.Width() <= width {
			line, count = line.Join(hint), count+1
		}
	}
	return line.Join(last).Cut(width)
}

// namesShown gives the name of each key that a label writes in another way.
var namesShown = map[string]string{theme.ToLeft: "left", theme.ToTop: "up", theme.ToBottom: "down", theme.ToRight: "right", "pgdn": "pgdown"}

var shownKey = regexp.MustCompile(`[` + theme.AllArrows + `]|\S+`)

// clickable gives each key of a hint's label its own cells, and the words to the first key.
func (k Key) clickable(hint text.Line) text.Line {
	hint = hint.For(text.Owner{Key: k.firstName()})
	if k.Label == "" {
		return hint
	}
	parts := shownKey.FindAllStringIndex(k.Label, -1)
	for _, at := range parts {
		if shown := k.Label[at[0]:at[1]]; len(parts) > 1 {
			own := text.Styled(keyStyle, shown).For(text.Owner{Key: cmp.Or(namesShown[shown], shown)})
			hint = hint.Overlay(text.Plain(k.Label[:at[0]]).Width(), own)
		}
	}
	return hint
}

// HelpEntry sets a key or a term beside its meaning, which is wrapped to width.
func HelpEntry(style theme.Style, term, meaning string, width int) []text.Line {
	const column = 14
	view := help.Model{Styles: help.Styles{FullKey: style.Gloss().Width(column).PaddingLeft(1), FullDesc: theme.Plain.Gloss().Width(width - column - 1)}}
	return text.Parse(view.FullHelpView([][]key.Binding{binding(term, meaning)}))
}

func binding(shown, words string) []key.Binding {
	return []key.Binding{key.NewBinding(key.WithKeys(shown), key.WithHelp(text.Harmless(shown), text.Harmless(words)))}
}
