package play

import "canopy/ui/internal/collector"

// A move takes the run somewhere, unpaced, and reports whether it has arrived.
// It is called until it has, and takes at most a few hundred steps a call.
type move func() (arrived bool)

// once is a move that needs one call.
func once(do func()) move { return func() bool { do(); return true } }

// repeat is a move that calls step until that reports false.
func repeat(step func() (more bool)) move {
	return func() bool {
		for range 128 {
			if !step() {
				return true
			}
		}
		return false
	}
}

// moves is a queue of what comes before any more paced play.
type moves []move

func (q *moves) add(m move) { *q = append(*q, m) }

func (q *moves) addFirst(first ...move) { *q = append(first, *q...) }

// run makes the moves, and reports whether it got through them before its time was spent.
func (q *moves) run(spent func() bool) (finished bool) {
	for len(*q) > 0 {
		next := (*q)[0]
		*q = (*q)[1:] // first, because a move may queue others or start the run again
		if !next() {
			q.addFirst(next)
		}
		collector.Follow()
		if len(*q) > 0 && spent() {
			return false
		}
	}
	return true
}

func never() bool { return false }
