package job

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"canopy/engine"
	"canopy/engine/importer"
	"canopy/engine/importer/internal/lookup"
	"canopy/engine/importer/internal/web"
)

var strategies = []engine.Strategy{engine.FailTogether, engine.Isolate, engine.Restart}

func TestEachReply(t *testing.T) {
	const retried = lookup.Attempts
	for _, c := range []struct {
		protocol string
		code     int
		body     string
		want     string // status, lat and lon
		requests int
	}{
		{"nominatim", 200, `[{"place_id":"1","osm_id":2,"lat":"53.8","lon":"-1.5","display_name":"Leeds","place_rank":16}]`, "found 53.8 -1.5", 1},
		{"nominatim", 200, `[]`, "not-found", 1},
		{"nominatim", 404, `{"error":"Unable to geocode"}`, "not-found", 1},
		{"nominatim", 404, `<html>Not Found</html>`, "unchecked", 1},
		{"nominatim", 400, `{"error":{"code":400,"message":"Query is too long."}}`, "unchecked", 1},
		{"nominatim", 401, `{"error":"Invalid key SECRET1234"}`, "unchecked", 1},
		{"nominatim", 403, `<html>Blocked</html>`, "unchecked", 1},
		{"nominatim", 500, `{"error":{"code":500,"message":"a "quote""}}`, "unchecked", retried},
		{"nominatim", 503, `Query took too long, key=SECRET1234`, "unchecked", retried},
		{"nominatim", 200, `[{"lat":`, "unchecked", retried},
		{"nominatim", 200, `<html>Welcome</html>`, "unchecked", 1},
		{"photon", 200, `{"features":[{"geometry":{"coordinates":[-1.5,53.8]},"properties":{"name":"Leeds","type":"city"}}]}`, "found 53.8 -1.5", 1},
		{"photon", 200, `{"features":[]}`, "not-found", 1},
		{"photon", 400, `{"message":"unknown query parameter 'key'"}`, "unchecked", 1},
		{"photon", 400, `{"message":"all shards failed"}`, "unchecked", 1},
	} {
		server := newServer(t, reply(c.code, c.body))
		var tree *engine.Tree
		config := Config{Input: file(t, numbered(1)), Directories: []string{c.protocol + "=" + server.URL + "?key=SECRET1234"}}
		s := runWatched(t.Context(), t, config, func(started *engine.Tree) { tree = started })
		got := strings.TrimSpace(column(s, statusColumn) + " " + column(s, latColumn) + " " + column(s, lonColumn))
		if got != c.want || server.count() != c.requests || (s.Err != nil) != (got == "unchecked" && (c.code != 400 || strings.Contains(c.body, "'key'"))) {
			t.Errorf("%d %s: %s after %d requests\n%s", c.code, c.body, got, server.count(), said(s))
		}
		if code := fmt.Sprint(c.code, " "); c.code != 200 && got == "unchecked" && !strings.Contains(column(s, noteColumn), code) {
			t.Errorf("%d %s: the note is %q", c.code, c.body, column(s, noteColumn))
		}
		screen := string(must(json.Marshal(tree.Snapshot(engine.Query{}))))
		if strings.Contains(said(s)+screen+read(s.Out)+read(s.DB), "SECRET1234") {
			t.Errorf("%d %s: the key got out", c.code, c.body)
		}
	}
}

func TestARefusedKeyStopsAtOnce(t *testing.T) {
	for _, strategy := range strategies {
		for _, others := range [][]string{nil, {newServer(t, hang).URL}} {
			server := newServer(t, reply(403, ""))
			s := run(t, Config{Input: file(t, numbered(500)), Directories: append(others, server.URL), Strategy: strategy})
			if server.count() > usualWorkers || !strings.Contains(fmt.Sprint(s.Err), "403") {
				t.Errorf("%s: after %d requests:\n%s", strategy, server.count(), said(s))
			}
		}
	}
}

func TestRejectedAddressesDoNotStopTheOthers(t *testing.T) {
	server := newServer(t, func(w http.ResponseWriter, r *http.Request, n int) bool {
		return !strings.HasPrefix(r.URL.Query().Get("q"), "10 ") && reply(414, "too long")(w, r, n)
	})
	c := Config{Input: file(t, numbered(30)), Directories: []string{server.URL}, Workers: 1}
	for range 2 { // the second run meets nothing but rejections
		if s := run(t, c); s.Err != nil || s.OK() || s.Counts["found"] != 1 || strings.Count(column(s, noteColumn), "(too long)") != 29 {
			t.Error(said(s))
		}
	}
}

