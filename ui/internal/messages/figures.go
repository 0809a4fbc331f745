package messages

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Number writes n with thousands separators.
func Number(n int) string { return Say("%d", n) }

// Clock writes a time in a run, as in "0:23.4" or "1:02:03".
func Clock(d time.Duration) string {
	tenths := int((d + time.Microsecond) / (100 * time.Millisecond))
	if tenths >= 36000 {
		return fmt.Sprintf("%d:%02d:%02d", tenths/36000, tenths/600%60, tenths/10%60)
	}
	return fmt.Sprintf("%d:%02d.%d", tenths/600, tenths/10%60, tenths%10)
}

// ShortClock is Clock without the tenths, if they are 0.
func ShortClock(d time.Duration) string { return strings.TrimSuffix(Clock(d), ".0") }

// Span writes a length of time in at most five cells, up to months.
func Span(d time.Duration) string {
	switch d = max(d, 0); {
	case d < 10*time.Second:
		tenths := int(d / (100 * time.Millisecond))
		return strconv.Itoa(tenths/10) + "." + strconv.Itoa(tenths%10) + "s"
	case d < 100*time.Second:
		return strconv.Itoa(int(d.Seconds())) + "s"
	case d < 100*time.Minute:
		return strconv.Itoa(int(d.Minutes())) + "m"
	}
	return strconv.Itoa(int(d.Hours())) + "h"
}

// List writes the first names of total, as in "a, b and 3 more".
func List(names []string, total int) string {
	if total > len(names) {
		return Say("%s and %d more", strings.Join(names, ", "), total-len(names))
	}
	if last := len(names) - 1; last > 0 {
		return Say("%s and %s", strings.Join(names[:last], ", "), names[last])
	}
	return strings.Join(names, "")
}

// period ends a sentence whose last part is a program's own text, which may have one.
func period(text string) string {
	if text == "" || strings.ContainsAny(text[len(text)-1:], ".!?") {
		return text
	}
	return text + "."
}
