// Package quote answers a customer's request for a price.
package quote

import (
	"context"
	"fmt"
	"time"
)

const lookupLimit = 2 * time.Second

// Prices is a slow database. A lookup stops when its ctx ends.
type Prices interface {
	Lookup(ctx context.Context, item string) (cents int, err error)
}

// Quote returns the price of count items. ctx is that of the request.
//
// Contract: the lookup stops when ctx ends, or else after lookupLimit.
// Quote waits for it, and returns its error.
func Quote(
	ctx context.Context, prices Prices, item string, count int,
) (int, error) {
	cents, err := unitPrice(ctx, prices, item)
	if err != nil {
		return 0, fmt.Errorf("price of %s: %w", item, err)
	}
	return cents * count, nil
}

func unitPrice(
	ctx context.Context, prices Prices, item string,
) (int, error) {
	lookup, cancel := context.WithTimeout(ctx, lookupLimit)
	defer cancel()
	return prices.Lookup(lookup, item)
}
