package scenarios_test

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

//canopy:show
func firstPrice(
	ctx context.Context, replicas []remote,
) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel() // stops the losers
	// With room for all, no loser is stuck in its send.
	replies := make(chan reply, len(replicas))
	for _, replica := range replicas {
		go func() {
			price, err := replica.ask(ctx)
			replies <- reply{price, err}
		}()
	}
	first := <-replies
	return first.value, first.err
}

func priceReplicas(tokyo remote) []remote {
	return []remote{newRemote("paris", 3*time.Second, false), newRemote("dublin", 5*time.Second, false), tokyo}
}

func TestPlainRaceTakesTheFirstToFinish(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tokyo := newRemote("tokyo", 7*time.Second, false)
		price, err := firstPrice(t.Context(), priceReplicas(tokyo))
		wantEqual(t, "the reply", reply{price, err}, reply{"paris", nil})
		wantEqual(t, "tokyo ran for", <-tokyo.ended, 3*time.Second)

		began := time.Now()
		ask := sync.OnceValues(func() (string, error) {
			return firstPrice(t.Context(), priceReplicas(newRemote("tokyo", 2*time.Second, true)))
		})
		for range 2 {
			_, err = ask()
			wantError(t, err, errServerDown)
			wantEqual(t, "it took", time.Since(began), 2*time.Second)
		}
	})
}

func TestPlainLosersRunOnWithoutACancel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tokyo := newRemote("tokyo", 7*time.Second, false)
		wantEqual(t, "the reply", <-askEach(t.Context(), priceReplicas(tokyo)), reply{"paris", nil})
		wantEqual(t, "tokyo ran for", <-tokyo.ended, 7*time.Second)
	})
}