func TestTenRejectionsFromTheStartStopTheImport(t *testing.T) {
	for _, strategy := range strategies {
		server := newServer(t, reply(400, "no thanks"))
		s := run(t, Config{Input: file(t, numbered(50)), Directories: []string{server.URL}, Strategy: strategy, Workers: 1})
		if first := fmt.Sprint(s.Err); server.count() != 10 || !strings.Contains(first, "first 10") || !strings.Contains(first, "no thanks") {
			t.Errorf("%s: after %d requests:\n%s", strategy, server.count(), said(s))
		}
	}
}

func TestA429CostsNoRowAndNoTry(t *testing.T) {
	server := newServer(t, func(w http.ResponseWriter, r *http.Request, n int) bool {
		return n <= 3*lookup.Attempts && reply(429, "")(w, r, n)
	})
	if s := run(t, Config{Input: file(t, numbered(1)), Directories: []string{server.URL}}); !s.OK() || !s.Slowed {
		t.Error(said(s))
	}
}

func TestTheCountryReachesTheServerAndTheSavedAnswers(t *testing.T) {
	server := newServer(t, func(w http.ResponseWriter, r *http.Request, n int) bool {
		within := "<" + r.FormValue("countrycodes") + r.FormValue("countrycode") + ">"
		if r.URL.Path == "/api" {
			return reply(200, `{"features":[{"geometry":{"coordinates":[1,2]},"properties":{"name":"`+within+`"}}]}`)(w, r, n)
		}
		return reply(200, `[{"lat":"1","lon":"2","display_name":"`+within+`"}]`)(w, r, n)
	})
	input := file(t, "address\nPerth\nLyon, France\nDover, DE\n")
	for _, c := range []struct{ protocol, country, want string }{
		{"", "", "<> <> <>"}, {"", "uk", "<gb> <> <>"}, {"", "USA", "<us> <> <us>"}, {"photon=", "fr", "<FR> <FR> <>"},
	} {
		if got := column(run(t, Config{Input: input, Directories: []string{c.protocol + server.URL}, Country: c.country}), placeColumn); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestEqualAddressesAreAskedOnce(t *testing.T) {
	server := newServer(t, nil)
	text := "id,address\n,NA\n"
	for i := range 900 {
		text += fmt.Sprintf("%d,%d Pine St #4 & 5\n", i, i/30%10)
	}
	c := Config{Input: file(t, text), Directories: []string{server.URL}, Workers: 40}
	s := run(t, c)
	if total, asked := server.requests(); total != 10 || asked["7 Pine St #4 & 5"] != 1 || s.Counts["found"] != 900 {
		t.Errorf("asked %v:\n%s", asked, said(s))
	}
	write(c.Input, "id,address\n1,New Street\n2,3 Pine St #4 & 5\n")
	if s := run(t, c); server.count() != 11 || column(s, placeColumn) != "At New Street At 3 Pine St #4 & 5" {
		t.Errorf("after an edit, %d requests gave %s", server.count(), column(s, placeColumn))
	}
	c.Directories = []string{newServer(t, reply(200, "[]")).URL}
	if s := run(t, c); column(s, statusColumn) != "not-found not-found" {
		t.Errorf("another directory gave %s", column(s, statusColumn))
	}
}

func TestSeveralServers(t *testing.T) {
	for _, c := range []struct {
		pick  string
		other intercept
	}{{"race", hang}, {"any", hang}, {"any", reply(503, "")}, {"any", reply(200, "[]")}} {
		var tree *engine.Tree
		directories := []string{newServer(t, c.other).URL, newServer(t, nil).URL}
		config := Config{Input: file(t, numbered(40)), Directories: directories, Pick: c.pick}
		s := runWatched(t.Context(), t, config, func(started *engine.Tree) { tree = started })
		shown := slices.ContainsFunc(tree.Snapshot(engine.Query{}).Nodes, func(n engine.Node) bool {
			return n.Group != nil && n.Group.Mode == c.pick
		})
		for _, failure := range tree.Snapshot(engine.Query{}).Failures {
			if text := fmt.Sprint(failure); !strings.Contains(text, "503") {
				t.Errorf("a miss or a cancel is no failure: %s", text)
			}
		}
		if !s.OK() || s.Counts["found"] != 40 || !shown {
			t.Errorf("%s, with a group in the tree: %t\n%s", c.pick, shown, said(s))
		}
	}
}

func TestAMissWhileAnotherProviderIsDownIsAskedAgain(t *testing.T) {
	var fixed atomic.Bool
	down := newServer(t, func(w http.ResponseWriter, r *http.Request, n int) bool {
		return !fixed.Load() && reply(503, "")(w, r, n)
	})
	c := Config{Input: file(t, numbered(2)), Directories: []string{newServer(t, reply(200, "[]")).URL, down.URL}}
	if s := run(t, c); s.Err != nil || column(s, statusColumn) != "unchecked unchecked" || !strings.Contains(column(s, noteColumn), "503") {
		t.Errorf("during the outage:\n%s", read(s.Out))
	}
	fixed.Store(true)
	if s := run(t, c); column(s, statusColumn) != "found found" {
		t.Errorf("after the outage:\n%s", read(s.Out))
	}
}

func TestAnOutageMidwayAndARerun(t *testing.T) {
	const rows = 200
	want := read(run(t, Config{Input: file(t, numbered(rows)), Directories: []string{newServer(t, nil).URL}}).Out)
	for _, strategy := range strategies {
		var fixed atomic.Bool
		server := newServer(t, func(_ http.ResponseWriter, _ *http.Request, n int) bool {
			if n > 80 && !fixed.Load() {
				panic(http.ErrAbortHandler)
			}
			return false
		})
		c := Config{Input: file(t, numbered(rows)), Directories: []string{server.URL}, Strategy: strategy}
		first := run(t, c)
		if first.Err == nil || first.Counts["found"] < 80-usualWorkers || first.Counts["found"]+first.Counts[importer.Unchecked] != rows {
			t.Errorf("%s:\n%s", strategy, said(first))
		}
		var asked atomic.Int32
		fixed.Store(true)
		second := runWatched(t.Context(), t, c, func(*engine.Tree) { asked.Store(int32(server.count())) })
		again := server.count() - int(asked.Load())
		// A request that was cancelled on its way may yet arrive.
		if read(second.Out) != want || second.Resumed != first.Counts["found"] || again > rows-second.Resumed+usualWorkers {
			t.Errorf("%s: the rerun made %d requests:\n%s", strategy, again, said(second))
		}
	}
}

func TestACancelEndsRequestsAndKeepsVerdicts(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	server := newServer(t, func(w http.ResponseWriter, r *http.Request, n int) bool {
		if n == 50+usualWorkers { // every worker now hangs
			cancel()
		}
		return n > 50 && n <= 50+usualWorkers && hang(w, r, n)
	})
	c := Config{Input: file(t, numbered(300)), Directories: []string{server.URL}}
	if s := runWatched(ctx, t, c, ignore); s.Counts["found"] != 50 || strings.Count(read(s.Out), ",found,") != 50 {
		t.Error(said(s))
	}
	if s := run(t, c); !s.OK() || server.count() != 300+usualWorkers {
		t.Errorf("after %d requests:\n%s", server.count(), said(s))
	}
}

// Opening sends nothing, so no host is contacted here.
func TestAPublicHostTightensTheLimits(t *testing.T) {
	var d directories
	c := Config{Workers: 50, Directories: []string{"https://" + web.PublicNominatim, "http://localhost:1"}}
	if err := d.open(&c); err != nil || c.Workers != 1 || !slices.Equal(d.public, []string{web.PublicNominatim}) {
		t.Fatalf("%d workers for %q, %v", c.Workers, d.public, err)
	}
	if public := d.servers[0]; rateFor(public, 0) != 1 || rateFor(public, 20) != 1 || rateFor(public, 0.5) != 0.5 || rateFor(d.servers[1], 20) != 20 {
		t.Error("--rate must only lower a public host's rate")
	}
	if err := d.open(&c); err == nil {
		t.Error("a public host was taken twice")
	}
}
