// Package lookup adds what a good client needs to a directory: a rate
// limit and retries ([Client]), several directories at once ([Several]),
// and one request for equal addresses ([Once]). Every wait shows in the tree.
package lookup

import (
	"context"
	"embed"
	"errors"
	"math/rand/v2"
	"strconv"
	"time"

	"canopy/engine"
	"canopy/engine/importer"
)

// Code holds the files in which a check waits, for the code pane.
//
//go:embed lookup.go pace.go unit.go several.go once.go
var Code embed.FS

// Attempts is the most times that a [Client] sends a request that meets transient faults.
const Attempts = 5

// A Client is a directory that keeps to a rate, slows down when the server
// asks it to, and retries.
type Client struct {
	importer.Directory
	backoff time.Duration
	pace    *pace
}

// NewClient makes at most perSecond requests a second to d, or any number if
// that is 0. It retries transient faults after about backoff, doubling each time.
func NewClient(d importer.Directory, perSecond float64, backoff time.Duration) *Client {
	return &Client{d, backoff, newPace(perSecond, backoff)}
}

// Slowed reports whether the server has asked for fewer requests.
func (c *Client) Slowed() bool { return c.pace.round.Load() > 0 }

// Check spends an attempt only on a transient fault. A redirect or a refusal for
// speed costs a turn, like any request.
func (c *Client) Check(ctx context.Context, address importer.Address) (importer.Verdict, error) {
	request := func(ctx context.Context) (importer.Verdict, error) { return c.Directory.Check(ctx, address) }
	for attempt, refusedAlone := 1, 0; ; {
		round, err := c.pace.awaitTurn(ctx)
		if err != nil {
			return importer.Verdict{}, err
		}
		verdict, err := request(ctx)
		fault, failed := errors.AsType[*importer.Fault](err)
		switch {
		case err == nil:
			c.pace.speedUp(ctx)
			return verdict, nil
		case !failed:
			return verdict, err
		case fault.Kind == importer.Moved:
			request = fault.Follow
		case fault.Kind == importer.Throttled:
			if c.pace.slowDown(ctx, round, fault, refusedAlone >= 2) {
				refusedAlone++
			}
			if refusedAlone == 2*Attempts { // others get answers, so this address must not hold them up forever
				return verdict, &importer.Fault{Kind: importer.Rejected, Directory: fault.Directory, Reason: fault.Reason}
			}
		case fault.Kind == importer.Transient && attempt < Attempts:
			// Jitter keeps workers that failed together from coming back together.
			delay := c.backoff << (attempt - 1)
			attempt++
			err = engine.Work(ctx, "waits for try %s of %s: %s", sleep(delay-rand.N(delay/2+1)), strconv.Itoa(attempt), strconv.Itoa(Attempts), fault.Reason)
			if err != nil {
				return importer.Verdict{}, err
			}
		default:
			return verdict, err
		}
	}
}

func sleep(d time.Duration) func(context.Context) error {
	return func(ctx context.Context) error { return engine.Sleep(ctx, d) }
}
