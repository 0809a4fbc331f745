package launch

import (
	"fmt"
	"io"
	"regexp"
	"strconv"

	"canopy/ui/internal/dashboard"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
)

const maxFrameSide = 1000

var sizePattern = regexp.MustCompile(`^[\pZ"'“‘]*(\d+)\pZ*[xX×]\pZ*(\d+)[\pZ"'”’]*$`)

// printFrame prints the dashboard at the size that --frame names.
func printFrame(out io.Writer, p source.Plan, size string, o dashboard.Options) error {
	var width, height int
	if sides := sizePattern.FindStringSubmatch(size); sides != nil {
		width, _ = strconv.Atoi(sides[1])
		height, _ = strconv.Atoi(sides[2])
	}
	if width < dashboard.MinWidth || height < dashboard.MinHeight || max(width, height) > maxFrameSide {
		return UsageError{fmt.Errorf("--frame takes a size from %dx%d to %[3]dx%[3]d, such as 80x24, not %q", dashboard.MinWidth, dashboard.MinHeight, maxFrameSide, size)}
	}
	p.Skip = true
	_, err := fmt.Fprintln(out, text.Painter{ASCII: o.ASCII}.Paint(dashboard.Still(p.Open(), o.View, width, height)))
	return err
}
