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

// parseSize reads the value of a flag.
func parseSize(flag, size string) (width, height int, err error) {
	if sides := sizePattern.FindStringSubmatch(size); sides != nil {
		width, _ = strconv.Atoi(sides[1])
		height, _ = strconv.Atoi(sides[2])
	}
	if width < dashboard.MinWidth || height < dashboard.MinHeight || max(width, height) > maxFrameSide {
		return 0, 0, UsageError{fmt.Errorf("%s takes a size from %dx%d to %[4]dx%[4]d, such as 80x24, not %q", flag, dashboard.MinWidth, dashboard.MinHeight, maxFrameSide, size)}
	}
	return width, height, nil
}

// printFrame prints the dashboard at the size that --frame names.
func printFrame(out io.Writer, p source.Plan, size string, o dashboard.Options) error {
	width, height, err := parseSize("--frame", size)
	if err != nil {
		return err
	}
	p.Skip = true
	_, err = fmt.Fprintln(out, text.Painter{ASCII: o.ASCII}.Paint(dashboard.Still(p.Open(), o, width, height)))
	return err
}
