package tree

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"canopy/engine"
)

// defaultError is the text of a failure that was given none.
const defaultError = "it did not work"

// A role is a set of the kinds of line.
type role uint8

const (
	leaf role = 1 << iota
	parent
	channel
)

func (n *Node) role() role {
	switch {
	case n.Channel:
		return channel
	case n.IsLeaf():
		return leaf
	}
	return parent
}

// A property is one KEY=VALUE of a line. Its value is "" if it is not given.
type property struct {
	key     string
	on      role
	example string
	get     func(*Node) string
	set     func(n *Node, value string) error
}

// properties is in the order in which they are written.
var properties = []property{
	span("takes", "1s", leaf, func(n *Node) *time.Duration { return &n.Takes }),
	span("deadline", "2s", leaf|parent, func(n *Node) *time.Duration { return &n.Deadline }),
	span("stubborn", "2s", leaf, func(n *Node) *time.Duration { return &n.Stubborn }),
	span("cleanup", "500ms", leaf, func(n *Node) *time.Duration { return &n.Cleanup }),
	{"fails", leaf, defaultError, func(n *Node) string { return n.Fails }, setFails},
	{"strategy", parent, "isolate", getStrategy, setStrategy},
	{"wait", parent, "race", func(n *Node) string { return string(n.Wait) }, setWait},
	count("limit", "2", parent, 1, maxNodes, func(n *Node) *int { return &n.Limit }),
	count("times", "3", leaf|parent, 1, maxNodes, func(n *Node) *int { return &n.Times }),
	channelName("sends", func(n *Node) *string { return &n.Sends }),
	channelName("receives", func(n *Node) *string { return &n.Receives }),
	count("items", "5", leaf, 1, maxCount, func(n *Node) *int { return &n.Items }),
	count("size", "4", channel, 0, maxCount, func(n *Node) *int { return &n.Size }),
}

func propertyNamed(key string, on role) (property, error) {
	var keys []string
	for _, p := range properties {
		if p.on&on == 0 {
			continue
		}
		if p.key == key {
			return p, nil
		}
		keys = append(keys, p.key)
	}
	return property{}, engine.Refusef("unknown property %q: use %s", excerpt(key), strings.Join(keys, ", "))
}

func span(key, example string, on role, field func(*Node) *time.Duration) property {
	get := func(n *Node) string {
		if *field(n) == 0 {
			return ""
		}
		return field(n).String()
	}
	return property{key, on, example, get, func(n *Node, value string) error {
		d, err := time.ParseDuration(strings.ToLower(value))
		if value != "" && (err != nil || d < minTime || d > maxTime) {
			return engine.Refusef("%s must be a time from 1ms to 24h, such as 300ms or 1.5s, not %q", key, excerpt(value))
		}
		*field(n) = d
		return nil
	}}
}

func count(key, example string, on role, least, most int, field func(*Node) *int) property {
	get := func(n *Node) string {
		if *field(n) < least {
			return ""
		}
		return strconv.Itoa(*field(n))
	}
	return property{key, on, example, get, func(n *Node, value string) error {
		i, err := strconv.Atoi(value)
		if value != "" && (err != nil || i < least || i > most) {
			return engine.Refusef("%s must be a whole number from %d to %d, not %q", key, least, most, excerpt(value))
		}
		*field(n) = i
		return nil
	}}
}

func channelName(key string, field func(*Node) *string) property {
	return property{key, leaf, "queue", func(n *Node) string { return *field(n) }, func(n *Node, value string) error {
		*field(n) = value
		if value == "" {
			return nil
		}
		return checkName(value)
	}}
}

func setFails(n *Node, value string) error {
	if utf8.RuneCountInString(value) > maxError {
		return engine.Refusef("the text of fails may have %d characters at most", maxError)
	}
	if !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl) {
		return engine.Refusef("the text of fails may not hold a control character")
	}
	n.Fails = value
	return nil
}

func getStrategy(n *Node) string {
	if n.Strategy == engine.FailTogether {
		return ""
	}
	return n.Strategy.String()
}

func setStrategy(n *Node, value string) (err error) {
	n.Strategy, err = engine.ParseStrategy(excerpt(cmp.Or(value, engine.FailTogether.String())))
	return err
}

func setWait(n *Node, value string) error {
	n.Wait = Wait(strings.ToLower(value))
	if !slices.Contains([]Wait{"", All, Race, Any}, n.Wait) {
		return engine.Refusef("wait must be all, race or any, not %q", excerpt(value))
	}
	return nil
}

func checkName(name string) error {
	forbidden := func(r rune) bool {
		return r == '/' || r == '=' || isQuote(r) || unicode.IsSpace(r) || unicode.IsControl(r)
	}
	switch {
	case name == "" || name[0] == '#' || !utf8.ValidString(name) || strings.ContainsFunc(name, forbidden):
		return engine.Refusef("%q is not a name: use one word without /, = or quotes, and with no # in front", excerpt(name))
	case strings.HasSuffix(strings.TrimRight(name, "0123456789"), "~") && !strings.HasSuffix(name, "~"):
		return engine.Refusef("%s ends in ~ and a number, which in a path marks a repeated name; use - instead", excerpt(name))
	case utf8.RuneCountInString(name) > maxName:
		return engine.Refusef("a name may have %d characters at most", maxName)
	}
	return nil
}

// excerpt keeps an error short, however long the word at fault is.
func excerpt(text string) string {
	if utf8.RuneCountInString(text) > maxName {
		return fmt.Sprintf("%.*s...", maxName, text)
	}
	return text
}
