package scenarios_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"
)

//canopy:show broken
func loadPage(
	ctx context.Context, parts []remote,
) ([]string, error) {
	values := make([]string, len(parts))
	done := make([]chan error, len(parts))
	for i, part := range parts {
		done[i] = make(chan error, 1)
		go func() {
			var err error
			values[i], err = part.ask(ctx)
			done[i] <- err
		}()
	}
	for _, one := range done {
		if err := <-one; err != nil {
			return nil, err
		}
	}
	return values, nil
}

//canopy:show fixed
func loadWholePage(
	ctx context.Context, parts []remote,
) ([]string, error) {
	values := make([]string, len(parts))
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	g, gctx := errgroup.WithContext(ctx)
	for i, part := range parts {
		g.Go(func() error {
			var err error
			values[i], err = part.ask(gctx)
			return err
		})
	}
	if err := g.Wait(); err != nil {
		return nil, err // the first error only
	}
	return values, nil
}

const pageTimeout = 8 * time.Second

func profileParts(userDown bool) []remote {
	return []remote{
		newRemote("user", 2*time.Second, userDown),
		newRemote("orders", 6*time.Second, false),
		newRemote("reviews", 5*time.Second, false),
	}
}

func TestPlainOnlyErrgroupStopsTheOtherParts(t *testing.T) {
	for ordersRunsFor, load := range map[time.Duration]func(context.Context, []remote) ([]string, error){
		6 * time.Second: loadPage, 2 * time.Second: loadWholePage,
	} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			values, err := load(t.Context(), profileParts(false))
			wantEqual(t, "the page", reply{strings.Join(values, " "), err}, reply{"user orders reviews", nil})
			wantEqual(t, "it was ready after", time.Since(began), 6*time.Second)

			parts := profileParts(true)
			_, err = load(t.Context(), parts)
			wantError(t, err, errServerDown)
			wantEqual(t, "orders ran for", <-parts[1].ended, ordersRunsFor)
		})
	}
}

func TestPlainErrgroupGivesOneErrorAndJoinAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var g errgroup.Group
		errs := []error{errors.New("user"), errors.New("orders")}
		for i, err := range errs {
			g.Go(func() error {
				time.Sleep(time.Duration(i) * time.Second)
				return err
			})
		}
		wantEqual(t, "Wait", g.Wait().Error(), "user")
		wantEqual(t, "Join", errors.Join(errs...).Error(), "user\norders")
	})
}
