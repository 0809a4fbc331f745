package lookup_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"canopy/engine"
	"canopy/engine/importer"
	"canopy/engine/importer/internal/lookup"
)

// A fake takes a while, gives its faults one after another, and then its status.
type fake struct {
	name   string
	takes  time.Duration
	faults []error
	status importer.Status
	asked  []time.Duration
}

func (f *fake) Check(ctx context.Context, _ importer.Address) (importer.Verdict, error) {
	call := len(f.asked)
	f.asked = append(f.asked, engine.Elapsed(ctx))
	if err := engine.Sleep(ctx, f.takes); err != nil {
		return importer.Verdict{}, err
	}
	if call < len(f.faults) {
		return importer.Verdict{}, f.faults[call]
	}
	return importer.Verdict{Status: f.status, Place: f.name}, nil
}

var (
	busy     = &importer.Fault{Kind: importer.Transient, Reason: "503"}
	rejected = &importer.Fault{Kind: importer.Rejected, Reason: "400"}
	refused  = &importer.Fault{Kind: importer.Fatal, Reason: "403"}
)

// ask runs one check in a worker, which must leave no failure behind.
func ask(t *testing.T, d importer.Directory) (verdict importer.Verdict, took time.Duration, err error) {
	t.Helper()
	simulate(t, 1, func(ctx context.Context) {
		verdict, err = d.Check(ctx, importer.Address{Text: "a"})
		took = engine.Elapsed(ctx)
	})
	return verdict, took, err
}

func simulate(t *testing.T, workers int, work func(context.Context)) {
	t.Helper()
	err := engine.Simulate(1, "test", func(ctx context.Context) error {
		for range workers {
			engine.Spawn(ctx, "worker", func(ctx context.Context) error { work(ctx); return nil })
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestRetriesAreBounded(t *testing.T) {
	for _, c := range []struct {
		faults   []error
		requests int
		want     error
	}{
		{[]error{busy, busy}, 3, nil},
		{slices.Repeat([]error{busy}, 99), lookup.Attempts, busy},
		{[]error{busy, rejected}, 2, rejected},
		{[]error{refused}, 1, refused},
	} {
		d := &fake{faults: c.faults, status: importer.Found}
		if _, _, err := ask(t, lookup.NewClient(d, 0, time.Second)); !errors.Is(err, c.want) || len(d.asked) != c.requests {
			t.Errorf("%v after %d requests, want %v after %d", err, len(d.asked), c.want, c.requests)
		}
		for i := 1; i < len(d.asked); i++ {
			if gap, most := d.asked[i]-d.asked[i-1], time.Second<<(i-1); gap < most/2 || gap > most {
				t.Errorf("retry %d came after %v", i, gap)
			}
		}
	}
}

func TestRetryAfterIsAVisibleWait(t *testing.T) {
	d := &fake{faults: []error{&importer.Fault{Kind: importer.Throttled, Reason: "429", RetryAfter: 30 * time.Second}}, status: importer.Found}
	sim := engine.NewSimulation(1, "test", func(ctx context.Context) error {
		_, err := lookup.NewClient(d, 0, time.Second).Check(ctx, importer.Address{})
		return err
	})
	defer sim.Close()
	_ = sim.Run(engine.Moment{At: 29 * time.Second})
	if wait := sim.Snapshot(engine.Query{}).Nodes[0].Wait; wait == nil || wait.Label != "pauses: 429" {
		t.Errorf("it shows as %+v", wait)
	}
	if err := sim.Run(engine.Moment{At: time.Hour}); err != nil || d.asked[1] != 30*time.Second {
		t.Errorf("%v, after requests at %v", err, d.asked)
	}
}

func TestRateCoversWorkersAndRetries(t *testing.T) {
	d := &fake{faults: []error{busy, busy}, status: importer.Found}
	limited := lookup.NewClient(d, 4, time.Millisecond)
	simulate(t, 10, func(ctx context.Context) { _, _ = limited.Check(ctx, importer.Address{}) })
	if len(d.asked) != 12 {
		t.Fatalf("%d requests", len(d.asked))
	}
	for i, at := range d.asked {
		if at.Round(time.Millisecond) != time.Duration(i)*time.Second/4 {
			t.Fatalf("requests at %v, want one every 250ms", d.asked)
		}
	}
}

func TestSeveralDirectories(t *testing.T) {
	const s = time.Second
	found := func(name string, d time.Duration) *fake { return &fake{name: name, takes: d, status: importer.Found} }
	miss := func(name string, d time.Duration) *fake {
		return &fake{name: name, takes: d, status: importer.NotFound}
	}
	fails := func(err error, d time.Duration) *fake { return &fake{name: "bad", takes: d, faults: []error{err}} }
	for name, c := range map[string]struct {
		race   bool
		a, b   *fake
		winner string
		took   time.Duration
		err    error
	}{
		"race takes the faster":        {true, found("a", 5*s), found("b", s), "b", s, nil},
		"race takes a miss":            {true, miss("a", s), found("b", 5*s), "a", s, nil},
		"race takes a failure":         {true, fails(busy, s), found("b", 5*s), "", s, busy},
		"any takes the faster match":   {false, found("a", 5*s), found("b", s), "b", s, nil},
		"any waits out a miss":         {false, miss("a", s), found("b", 5*s), "b", 5 * s, nil},
		"any outlives a failure":       {false, fails(busy, s), found("b", 5*s), "b", 5 * s, nil},
		"any settles for a miss":       {false, miss("a", s), miss("a", 5*s), "a", 5 * s, nil},
		"any doubts a lone miss":       {false, miss("a", s), fails(busy, 5*s), "", 5 * s, nil},
		"any fails when all do":        {false, fails(busy, s), fails(busy, 2*s), "", 2 * s, busy},
		"a refused key stops any":      {false, fails(refused, s), found("b", 5*s), "", s, refused},
		"a refused key stops the race": {true, fails(refused, s), found("b", 5*s), "", s, refused},
	} {
		verdict, took, err := ask(t, lookup.Several([]importer.Directory{c.a, c.b}, []string{c.a.name, c.b.name}, c.race))
		if verdict.Place != c.winner || took != c.took || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q and %v after %v", name, verdict.Place, err, took)
		}
	}
}

type memory map[string]importer.Verdict

func (m memory) Answer(address string) (importer.Verdict, error) { return m[address], nil }

func (m memory) Save(_ context.Context, rows []importer.Row) error {
	for _, row := range rows {
		m[row.Address.Text] = row.Verdict
	}
	return nil
}

func TestOnceSharesARequestAndTakesOverAFailedOne(t *testing.T) {
	d, saved := &fake{takes: time.Second, faults: []error{busy}, status: importer.Found}, memory{}
	once, failures := lookup.NewOnce(d, saved), 0
	simulate(t, 5, func(ctx context.Context) {
		if verdict, err := once.Check(ctx, importer.Address{Text: "a"}); err != nil || verdict.Status != importer.Found {
			failures++
		}
	})
	if verdict, _, _ := ask(t, once); failures != 1 || len(d.asked) != 2 || verdict.Status != importer.Found {
		t.Fatalf("%d failures and %d requests, want 1 and 2", failures, len(d.asked))
	}
	row := importer.Row{Address: importer.Address{Text: "a"}, Verdict: importer.Verdict{Status: importer.Found, Place: "saved"}}
	if err := once.Save(t.Context(), []importer.Row{row}); err != nil {
		t.Fatal(err)
	}
	if verdict, _, _ := ask(t, once); verdict.Place != "saved" || len(d.asked) != 2 {
		t.Errorf("after a save it gives %v, and not what the store has", verdict)
	}
}
