package scenarios_test

import (
	"context"
	"errors"
	"log"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

//canopy:show broken
func firstPlace(
	ctx context.Context, providers []remote,
) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	replies, wait := askEach(ctx, providers)
	defer wait()
	defer cancel() // stops the losers, before the wait
	for range providers {
		r := <-replies
		if r.err == nil {
			return r.value, nil
		}
	}
	return "", errors.New("no provider answered")
}

//canopy:show fixed
func firstPlaceLogged(
	ctx context.Context, providers []remote,
) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	replies, wait := askEach(ctx, providers)
	defer wait()
	defer cancel() // stops the losers, before the wait
	errs := []error{errors.New("no provider answered")}
	for range providers {
		r := <-replies
		if r.err == nil {
			return r.value, nil
		}
		if ctx.Err() == nil { // a cancel is no failure
			mapLog.Print(r.err)
		}
		errs = append(errs, r.err)
	}
	return "", errors.Join(errs...)
}

var mapLog *log.Logger

// askEach gives a channel with room for every reply, so that no loser is stuck.
func askEach(ctx context.Context, remotes []remote) (_ <-chan reply, wait func()) {
	var wg sync.WaitGroup
	replies := make(chan reply, len(remotes))
	for _, r := range remotes {
		wg.Go(func() {
			value, err := r.ask(ctx)
			replies <- reply{value, err}
		})
	}
	return replies, wg.Wait
}

func mapProviders(allDown bool) []remote {
	return []remote{
		newRemote("quick", 2*time.Second, true),
		newRemote("steady", 5*time.Second, allDown),
		newRemote("slow", 8*time.Second, allDown),
	}
}

func TestPlainUnreadErrorDisappears(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		place, err := firstPlace(t.Context(), mapProviders(false))
		wantEqual(t, "the reply", reply{place, err}, reply{"steady", nil})
		_, err = firstPlace(t.Context(), mapProviders(true))
		wantEqual(t, "the error says why", errors.Is(err, errServerDown), false)
	})
}

func TestPlainLosersErrorsAreLoggedAndJoined(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var logged strings.Builder
		mapLog = log.New(&logged, "", 0)
		providers := mapProviders(false)
		place, err := firstPlaceLogged(t.Context(), providers)
		wantEqual(t, "the reply", reply{place, err}, reply{"steady", nil})
		wantEqual(t, "the log", logged.String(), errServerDown.Error()+"\n")
		wantEqual(t, "slow has ended by then", len(providers[2].ended), 1)
		wantEqual(t, "slow ran for", <-providers[2].ended, 5*time.Second)

		_, err = firstPlaceLogged(t.Context(), mapProviders(true))
		wantEqual(t, "errors in the list", strings.Count(err.Error(), errServerDown.Error()), 3)
	})
}

func TestPlainCancelOfAllProvidersIsReturnedAndNotLogged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var logged strings.Builder
		mapLog = log.New(&logged, "", 0)
		_, err := firstPlaceLogged(cancelledAfter(t, time.Second), mapProviders(false))
		wantError(t, err, context.Canceled)
		wantEqual(t, "the log", logged.String(), "")
	})
}
