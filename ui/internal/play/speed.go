package play

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A Speed is virtual time per wall time.
type Speed float64

// unpaced is as fast as the machine goes.
var unpaced = Speed(math.Inf(1))

const (
	slowest Speed = 1.0 / 16
	fastest Speed = 1024
)

var speeds = []Speed{slowest, 1.0 / 8, 1.0 / 4, 1.0 / 2, 1, 2, 4, 8, 16, 64, unpaced}

// ParseSpeed reads "2", "0.5x", "1/4" or "max", in any letter case and in any quotes.
func ParseSpeed(text string) (Speed, error) {
	word := strings.TrimFunc(strings.ToLower(text), func(r rune) bool { return unicode.In(r, unicode.White_Space, unicode.Quotation_Mark) })
	if word == "max" || word == "unpaced" {
		return unpaced, nil
	}
	top, bottom, fraction := strings.Cut(strings.TrimRight(word, "x×"), "/")
	value, err := strconv.ParseFloat(top, 64)
	if fraction && err == nil {
		var divisor float64
		divisor, err = strconv.ParseFloat(bottom, 64)
		value /= divisor
	}
	if speed := Speed(value); err == nil && slowest <= speed && speed <= fastest {
		return speed, nil
	}
	return 0, fmt.Errorf("the speed must be from 1/16 to %v, or max, not %q", float64(fastest), text)
}

func (s Speed) String() string {
	switch inverse := 1 / float64(s); {
	case s == unpaced:
		return "max"
	case s < 1 && inverse == math.Round(inverse):
		return "1/" + strconv.Itoa(int(inverse)) + "×"
	}
	return strconv.FormatFloat(float64(s), 'g', 4, 64) + "×"
}

// Faster returns the next speed up, or s at the top.
func (s Speed) Faster() Speed {
	if i := slices.IndexFunc(speeds, func(next Speed) bool { return next > s }); i >= 0 {
		return speeds[i]
	}
	return s
}

// Slower returns the next speed down, or s at the bottom.
func (s Speed) Slower() Speed {
	return speeds[max(0, slices.IndexFunc(speeds, func(next Speed) bool { return next >= s })-1)]
}
