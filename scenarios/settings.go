package scenarios

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// VersionSetting chooses between a lesson's broken and fixed code.
const VersionSetting = "version"

// A Setting is a value that the learner may change. Make one with [Number],
// [Share], [Span] or [Choice].
type Setting struct {
	Name    string
	Help    string
	Default string
	Stops   []string // the values that the dashboard steps through

	parse func(text string) (string, error) // returns the canonical form
	less  func(a, b string) bool            // nil for a choice
}

// Beside returns the stop after value, or before it if by is negative. Choices
// go round, and ranges stay at their ends.
func (s Setting) Beside(value string, by int) string {
	if s.less == nil {
		count := len(s.Stops)
		return s.Stops[(slices.Index(s.Stops, value)+by+count)%count]
	}
	next := value
	for _, stop := range s.Stops {
		if by > 0 && s.less(value, stop) {
			return stop
		}
		if by < 0 && s.less(stop, value) {
			next = stop
		}
	}
	return next
}

// Number is a whole number from least to most.
func Number(name, help string, value, least, most int) Setting {
	stops := []int{least, value, most}
	for scale := 1; scale <= most; scale *= 10 {
		stops = append(stops, scale, 2*scale, 3*scale, 5*scale)
		if most <= 20 {
			stops = append(stops, 4, 6, 7, 8, 9)
		}
	}
	return ranged(name, help, value, least, most, stops, "a whole number", strconv.Atoi, strconv.Itoa)
}

// Share is a fraction from 0 to 1.
func Share(name, help string, value float64) Setting {
	parse := func(text string) (float64, error) { return strconv.ParseFloat(text, 64) }
	format := func(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
	return ranged(name, help, value, 0, 1, []float64{0, value, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1}, "a share", parse, format)
}

// Span is a length of time from least to most.
func Span(name, help string, value, least, most time.Duration) Setting {
	stops := []time.Duration{least, value / 4, value / 2, value, 2 * value, 4 * value, most}
	return ranged(name, help, value, least, most, stops, "a time", time.ParseDuration, time.Duration.String)
}

func ranged[T int | float64 | time.Duration](name, help string, value, least, most T, stops []T,
	what string, parse func(string) (T, error), format func(T) string,
) Setting {
	s := Setting{Name: name, Help: help, Default: format(value)}
	slices.Sort(stops)
	for _, stop := range slices.Compact(stops) {
		if least <= stop && stop <= most {
			s.Stops = append(s.Stops, format(stop))
		}
	}
	s.less = func(a, b string) bool {
		x, _ := parse(a)
		y, _ := parse(b)
		return x < y
	}
	s.parse = func(text string) (string, error) {
		if v, err := parse(keyword(text)); err == nil && least <= v && v <= most {
			return format(v), nil
		}
		return "", fmt.Errorf("%s must be %s from %s to %s, not %q", name, what, format(least), format(most), text)
	}
	return s
}

// Choice is one of some words. The first is the default.
func Choice(name, help string, choices ...string) Setting {
	return Setting{Name: name, Help: help, Default: choices[0], Stops: choices, parse: func(text string) (string, error) {
		if i := indexOf(choices, text); i >= 0 {
			return choices[i], nil
		}
		return "", fmt.Errorf("%s must be one of %s, not %q", name, strings.Join(choices, ", "), text)
	}}
}

// keyword returns text in lower case, without the spaces and quotes around it.
func keyword(text string) string {
	return strings.TrimFunc(strings.ToLower(text), func(r rune) bool { return unicode.In(r, unicode.White_Space, unicode.Quotation_Mark) })
}

// indexOf finds text among words: exactly if it can, and otherwise as a keyword.
func indexOf(words []string, text string) int {
	if i := slices.Index(words, text); i >= 0 {
		return i
	}
	return slices.IndexFunc(words, func(word string) bool { return keyword(word) == keyword(text) })
}

// Settings are the seed and the checked values of one run. Asking for a name
// that the lesson does not declare gives the zero value.
type Settings struct {
	Seed   uint64 // orders the coroutines; use it for the lesson's random choices too
	values map[string]string
}

// Text returns a setting as it is written.
func (s Settings) Text(name string) string { return s.values[name] }

// Int returns a [Number].
func (s Settings) Int(name string) int {
	v, _ := strconv.Atoi(s.values[name])
	return v
}

// Float returns a [Share].
func (s Settings) Float(name string) float64 {
	v, _ := strconv.ParseFloat(s.values[name], 64)
	return v
}

// Duration returns a [Span].
func (s Settings) Duration(name string) time.Duration {
	v, _ := time.ParseDuration(s.values[name])
	return v
}

// AllSettings returns the lesson's settings, with "version" first if it has a broken one.
func (l *Lesson) AllSettings() []Setting {
	if l.Broken == nil {
		return l.Settings
	}
	versions := []string{"broken", "fixed"}
	for _, fix := range l.wrongFixes() {
		versions = append(versions, fix.Version)
	}
	version := Choice(VersionSetting, "which code runs", versions...)
	if l.FixedByDefault {
		version.Default = "fixed"
	}
	return append([]Setting{version}, l.Settings...)
}

// Configure returns the lesson's defaults, changed by assignments such as "rows=500".
// Their names and values may have capitals and quotes.
func (l *Lesson) Configure(seed uint64, assignments ...string) (Settings, error) {
	if err := l.validate(); err != nil {
		return Settings{}, err
	}
	defaults := Settings{Seed: seed, values: map[string]string{}}
	for _, setting := range l.AllSettings() {
		defaults.values[setting.Name] = setting.Default
	}
	return l.Change(defaults, assignments...)
}

// Change returns a copy of settings with assignments made.
func (l *Lesson) Change(settings Settings, assignments ...string) (Settings, error) {
	settings.values = maps.Clone(settings.values)
	all := l.AllSettings()
	var names []string
	for _, setting := range all {
		names = append(names, setting.Name)
	}
	for _, assignment := range assignments {
		name, text, ok := strings.Cut(assignment, "=")
		name = strings.TrimSpace(name)
		i := indexOf(names, name)
		switch {
		case len(names) == 0:
			return Settings{}, fmt.Errorf("%s has no setting %q, nor any other", l.ID, name)
		case i < 0:
			return Settings{}, fmt.Errorf("%s has no setting %q; choose from %s", l.ID, name, strings.Join(names, ", "))
		case !ok:
			return Settings{}, fmt.Errorf("write the setting as %s=VALUE, such as %s=%s", names[i], names[i], all[i].Default)
		}
		value, err := all[i].parse(strings.TrimSpace(text))
		if err != nil {
			return Settings{}, err
		}
		settings.values[names[i]] = value
	}
	if l.Check != nil {
		if err := l.Check(settings); err != nil {
			return Settings{}, err
		}
	}
	return settings, nil
}
