package text

import (
	"strings"

	"canopy/ui/internal/theme"
)

// Eighths returns how many eighths of a cell a value fills, in a gauge of width
// cells. Any value above zero shows, and only the total fills the gauge.
func Eighths(value, total, width int) int {
	if total <= 0 || value <= 0 || width <= 0 {
		return 0
	}
	return max(1, int(float64(width*8)*min(1, float64(value)/float64(total))))
}

// Filled returns the filled part of that gauge.
func Filled(value, total, width int) string {
	eighths := Eighths(value, total, width)
	return strings.Repeat(theme.Gauge[8], eighths/8) + strings.TrimSpace(theme.Gauge[eighths%8])
}
