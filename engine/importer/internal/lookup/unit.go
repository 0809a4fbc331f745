package lookup

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"canopy/engine/importer"
)

// unit matches a part of a building: "Suite 210", "Apt. 4B", "Flat C", "#4 & 5", "2nd floor".
var unit = regexp.MustCompile(`(?i)(^|,? +|,)(((suite|ste|apt|apartment|unit|flat|room|floor)\.? +#? ?|# ?)([a-z]?-?\d[\w-]*|[a-z]\b)( & \d+)?|\d+(st|nd|rd|th) floor)`)

type withoutUnit struct{ importer.Directory }

// WithoutUnit asks d again without the suite or flat after a miss, because
// servers know buildings and miss an address that says more.
func WithoutUnit(d importer.Directory) importer.Directory { return withoutUnit{d} }

func (d withoutUnit) Check(ctx context.Context, address importer.Address) (importer.Verdict, error) {
	verdict, err := d.Directory.Check(ctx, address)
	if verdict.Status != importer.NotFound {
		return verdict, err
	}
	dropped := strings.Trim(strings.Join(unit.FindAllString(address.Text, -1), ""), ", ")
	address.Text = strings.Trim(unit.ReplaceAllString(address.Text, ""), ", ")
	if dropped == "" || address.Text == "" {
		return verdict, nil
	}
	verdict, err = d.Directory.Check(ctx, address)
	if verdict.Status == importer.Found {
		verdict.Note += fmt.Sprintf("; found on a second try without %q", dropped)
	}
	return verdict, err
}
