package pane

import (
	"slices"
	"strings"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/play"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// Comparison sets the trials side by side: their figures, then their trees.
func Comparison(trials []play.Trial, width int) []text.Line {
	const labels = 10
	column := (width - labels) / len(trials)
	var lines []text.Line
	row := func(label string, cell func(play.Trial) text.Line) {
		line := text.Styled(theme.Bold, label).Fit(labels)
		for _, trial := range trials {
			line = line.Join(cell(trial).Cut(column - 1).Fit(column))
		}
		lines = append(lines, line)
	}
	row("", func(t play.Trial) text.Line { return text.Styled(theme.Accent|theme.Bold, t.Strategy.String()) })
	row(messages.Say("outcome"), func(t play.Trial) text.Line {
		if end := messages.Ending(t.Snapshot); end.Text != "" {
			look := theme.Tones[end.Tone]
			return text.Styled(look.Style|theme.Bold, look.Glyph+" "+messages.Text(string(observe.Outcome(t.Snapshot))))
		}
		return text.Styled(theme.Bold, theme.Playing+" "+messages.Say("still running"))
	})
	row(messages.Say("time"), func(t play.Trial) text.Line { return text.Plain(messages.Clock(t.Now)) })
	work := messages.Say("work done")
	endless := !slices.ContainsFunc(trials, func(t play.Trial) bool { return len(t.Counters) > 0 || t.Nodes[0].Below.Done > 0 })
	if endless { // nothing in it ever finishes, so what counts is who still works
		work = messages.Say("at work")
	}
	row(work, func(t play.Trial) text.Line {
		if endless {
			return text.Plain(messages.Count(t.Nodes[0].Below.Alive, "%d coroutine", "%d coroutines"))
		}
		if work := observe.WorkOf(t.Snapshot); work.Total > 0 {
			return text.Plain(messages.Say("%d/%d %s", work.Done, work.Total, messages.ProgramText(work.Unit)))
		}
		for _, c := range t.Counters {
			if c.Role != engine.CountsLost {
				return text.Plain(messages.Say("%d %s", c.Value, messages.ProgramText(c.Name)))
			}
		}
		return text.Plain(messages.Count(t.Nodes[0].Below.Done, "%d coroutine", "%d coroutines"))
	})
	row(messages.Say("work lost"), func(t play.Trial) text.Line {
		below := t.Nodes[0].Below
		switch work := observe.WorkOf(t.Snapshot); {
		case work.Lost > 0:
			return text.Plain(messages.Lost(work))
		case len(t.Counters) == 0 && below.Cancelled+below.Failed > 0: // the unit of the row above
			return text.Plain(messages.Count(below.Cancelled+below.Failed, "%d coroutine", "%d coroutines"))
		}
		return text.Plain(messages.Say("none"))
	})
	row(messages.Say("errors"), func(t play.Trial) text.Line { return text.Plain(messages.Number(t.FailureCount)) })
	lines = append(lines, nil)

	return append(lines, trees(trials, labels, column)...)
}

// trees gives each node one line, which is blank where a trial has no such node.
func trees(trials []play.Trial, labels, column int) (lines []text.Line) {
	var order []rowID
	rows := make([]map[rowID]observe.Row, len(trials))
	for i, trial := range trials {
		rows[i] = map[rowID]observe.Row{}
		at := 0
		for _, row := range observe.Outline(trial.Snapshot, false) {
			id := idOf(row)
			rows[i][id] = row
			if known := slices.Index(order, id); known >= 0 {
				at = known + 1
				continue
			}
			for at < len(order) && depthOf(rows, order[at]) > row.Depth { // past the children that only others have
				at++
			}
			order, at = slices.Insert(order, at, id), at+1
		}
	}
	label := messages.Say("tree")
	for _, id := range order {
		line := text.Styled(theme.Bold, label).Fit(labels)
		for _, own := range rows {
			line = line.Join(outline(own[id], column).Cut(column - 1).Fit(column))
		}
		lines, label = append(lines, line), ""
	}
	return lines
}

func depthOf(rows []map[rowID]observe.Row, id rowID) (depth int) {
	for _, own := range rows {
		depth = max(depth, own[id].Depth)
	}
	return depth
}

func outline(row observe.Row, width int) text.Line {
	if row.Node == nil {
		return nil
	}
	n, indent := row.Node, strings.Repeat(" ", min(row.Depth, maxIndent))
	switch look := theme.States[n.State]; {
	case row.More:
		return text.Plain(indent + "  ").Join(name(row))
	case n.Channel != nil:
		return text.Plain(indent + "  " + n.Name + " " + messages.Number(n.Channel.Length) + "/" + messages.Number(n.Channel.Capacity))
	case width < 36:
		return text.Styled(look.Style, indent+look.Glyph+" "+n.Name)
	default:
		why := messages.Status(n)
		if blame := messages.Blame(n); blame != "" && width > 50 {
			why += theme.Dot + blame
		}
		return text.Styled(look.Style, indent+look.Glyph+" "+n.Name).Fit(18).Add(look.Style, why)
	}
}
