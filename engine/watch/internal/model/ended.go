package model

import (
	"time"

	"canopy/engine"
)

// stays is how long the row of ended goroutines is kept.
const stays = 3 * time.Second

// markEnded counts in the last tree the goroutines that the new one lacks.
func (m *Model) markEnded(b *builder) {
	for id, n := range m.goroutines {
		if b.goroutines[id] == nil {
			n.ended++
		}
	}
}

// keepEnded gives n a row for each family of the user's goroutines that has ended
// below it lately, and has no live member there. It returns before's children by ID.
func (m *Model) keepEnded(n, before *node) map[uint64]*node {
	if before == nil || len(before.children) == 0 {
		return nil
	}
	earlier, rows := map[uint64]*node{}, map[family]*node{}
	for _, child := range n.children {
		rows[child.like.family] = child
	}
	for _, was := range before.children {
		earlier[was.ID] = was
		count, since := was.ended, m.now
		if was.gone {
			count, since = was.Go.Count, was.Since
		}
		if count == 0 || was.Go.Library || m.now-since >= stays {
			continue
		}
		row := rows[was.like.family]
		if row == nil {
			row = newNode(n, likeness{family: was.like.family, state: engine.Done, guessed: was.Go.Guessed})
			row.gone, row.main, row.Since = true, was.main, since
			row.Go.Born, row.Go.At, row.Go.Started = was.Go.Born, was.Go.Started, was.Go.Started
			rows[was.like.family], n.children = row, append(n.children, row)
		}
		if row.gone {
			row.Go.Count += count
		}
	}
	return earlier
}
