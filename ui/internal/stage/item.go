package stage

import (
	"image"
	"slices"
	"strings"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/text"
)

// A kind is what an item stands for.
type kind uint8

const (
	box     kind = iota // one row
	pipe                // a channel
	grid                // alike leaves, with a cell for each
	counted             // leaves that are only counted
)

// fewestAlike is how many siblings it takes to be drawn as a team.
const fewestAlike = 3

// An item is one shape of the diagram.
type item struct {
	kind     kind
	rows     []int // what it stands for; a counted row comes last
	parent   *item
	children []*item
	team     bool // it is one of many alike leaves, so its number can name it

	// Set by measure and place.
	form    form
	name    int // the cells of its label
	columns int // of a grid
	cell    int // the width of a grid's column
	rect    image.Rectangle
	offset  int // of its left side from its parent's
}

// port returns the column in which an edge meets the item.
func (it *item) port() int {
	if it.form == chip && it.kind == box {
		return it.rect.Min.X + 3 + it.name/2
	}
	return it.rect.Min.X + it.rect.Dx()/2
}

// hanging returns the children that have an edge. A pipe has none, if it has boxes beside it.
func (it *item) hanging() []*item {
	isPipe := func(c *item) bool { return c.kind == pipe }
	if !slices.ContainsFunc(it.children, isPipe) {
		return it.children
	}
	if boxes := slices.DeleteFunc(slices.Clone(it.children), isPipe); len(boxes) > 0 {
		return boxes
	}
	return it.children
}

// A name is a row's, split once: every scale that is tried needs it.
type name struct{ stem, number string }

// splitName parts "worker-3" into "worker" and "3". A name with no number is all stem.
func splitName(name string) (stem, number string) {
	rest := strings.TrimRight(name, "0123456789")
	if len(rest) == len(name) {
		return name, ""
	}
	return strings.TrimRight(rest, "-~_#. "), name[len(rest):]
}

func cells(s string) int {
	if strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text.Plain(s).Width()
	}
	return len(s)
}

// A grouping says what becomes of alike siblings.
type grouping uint8

const (
	apart grouping = iota
	inGrid
	inCount
	groupings
)

// A builder makes the items of rows, once for each grouping.
type builder struct {
	rows     []observe.Row
	names    []name  // by row
	children [][]int // by row, in the order of the picture
	built    [groupings][][]*item
}

func newBuilder(rows []observe.Row) *builder {
	b := &builder{rows: rows, names: make([]name, len(rows)), children: make([][]int, len(rows))}
	for i, row := range rows {
		b.names[i].stem, b.names[i].number = splitName(row.Node.Name)
	}
	for i := 1; i < len(rows); i++ {
		b.children[rows[i].Parent] = append(b.children[rows[i].Parent], i)
	}
	for _, siblings := range b.children {
		placePipes(rows, siblings)
	}
	return b
}

func (b *builder) items(alike grouping) [][]*item {
	if b.built[alike] == nil {
		for level := []*item{{rows: []int{0}}}; len(level) > 0; {
			b.built[alike] = append(b.built[alike], level)
			var next []*item
			for _, it := range level {
				if it.kind == box {
					b.addChildren(it, alike)
					next = append(next, it.children...)
				}
			}
			level = next
		}
	}
	return b.built[alike]
}

func (b *builder) addChildren(parent *item, alike grouping) {
	rest, crowd := b.splitCrowd(b.children[parent.rows[0]])
	add := func(k kind, rows []int, team bool) {
		parent.children = append(parent.children, &item{kind: k, rows: rows, parent: parent, team: team})
	}
	for len(rest) > 0 {
		run := rest[:b.alikeRun(rest)]
		rest = rest[len(run):]
		switch team := len(run) >= fewestAlike; {
		case team && alike == inGrid:
			add(grid, run, true)
		case team && alike == inCount:
			add(counted, run, true)
		case b.rows[run[0]].Node.Channel != nil:
			add(pipe, run, false)
		default:
			for i := range run {
				add(box, run[i:i+1], team)
			}
		}
	}
	if len(crowd) > 0 {
		add(counted, crowd, true)
	}
}

// splitCrowd takes the numbered leaves out of siblings that end in a counted row.
// They are only a sample, which changes with their states.
func (b *builder) splitCrowd(siblings []int) (rest, crowd []int) {
	if len(siblings) == 0 || !b.rows[siblings[len(siblings)-1]].More {
		return siblings, nil
	}
	for _, i := range siblings {
		if b.rows[i].More || b.names[i].number != "" && b.isLeaf(i) {
			crowd = append(crowd, i)
		} else {
			rest = append(rest, i)
		}
	}
	return rest, crowd
}

// isLeaf reports whether a row can be one of a team. A plain Go program's alike nodes are merged already.
func (b *builder) isLeaf(row int) bool {
	n := b.rows[row].Node
	return !b.rows[row].Open && n.Channel == nil && n.Go == nil && n.Alike == nil
}

// alikeRun returns how many siblings, from the first on, are leaves with one stem. It is at least 1.
func (b *builder) alikeRun(siblings []int) int {
	for count, i := range siblings {
		if b.names[i].stem != b.names[siblings[0]].stem || !b.isLeaf(i) {
			return max(1, count)
		}
	}
	return len(siblings)
}

// uses reports whether anything at or below a row is, or was, at one end of a channel.
func uses(rows []observe.Row, row int, end engine.Use) bool {
	for i := row; i < len(rows) && (i == row || rows[i].Depth > rows[row].Depth); i++ {
		if n := rows[i].Node; !rows[i].More && (slices.Contains(n.Uses, end) || slices.Contains(n.Used, end)) {
			return true
		}
	}
	return false
}

// mostPipesPlaced keeps the search for each channel's ends linear in the rows.
const mostPipesPlaced = 16

// placePipes moves each channel among siblings to where its values flow.
func placePipes(rows []observe.Row, siblings []int) {
	var channels []int
	for _, i := range siblings {
		if rows[i].Node.Channel != nil && len(channels) < mostPipesPlaced {
			channels = append(channels, i)
		}
	}
	for _, channel := range channels {
		from := slices.Index(siblings, channel)
		others := slices.Delete(siblings, from, from+1)
		_ = slices.Insert(others, pipePlace(rows, others, rows[channel].Node.ID, from), channel) // in place
	}
}

// pipePlace goes by the receivers where it can, because they show themselves at
// once, by waiting. So the pipe seldom moves when its first value is sent.
func pipePlace(rows []observe.Row, siblings []int, channel uint64, now int) int {
	firstReceiver, lastReceiver, firstSender, lastSender := -1, -1, -1, -1
	for at, i := range slices.Backward(siblings) {
		if uses(rows, i, engine.Use{Channel: channel}) {
			firstReceiver, lastReceiver = at, max(lastReceiver, at)
		}
		if uses(rows, i, engine.Use{Channel: channel, Sends: true}) {
			firstSender, lastSender = at, max(lastSender, at)
		}
	}
	switch {
	case firstReceiver < 0 && firstSender < 0:
		return now
	case firstReceiver < 0:
		return lastSender + 1
	case firstReceiver == 0, firstSender > lastReceiver:
		return lastReceiver + 1
	}
	return firstReceiver
}
