// Package pane holds the parts of the dashboard that show a run, and the [Board]
// that sets them out. Each pane keeps its own place in what it shows.
package pane

import (
	"canopy/engine/observe"
	"canopy/ui/internal/text"
)

// A rowID is a row's identity, which a row number is not.
type rowID struct {
	path string
	more bool
}

func idOf(r observe.Row) rowID { return rowID{r.Node.Place(), r.More} }

func ownerOf(r observe.Row) text.Owner { return text.Owner{Node: r.Node.ID, More: r.More} }

// subtreeEnd returns the row after the last one below rows[i].
func subtreeEnd(rows []observe.Row, i int) int {
	end := i + 1
	for end < len(rows) && rows[end].Depth > rows[i].Depth {
		end++
	}
	return end
}
