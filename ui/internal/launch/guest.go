package launch

import (
	"context"

	"canopy/ui/internal/dashboard"
)

// ShowGuest shows a screen that is not the dashboard, until the user quits or ctx ends.
func (o Look) ShowGuest(ctx context.Context, g dashboard.Guest) error {
	return dashboard.ShowGuest(ctx, g, o.inASCII())
}
