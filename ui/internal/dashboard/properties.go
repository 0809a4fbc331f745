package dashboard

import (
	"cmp"
	"slices"

	"canopy/scenarios/tree"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

// A propertyList is the dialog that chooses which property of a node to change.
type propertyList struct {
	dialogs *dialogs
	name    string
	fields  []tree.Field
	cursor  int
	set     func(key, value string) error
}

// describeProperty returns the letter that chooses a property, and what the property means.
func describeProperty(key string) (letter, meaning string) {
	meaning = map[string]string{
		"takes":      messages.Say("How long it works. Without it, it works until it is stopped."),
		"deadline":   messages.Say("It is cancelled this long after its start."),
		"stubborn":   messages.Say("It ignores a cancel, and works on for this long."),
		"cleanup":    messages.Say("After a cancel it cleans up for this long, under a shield."),
		"fails":      messages.Say("When its work is over, it fails with this text."),
		"strategy":   messages.Say("What a child's failure does: fail-together, isolate or restart."),
		"wait":       messages.Say("It needs all children, the first to finish (race), or any success."),
		"limit":      messages.Say("How many children run at once. The others queue."),
		"times":      messages.Say("How many copies of it run."),
		"sends":      messages.Say("The channel that it sends on. A new name makes a channel."),
		"receives":   messages.Say("The channel that it receives from. A new name makes a channel."),
		"items":      messages.Say("It ends after this many values."),
		"size":       messages.Say("How many values the channel holds."),
		tree.NameKey: messages.Say("One word, without /, = or quotes."),
	}[key]
	return cmp.Or(map[string]string{"times": "x", "sends": "o"}[key], key[:1]), meaning
}

func (l *propertyList) keys() widget.Keys {
	move := func(by int) func() { return func() { l.cursor = (l.cursor + by + len(l.fields)) % len(l.fields) } }
	keys := widget.Keys{
		{Names: "up left shift+tab", Label: theme.Arrows, Hint: messages.Say("move"), Do: move(-1)},
		{Names: "down right tab", Do: move(1)},
		{Names: "enter", Hint: messages.Say("change it, as its letter does"), Do: func() { l.open(l.fields[l.cursor]) }},
	}
	for _, field := range l.fields {
		letter, _ := describeProperty(field.Key)
		keys = append(keys, widget.Key{Names: letter, Do: func() { l.open(field) }})
	}
	return append(keys, widget.Key{Names: "esc e", Hint: messages.Say("close"), Do: l.dialogs.close})
}

func (l *propertyList) open(field tree.Field) {
	_, meaning := describeProperty(field.Key)
	p := newPrompt(l.dialogs, messages.Say("%s of %s", field.Key, l.name), meaning, cmp.Or(field.Value, field.Example),
		func(value string) error { return l.set(field.Key, value) })
	p.choices = field.Choices
	if field.Value != "" && field.Key != tree.NameKey {
		p.foot = messages.Say("leave it empty to remove it")
	}
	l.dialogs.open(p)
}

// card sets the fields out in columns, so that the tree stays in view.
func (l *propertyList) card(width int) *card {
	const cell = 23
	rows := make([]text.Line, (len(l.fields)-1)/min(max((width-4)/cell, 1), 4)+1)
	for i, field := range l.fields {
		letter, _ := describeProperty(field.Key)
		mark, style := " ", theme.Plain
		if i == l.cursor {
			mark, style = theme.Cursor, theme.Bold
		}
		entry := text.Styled(theme.Accent|theme.Bold, mark+letter+" ").Add(style, field.Key).Add(theme.Accent, when(field.Value != "", "="+field.Value))
		rows[i%len(rows)] = rows[i%len(rows)].Join(entry.For(text.Owner{Key: letter}).Fit(cell - 1)).Space(1)
	}
	_, meaning := describeProperty(l.fields[l.cursor].Key)
	return &card{title: messages.Say("Edit %s", l.name), style: theme.Accent, paragraphs: slices.Concat(rows, []text.Line{text.Styled(theme.Quiet, meaning)})}
}
