package stage

import (
	"cmp"
	"image"
	"slices"
	"strconv"

	"canopy/engine/observe"
	"canopy/ui/internal/messages"
)

// A form is how much of a row an item shows.
type form uint8

const (
	glyph  form = iota // its state
	chip               // also its name, in one line
	titled             // a box, with its name in the top border
	full               // a box, with its name inside
	told               // a titled box, with two lines for what it waits on, or why it ended
	tall               // a full box, with one line for that
)

func (f form) height() int { return [...]int{1, 1, 3, 4, 5, 5}[f] }

// hasTitle reports whether the name stands in the top border.
func (f form) hasTitle() bool { return f == titled || f == told }

// A scale is one way to draw a whole diagram.
type scale struct {
	parents, leaves form
	words           int // cells for a state in words; 0 leaves only its glyph
	gap             int // between neighbours
	name            int // the most cells for a name
	numbered        bool
	alike           grouping
}

const (
	leastWords = 12 // holds any state's glyph and word
	wholeName  = 24
	shortName  = 8
	toldLines  = 3 // inside a told box
)

// scales is every scale, the best first.
var scales = func() (all []scale) {
	add := func(parents, leaves form, alike grouping, widths ...scale) {
		for _, s := range widths {
			s.parents, s.leaves, s.alike = parents, leaves, alike
			all = append(all, s)
		}
	}
	var (
		widest   = scale{words: 26, gap: 3, name: 2 * wholeName}
		wide     = scale{words: 20, gap: 2, name: wholeName}
		roomy    = scale{words: 14, gap: 2, name: wholeName}
		snug     = scale{words: leastWords, gap: 1, name: wholeName}
		numbered = scale{words: leastWords, gap: 1, name: wholeName, numbered: true}
		touching = scale{words: leastWords, name: wholeName, numbered: true}
		narrow   = scale{words: leastWords - 1, name: wholeName, numbered: true}
		thin     = scale{words: 9, name: wholeName, numbered: true}
		named    = scale{gap: 1, name: wholeName, numbered: true}
		tight    = scale{name: wholeName, numbered: true}
		cut      = scale{name: shortName, numbered: true}
		stub     = scale{name: 5, numbered: true}
	)
	add(tall, tall, apart, widest)
	add(full, full, apart, wide)
	add(told, told, apart, roomy, snug) // narrow boxes leave notes no room, so the reasons go inside
	add(full, full, apart, roomy, snug, numbered)
	add(told, told, inGrid, snug, touching, narrow)
	add(titled, told, inGrid, snug, touching)
	add(titled, titled, apart, wide, roomy, snug, numbered, touching)
	add(chip, titled, apart, wide, roomy, snug, numbered, touching)
	add(told, told, inGrid, thin)
	add(titled, told, inGrid, narrow, thin)
	add(titled, titled, inGrid, snug, touching, narrow)
	add(titled, titled, apart, named, tight)
	add(chip, chip, apart, snug, named, tight)
	add(titled, titled, inGrid, tight)
	add(chip, chip, inGrid, named, tight)
	add(chip, chip, inGrid, cut)
	add(chip, chip, apart, cut)
	add(chip, chip, inGrid, stub)
	add(chip, chip, apart, stub)
	add(chip, glyph, apart, tight, cut)
	add(chip, glyph, inGrid, tight, cut)
	add(titled, titled, inCount, snug, tight)
	add(chip, chip, inCount, named, cut)
	add(glyph, glyph, apart, tight)
	add(glyph, glyph, inCount, tight)
	return all
}()

// panning is the scale of a diagram that does not fit.
var panning = scale{parents: chip, leaves: chip, gap: 1, name: wholeName, alike: inCount}

// label returns the name under which a box or a grid's cell shows a row.
func (s *Stage) label(it *item, row int) string {
	if !it.team || it.kind == box && !s.scale.numbered {
		return messages.Label(s.rows[row].Node)
	}
	return cmp.Or(s.names[row].number, "1") // the first of a repeated name has no number
}

// measure gives every item its form, its size and its lines. It reports whether they can fit the room.
func (s *Stage) measure() bool {
	top, fits := 0, true
	for _, level := range s.levels {
		leafy := slices.ContainsFunc(level, func(it *item) bool { return len(it.children) == 0 })
		width, height := -s.scale.gap, 0
		for _, it := range level {
			it.form = s.scale.parents
			if len(it.children) == 0 || leafy && s.scale.leaves > it.form {
				it.form = s.scale.leaves
			}
			if s.scale.name <= shortName && (it.kind == pipe || it.kind == box && it.team) { // before names are cut
				it.form = glyph
			}
			size := s.sizeOf(it, len(level))
			it.rect = image.Rectangle{Max: size}.Add(image.Pt(0, top))
			width, height = width+size.X+s.scale.gap, max(height, size.Y)
			fits = fits && width <= s.room.X && top+height <= s.room.Y
			if !fits && s.scale != panning {
				return false
			}
		}
		s.size.Y = top + height
		top += height + 1
	}
	return fits
}

func (s *Stage) sizeOf(it *item, inLevel int) image.Point {
	row, height := s.rows[it.rows[0]], it.form.height()
	switch {
	case it.kind == grid:
		return s.measureGrid(it, s.room.X/inLevel)
	case it.kind == counted && it.form >= titled:
		return image.Pt(max(s.scale.words, 20)+2, height)
	case it.kind == counted:
		return image.Pt(16, height)
	case it.form == glyph:
		return image.Pt(3, height)
	}
	name := min(cells(s.label(it, it.rows[0])), s.scale.name)
	words := s.wordsFor(it, row)
	it.name = name
	switch {
	case it.kind == pipe && it.form == chip:
		return image.Pt(name+9, height)
	case it.kind == pipe:
		return image.Pt(max(name+2, 9), height)
	case it.form == chip && words > 0:
		return image.Pt(name+min(words, leastWords+1)+6, height)
	case it.form == chip:
		return image.Pt(name+4+s.scale.gap, height)
	}
	return image.Pt(max(name+1, words, 4+s.scale.gap)+2, height)
}

// wordsFor returns the cells that a box keeps for its state in words.
func (s *Stage) wordsFor(it *item, row observe.Row) int {
	switch {
	case it.team && s.scale.numbered, s.scale.words == 0:
		return 0
	case row.Node.Scope != nil:
		return max(s.scale.words, leastWords+1) // "fail-together"
	}
	return s.scale.words
}

// measureGrid chooses the fewest lines that keep a grid within its share of the width.
func (s *Stage) measureGrid(it *item, share int) image.Point {
	it.cell = 2 // the cursor and the glyph
	for _, row := range it.rows {
		if it.form > glyph {
			it.cell = max(it.cell, 3+cells(s.label(it, row)))
		}
	}
	least := 0
	if it.form >= titled { // its title is whole, and each cell has room for its place in the order of ending
		least = min(cells(s.names[it.rows[0]].stem)+len(" x")+len(strconv.Itoa(len(it.rows))), s.scale.name) + 3
		it.cell += len(" 10th")
	}
	columns := max(2, (share-3-s.scale.gap)/it.cell)
	if it.form == told { // it is as high as the boxes beside it
		columns = (len(it.rows) + toldLines - 1) / toldLines
	}
	lines := (len(it.rows) + columns - 1) / columns
	it.columns = (len(it.rows) + lines - 1) / lines
	return image.Pt(max(least, it.columns*it.cell+3), lines+2)
}
