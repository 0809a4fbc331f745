package stage

import (
	"image"
	"slices"
	"unicode/utf8"

	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// An ink is how cells are painted, and whose they are.
type ink struct {
	style theme.Style
	row   int32 // counted from 1; 0 for nobody's
}

func inkOf(style theme.Style, row int) ink { return ink{style, int32(row + 1)} }

func (i ink) in(style theme.Style) ink { return ink{style, i.row} }

// A cell holds a character, or a whole text whose characters are not all one cell wide.
type cell struct {
	ink
	r    rune  // 0 if the cell is blank
	wide int32 // counted from 1, in canvas.wide; the cells that the text goes on in have -1
}

// A canvas is the part of a diagram that is in view. What is painted outside it is lost.
type canvas struct {
	view    image.Rectangle
	cells   []cell
	wide    []text.Line
	scratch []byte // for run
}

func newCanvas(view image.Rectangle) *canvas {
	return &canvas{view: view, cells: make([]cell, view.Dx()*view.Dy())}
}

func (c *canvas) at(p image.Point) *cell {
	if !p.In(c.view) {
		return nil
	}
	return &c.cells[(p.Y-c.view.Min.Y)*c.view.Dx()+p.X-c.view.Min.X]
}

// fill paints one of the theme's glyphs all over a rectangle.
func (c *canvas) fill(r image.Rectangle, i ink, glyph string) {
	r = r.Intersect(c.view)
	first, _ := utf8.DecodeRuneInString(glyph)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			*c.at(image.Pt(x, y)) = cell{ink: i, r: first}
		}
	}
}

func (c *canvas) put(x, y int, i ink, glyph string) { c.fill(image.Rect(x, y, x+1, y+1), i, glyph) }

// write paints s from a place on, cut to width, and returns the column after it.
func (c *canvas) write(x, y, width int, i ink, s string) int {
	line := text.Styled(i.style, s).Cut(width)
	end := x + line.Width()
	if !line.Simple() {
		c.writeWide(x, y, i, line.Cut(c.view.Max.X-x))
		return end
	}
	for _, r := range line.String() {
		if to := c.at(image.Pt(x, y)); to != nil {
			*to = cell{ink: i, r: r}
		}
		x++
	}
	return end
}

func (c *canvas) writeWide(x, y int, i ink, line text.Line) {
	if c.at(image.Pt(x, y)) == nil || line.Width() == 0 {
		return
	}
	c.wide = append(c.wide, line)
	for n := range line.Width() {
		*c.at(image.Pt(x+n, y)) = cell{i, ' ', -1}
	}
	c.at(image.Pt(x, y)).wide = int32(len(c.wide))
}

// centre paints s in the middle of one line of a rectangle.
func (c *canvas) centre(r image.Rectangle, y int, i ink, s string) {
	c.write(r.Min.X+max(0, r.Dx()-cells(s))/2, y, r.Dx(), i, s)
}

// blank counts the blank cells from a place on, to the left or the right, up to most.
func (c *canvas) blank(from image.Point, step, most int) (count int) {
	for ; count < most; count++ {
		if to := c.at(from.Add(image.Pt(step*count, 0))); to == nil || to.r != 0 {
			break
		}
	}
	return count
}

// lines returns the canvas as styled cells. owner says whose a row's cells are.
func (c *canvas) lines(owner func(row int) text.Owner) []text.Line {
	lines, width := make([]text.Line, c.view.Dy()), c.view.Dx()
	var line text.Line
	for y := range lines {
		line = line[:0]
		for rest := c.cells[y*width : (y+1)*width]; len(rest) > 0; {
			run := c.run(rest)
			if rest[0].row > 0 {
				run = run.For(owner(int(rest[0].row) - 1))
			}
			line, rest = append(line, run...), rest[run.Width():]
		}
		lines[y] = slices.Clone(line)
	}
	return lines
}

// run returns the first of some cells, and those after it that have its ink.
func (c *canvas) run(from []cell) text.Line {
	if from[0].wide > 0 {
		return c.wide[from[0].wide-1]
	}
	c.scratch = c.scratch[:0]
	for _, next := range from {
		if next.ink != from[0].ink || next.wide > 0 {
			break
		}
		c.scratch = utf8.AppendRune(c.scratch, max(next.r, ' '))
	}
	return text.Styled(from[0].style, string(c.scratch))
}
