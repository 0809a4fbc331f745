package scenarios_test

import (
	"context"
	"errors"
	"log"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

//canopy:show broken
func firstPlace(
	ctx context.Context, providers []remote,
) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel() // stops the losers
	replies := askEach(ctx, providers)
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
	defer cancel() // stops the losers
	replies := askEach(ctx, providers)
	errs := []error{errors.New("no provider answered")}
	for range providers {
		r := <-replies
		if r.err == nil {
			return r.value, nil
		}
		mapLog.Print(r.err)
		errs = append(errs, r.err)
	}
	return "", errors.Join(errs...)
}

var mapLog *log.Logger

// askEach gives a channel with room for every reply, so that no loser is stuck.
func askEach(ctx context.Context, remotes []remote) <-chan reply {
	replies := make(chan reply, len(remotes))
	for _, r := range remotes {
		go func() {
			value, err := r.ask(ctx)
			replies <- reply{value, err}
		}()
	}
	return replies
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
		wantEqual(t, "slow ran for", <-providers[2].ended, 5*time.Second)

		_, err = firstPlaceLogged(t.Context(), mapProviders(true))
		wantEqual(t, "errors in the list", strings.Count(err.Error(), errServerDown.Error()), 3)
	})
}
