package engine_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"canopy/engine"
)

func TestRefusedCommandSaysWhy(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		engine.NewChannel[int](ctx, "ch", 0)
		engine.NewGroup[int](ctx, "g")
		engine.Action(ctx, "outage", "take it down", func() {})
		s := engine.NewScope(ctx, "s", engine.Restart, engine.RestartPolicy{Delay: 5 * sec})
		defer s.Dispose(ctx)
		s.Spawn("ended", succeed)
		s.Spawn("stopping", unwindsIn(5*sec, nil)).Cancel(ctx)
		s.Spawn("restarting", after(0, errBoom))
		pause(ctx, sec)
		for text, want := range map[string]string{
			"cancel root/s/nobody":          "no node is at root/s/nobody; choose from root/s, root/s/ended,",
			"cancel elsewhere":              "no node is at elsewhere; choose from root, root/ch,",
			"cancel root/ch":                "ch is a channel",
			"fail root/s":                   "s is not a coroutine",
			"strategy root/g isolate":       "g is a group",
			"strategy root/s/ended isolate": "ended is a coroutine: the strategy belongs to its scope, root/s",
			"action nothing":                `no action is called "nothing"; choose from outage`,
			"cancel root/s/ended":           "too late: ended has already ended",
			"fail root/s/ended":             "too late: ended has already ended",
			"cancel root/s/stopping":        "too late: stopping is already stopping",
			"fail root/s/stopping":          "too late: stopping is already stopping",
			"fail root/s/restarting":        "too late: restarting has just failed",
		} {
			err := command(ctx, text)
			if err == nil || !strings.HasPrefix(err.Error(), want) || errors.Is(err, engine.ErrTooLate) != strings.HasPrefix(want, "too late") {
				t.Errorf("%s: got %v, want %s", text, err, want)
			}
		}
		is(t, engine.TreeOf(ctx).Do(engine.Command{Path: "root/s", Node: 999}), engine.ErrTooLate)
		equal(t, snapshot(ctx).LastCommand, nil)
	})
}

func TestCommandsFindAwkwardNamesAndCallActions(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		for _, name := range []string{"a", "a/b", "12 Rue Haute", "서울", "tab\there"} {
			w := engine.Spawn(ctx, name, untilCancelled)
			ok(t, command(ctx, engine.Command{Path: w.Path()}.String()))
			cancelledBy(t, w.Await(ctx), engine.ByUser)
		}
		ch := engine.NewChannel[int](ctx, "ch", 0)
		engine.Action(ctx, "close", "close it", ch.Close)
		ok(t, command(ctx, "action close"))
		is(t, ch.Send(ctx, 1), engine.ErrClosed)
		equal(t, snapshot(ctx).LastCommand.Text, "close it")
	})
}

func TestCueSurvivesBeingWrittenAndRead(t *testing.T) {
	seeded(t, func(t *rapid.T) {
		var want engine.Cue
		if want.When.ByStep = rapid.Bool().Draw(t, "by step"); want.When.ByStep {
			want.When.Step = rapid.IntMin(0).Draw(t, "step")
		} else {
			want.When.At = durations(0, forever).Draw(t, "at")
		}
		want.Command.Path = rapid.StringN(1, 12, -1).Draw(t, "path")
		if want.Command.Verb = engine.Verb(rapid.IntRange(0, 3).Draw(t, "verb")); want.Command.Verb == engine.VerbStrategy {
			want.Command.Strategy = engine.Strategy(rapid.IntRange(0, 2).Draw(t, "strategy"))
		}
		if got, err := engine.ParseCue(want.String()); err != nil || got != want {
			t.Fatalf("%q came back as %+v, %v", want, got, err)
		}
	})
}

func TestMalformedCueSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"":                    "neither a time",
		"-1s cancel a":        "neither a time",
		"#x cancel a":         "neither a time",
		"2s":                  "unknown command",
		"2s stop a":           "unknown command",
		"2s cancel":           "needs something to act on",
		"2s strategy a":       "needs a path",
		"2s strategy a maybe": "unknown strategy",
		`2s cancel "a`:        "quotes",
		"2s cancel “a":        "quotes",
		`2s cancel "`:         "quotes",
	} {
		if _, err := engine.ParseCue(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestCueMayHaveCapitalsCurlyQuotesAndNoBreakSpaces(t *testing.T) {
	for text, want := range map[string]string{
		"2S CANCEL Shop/Search":                      "2s cancel Shop/Search",
		"1M30S Strategy shop Fail-Together":          "1m30s strategy shop fail-together",
		"\u00a0#7\u00a0fail\u202fa\u00a0b\u00a0":     "#7 fail a\u00a0b",
		"2s cancel “12 Rue Haute”":                   "2s cancel 12 Rue Haute",
		"2s strategy ‘shop/Ada’s’\u00a0“isolate”":    "2s strategy shop/Ada’s isolate",
		"‘500MS\u00a0Action\u00a0Outage’":            "500ms action Outage",
		`2s cancel "“quoted” by its own name"`:       `2s cancel "“quoted” by its own name"`,
		"2s cancel shop/the “best” of “two of them”": "2s cancel shop/the “best” of “two of them”",
	} {
		equal(t, cue(t, text).String(), want)
	}
}

func TestAPathMayLeaveOutTheOnlyScopeOfACoroutine(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		engine.Spawn(ctx, "checkout", func(ctx context.Context) error {
			parts := engine.NewScope(ctx, "parts")
			defer parts.Dispose(ctx)
			parts.Spawn("card", untilCancelled)
			parts.Spawn("stock", untilCancelled)
			return parts.Wait(ctx, forever)
		})
		pause(ctx, sec)
		equal(t, snapshot(ctx).Find("root/checkout/card").Path, "root/checkout/parts/card")
		equal(t, snapshot(ctx).Find("root/card"), nil)
		equal(t, command(ctx, "cancel card").Error(), "no node is at card; choose from root/checkout/card")
		equal(t, command(ctx, "cancel root/checkout/parts/cart").Error(),
			"no node is at root/checkout/parts/cart; choose from root/checkout, root/checkout/card, root/checkout/stock")
		ok(t, command(ctx, "strategy root/checkout isolate"))
		equal(t, snapshot(ctx).Find("root/checkout/parts").Scope.Strategy, engine.Isolate)
		ok(t, command(ctx, "cancel root/checkout/card"))
		equal(t, snapshot(ctx).LastCommand.Path, "root/checkout/parts/card")
		ok(t, command(ctx, "cancel root/checkout/parts/stock"))
	})
}
