package lookup

import (
	"cmp"
	"context"
	"fmt"
	"sync"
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
	round   int       // counts the slow-downs; a turn is good only in its own round
	until   time.Time // the end of the pause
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
func (p *pace) awaitTurn(ctx context.Context) (round int, err error) {
	for {
		at := now(ctx)
		p.mu.Lock()
		round, limiter, until, refusal := p.round, p.limiter, p.until, p.refusal
		hopeless := until.Sub(p.since) > patience && (p.answers == 0 || until.Sub(at) > patience)
		p.mu.Unlock()
		switch {
		case !at.Before(until):
			if err := takeTurn(ctx, limiter, at, round > 0); err != nil || round == p.currentRound() {
				return round, err
			}
		case hopeless:
			return round, &importer.Fault{Kind: importer.Throttled, Directory: refusal.Directory, Reason: fmt.Sprintf(
				"%s; canopy waits for a server for five minutes at most, so try again later", refusal.Reason)}
		default:
			if err := pause(ctx, "pauses: "+refusal.Reason, until.Sub(at)); err != nil {
				return round, err
			}
		}
	}
}

func takeTurn(ctx context.Context, limiter *rate.Limiter, at time.Time, slowed bool) error {
	turn, label := limiter.ReserveN(at, 1), "waits its turn at %.4g a second"
	if turn.DelayFrom(at) == 0 {
		return nil
	}
	if slowed {
		label = "slowed to %.2f a second"
	}
	err := pause(ctx, fmt.Sprintf(label, limiter.Limit()), turn.DelayFrom(at))
	if err != nil {
		turn.CancelAt(now(ctx))
	}
	return err
}

// slowDown heeds a refusal. Requests that were on their way together count as one.
// One that may be about its address alone only pauses. It reports whether the server has answered a request since the last refusal.
func (p *pace) slowDown(ctx context.Context, round int, refusal *importer.Fault, ownFault bool) (answered bool) {
	if round == 0 && p.currentRound() == 0 {
		engine.Note(ctx, "The server asks for fewer requests, so all workers slow down: %s.", refusal)
	}
	at := now(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	if answered = p.answers > 0; round == p.round {
		limit := p.limiter.Limit()
		if p.rest = min(2*p.rest, longestRest); round == 0 || answered {
			most := rate.Every(p.backoff / 2)
			if round > 0 && at.After(p.since) { // twice what the server has allowed since the last slow-down
				most = 2 * rate.Limit(p.answers) / rate.Limit(at.Sub(p.since).Seconds())
			}
			if p.since, p.answers, p.rest = at, 0, p.backoff; !ownFault {
				limit = min(limit/1.5, most)
			}
		}
		p.round, p.limiter, p.refusal = round+1, rate.NewLimiter(limit, 1), refusal
		p.limiter.ReserveN(at, 1) // for the refused request
	}
	if until := at.Add(cmp.Or(refusal.RetryAfter, p.rest)); until.After(p.until) {
		p.until = until
	}
	return answered
}

// speedUp heeds an answer. Past any rate that a server limits, the pace is free again.
func (p *pace) speedUp(ctx context.Context) {
	const free = 1000 // requests a second
	at := now(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	limit := p.limiter.Limit()
	if p.answers++; limit == p.most {
		return
	}
	if limit += min(0.03*limit, 0.3); limit > min(free, p.most) { // at most 30% in a second
		limit = p.most
	}
	p.limiter.SetLimitAt(at, limit)
}

func (p *pace) currentRound() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.round
}

// now is the tree's clock, as the limiter wants it.
func now(ctx context.Context) time.Time { return time.Unix(0, int64(engine.Elapsed(ctx))) }
