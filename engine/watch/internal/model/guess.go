package model

import "canopy/engine/watch/internal/probe"

// A guess holds the context that the probe took for a goroutine's, and a likelier one.
type guess struct{ probed, likelier uint64 }

// contextOf returns the context below which a goroutine stands. Its spawner has been placed already.
func (b *builder) contextOf(g *probe.Goroutine, start *place) uint64 {
	id := g.Context
	if g.Observed {
		return id
	}
	if inherited := b.regrouped[g.Spawner]; inherited.probed == id {
		id = inherited.likelier
	}
	id = b.groupOf(id, start)
	if id != g.Context {
		b.regrouped[g.ID] = guess{g.Context, id}
	}
	for b.disproved(b.contexts[id]) {
		id = b.contexts[id].Parent
	}
	return id
}

// adoptRequest gives a goroutine the context that a library made on it before calling the
// user's code, as net/http does for a handler. The probe cannot tell whose code that was.
func (b *builder) adoptRequest(g *probe.Goroutine, here *place) {
	c := b.contexts[g.Outer]
	if c != nil && here.own && !b.places.of(c.Made).own && (g.UsesOuter || !g.Observed) {
		g.Context, g.Observed = c.ID, g.UsesOuter
	}
}

// groupOf corrects the guess for a goroutine that a library such as errgroup has started:
// it belongs to the nearest context of that library's, and not to one made since.
func (b *builder) groupOf(guessed uint64, start *place) uint64 {
	if start.helpers == 0 {
		return guessed
	}
	for c, depth := b.contexts[guessed], 0; c != nil && depth < maxDepth; c, depth = b.contexts[c.Parent], depth+1 {
		if b.places.of(c.Made).callee.Path == start.callee.Path {
			return c.ID
		}
	}
	return guessed
}

// disproved reports whether to give up c as a guess. A worker that some request happened to
// start would stand below that request forever, and below the user's cancel it would seem to ignore it.
func (b *builder) disproved(c *probe.Context) bool {
	return c != nil && (c.By == probe.ByUser || c.By != probe.Nobody && !b.ownContext(b.places.of(c.Made)))
}
