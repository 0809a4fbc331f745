package scenarios_test

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

//canopy:show
func (all mirrors) race(ctx context.Context) (string, error) {
	var wg sync.WaitGroup
	defer wg.Wait()
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel() // stops the losers, before the wait
	// With room for all, no loser is stuck in its send.
	replies := make(chan reply, len(all))
	for _, replica := range all {
		wg.Go(func() {
			price, err := replica.ask(ctx)
			replies <- reply{price, err}
		})
	}
	select {
	case first := <-replies:
		return first.value, first.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

type mirrors []remote

func priceReplicas(tokyo remote) mirrors {
	return mirrors{newRemote("paris", 3*time.Second, false), newRemote("dublin", 5*time.Second, false), tokyo}
}

func TestPlainRaceTakesTheFirstToFinish(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tokyo, began := newRemote("tokyo", 7*time.Second, false), time.Now()
		price, err := priceReplicas(tokyo).race(t.Context())
		wantEqual(t, "the reply", reply{price, err}, reply{"paris", nil})
		wantEqual(t, "it took", time.Since(began), 3*time.Second)
		wantEqual(t, "tokyo has ended by then", len(tokyo.ended), 1)

		_, err = priceReplicas(newRemote("tokyo", 2*time.Second, true)).race(t.Context())
		wantError(t, err, errServerDown)
		_, err = priceReplicas(tokyo).race(cancelledAfter(t, time.Second))
		wantError(t, err, context.Canceled)
		_, err = mirrors{}.race(t.Context())
		wantError(t, err, context.DeadlineExceeded)
	})
}

func TestPlainEachCallIsANewRaceUnlessItsAnswerIsKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		replicas := priceReplicas(newRemote("tokyo", 7*time.Second, false))
		race := func() (string, error) { return replicas.race(t.Context()) }
		winner := func(ask func() (string, error)) reply {
			price, err := ask()
			return reply{price, err}
		}
		kept := sync.OnceValues(race)
		wantEqual(t, "the first answer", winner(kept), reply{"paris", nil})
		replicas[0].takes = 20 * time.Second
		wantEqual(t, "a second call", winner(race), reply{"dublin", nil})
		wantEqual(t, "the kept answer", winner(kept), reply{"paris", nil})
	})
}

func TestPlainLosersRunOnWithoutACancel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tokyo := newRemote("tokyo", 7*time.Second, false)
		replies, wait := askEach(t.Context(), priceReplicas(tokyo))
		defer wait()
		wantEqual(t, "the reply", <-replies, reply{"paris", nil})
		wantEqual(t, "tokyo ran for", <-tokyo.ended, 7*time.Second)
	})
}
