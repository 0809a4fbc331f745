package lookup

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"canopy/engine"
	"canopy/engine/importer"
)

const (
	patience    = 5 * time.Minute  // how long a server may refuse every request for speed
	longestRest = 15 * time.Second // between requests to a server that does not say how long to wait
)

// A pace spaces the requests of all workers to one server. A refusal for speed
// pauses them all and lowers the rate by a third. Each answer raises it a little.
type pace struct {
	most    rate.Limit // the user's or the host's
	backoff time.Duration

	mu      sync.Mutex
	limiter *rate.Limiter
	round   atomic.Int64 // counts the slow-downs; a turn is good only in its own round
	until   time.Time    // the end of the pause
	refusal *importer.Fault
	since   time.Time     // the start of the last run of refusals
	answers int           // since then
	rest    time.Duration // the last pause that the server did not set
}

func newPace(perSecond float64, backoff time.Duration) *pace {
	most := cmp.Or(rate.Limit(perSecond), rate.Inf)
	return &pace{most: most, backoff: backoff, limiter: rate.NewLimiter(most, 1)}
}

// awaitTurn returns when a request may go, with the round in which it does.
func (p *pace) awaitTurn(ctx context.Context) (int64, error) {
	for {
		at := now(ctx)
		p.mu.Lock()
		round, limiter, until, refusal := p.round.Load(), p.limiter, p.until, p.refusal
		tooLong := until.Sub(p.since) > patience && (p.answers == 0 || until.Sub(at) > patience)
		p.mu.Unlock()
		switch {
		case !at.Before(until):
			if err := takeTurn(ctx, limiter, at, round > 0); err != nil || round == p.round.Load() {
				return round, err
			}
		case tooLong:
			reason := refusal.Reason + "; canopy waits for a server for five minutes at most, so try again later"
			return round, &importer.Fault{Kind: importer.Throttled, Directory: refusal.Directory, Reason: reason}
		default:
			if err := engine.Work(ctx, "pauses: %s", sleep(until.Sub(at)), refusal.Reason); err != nil {
				return round, err
			}
		}
	}
}

func takeTurn(ctx context.Context, limiter *rate.Limiter, at time.Time, slowed bool) (err error) {
	turn := limiter.ReserveN(at, 1)
	switch delay := turn.DelayFrom(at); {
	case delay == 0:
	case slowed:
		err = engine.Work(ctx, "slowed to %s a second", sleep(delay), fmt.Sprintf("%.2f", limiter.Limit()))
	default:
		err = engine.Work(ctx, "waits its turn at %s a second", sleep(delay), fmt.Sprintf("%.4g", limiter.Limit()))
	}
	if err != nil {
		turn.CancelAt(now(ctx))
	}
	return err
}

// slowDown handles a refusal. Requests that were on their way together count as one.
// If the refusal may be about one address alone, the rate stays as it is. slowDown
// reports whether the server has answered a request since the last refusal.
func (p *pace) slowDown(ctx context.Context, round int64, refusal *importer.Fault, oneAddress bool) (answered bool) {
	if p.round.Load() == 0 {
		engine.Note(ctx, "The server asks for fewer requests, so all workers slow down: %s.", refusal)
	}
	at := now(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	answered = p.answers > 0
	if p.round.CompareAndSwap(round, round+1) {
		limit := p.limiter.Limit()
		p.rest = min(2*p.rest, longestRest)
		if round == 0 || answered {
			most := rate.Every(p.backoff / 2)
			if round > 0 && at.After(p.since) { // twice what the server has allowed since the last slow-down
				most = 2 * rate.Limit(p.answers) / rate.Limit(at.Sub(p.since).Seconds())
			}
			p.since, p.answers, p.rest = at, 0, p.backoff
			if !oneAddress {
				limit = min(limit/1.5, most)
			}
		}
		p.limiter, p.refusal = rate.NewLimiter(limit, 1), refusal
		p.limiter.ReserveN(at, 1) // for the refused request
	}
	if until := at.Add(cmp.Or(refusal.RetryAfter, p.rest)); until.After(p.until) {
		p.until = until
	}
	return answered
}

// speedUp handles an answer. Past any rate that a server limits, the pace is free again.
func (p *pace) speedUp(ctx context.Context) {
	const free = 1000 // requests a second
	at := now(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.answers++
	limit := p.limiter.Limit()
	limit += min(0.03*limit, 0.3) // at most 30% in a second
	if limit > min(free, p.most) {
		limit = p.most
	}
	p.limiter.SetLimitAt(at, limit)
}

// now is the tree's clock, as the limiter wants it.
func now(ctx context.Context) time.Time { return time.Unix(0, int64(engine.Elapsed(ctx))) }
