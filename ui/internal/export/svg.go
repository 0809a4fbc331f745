package export

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// SVG draws one frame as a picture, and several as an animation that repeats. It
// holds no script, so it also plays in an img element. A viewer that cannot
// animate shows the first stop.
func SVG(f *Film) []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "%s<title>%s</title>\n", f.canvas(), escape(f.Title))
	starts := make([]time.Duration, len(f.Frames)+1)
	for i, frame := range f.Frames {
		starts[i+1] = starts[i] + frame.Lasts
	}
	poster := max(0, slices.IndexFunc(f.Frames, func(frame Frame) bool { return frame.Stop }))
	for _, l := range f.layers() {
		if len(l.switches) == 1 && l.switches[0] == 0 {
			fmt.Fprintf(&out, "%s\n", l.elements)
			continue
		}
		hidden := ` display="none"`
		if before, _ := slices.BinarySearch(l.switches, poster+1); before%2 == 1 {
			hidden = ""
		}
		fmt.Fprintf(&out, "<g%s>%s%s</g>\n", hidden, l.animation(starts), l.elements)
	}
	out.WriteString("</svg>\n")
	return out.Bytes()
}

// A layer is the shapes that come and go together. Each shape is written once,
// however often it returns, which is what keeps a long animation small.
type layer struct {
	switches []int // the frames at which it appears and disappears, in turn
	elements []byte
}

func (f *Film) layers() (layers []*layer) {
	bySwitches := map[string]*layer{}
	for y := range f.Height {
		order, switches := f.lifetimes(y)
		for _, shape := range order {
			key := fmt.Sprint(switches[shape])
			if bySwitches[key] == nil {
				bySwitches[key] = &layer{switches: switches[shape]}
				layers = append(layers, bySwitches[key])
			}
			bySwitches[key].elements = append(bySwitches[key].elements, shape.element(y)...)
		}
	}
	return layers
}

// lifetimes returns every shape that line y ever has, and when each is switched on and off.
func (f *Film) lifetimes(y int) (order []run, switches map[run][]int) {
	switches = map[run][]int{}
	var shown []run
	for i := range f.Frames {
		if !f.changed(i, y) {
			continue
		}
		for _, shape := range shown {
			switches[shape] = append(switches[shape], i)
		}
		shown = shapes(f.characters(i, y))
		for _, shape := range shown {
			past := switches[shape]
			if len(past) == 0 {
				order = append(order, shape)
			}
			if last := len(past) - 1; last >= 0 && past[last] == i { // it stays
				switches[shape] = past[:last]
			} else {
				switches[shape] = append(past, i)
			}
		}
	}
	return order, switches
}

// animation takes the start of each frame, and then the film's end.
func (l *layer) animation(starts []time.Duration) string {
	var values, times []string
	if l.switches[0] > 0 {
		values, times = []string{"none"}, []string{"0"}
	}
	total := max(starts[len(starts)-1], time.Millisecond).Seconds()
	for i, frame := range l.switches {
		values = append(values, [2]string{"inline", "none"}[i%2])
		times = append(times, strings.TrimPrefix(strconv.FormatFloat(starts[frame].Seconds()/total, 'f', 5, 64), "0"))
	}
	return fmt.Sprintf(`<animate attributeName="display" calcMode="discrete" values="%s" keyTimes="%s" dur="%gs" repeatCount="indefinite"/>`,
		strings.Join(values, ";"), strings.Join(times, ";"), total)
}
