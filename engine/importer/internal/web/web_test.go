package web

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"canopy/engine/importer"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var address = importer.Address{Text: "12 Pine St #4 & 5, Hoboken"}

// serve starts a server and returns its directory. In spec, HOST stands for the server.
func serve(t *testing.T, spec string, handler http.HandlerFunc) *Directory {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return open(t, strings.Replace(spec, "HOST", server.Listener.Addr().String(), 1))
}

func open(t *testing.T, spec string) *Directory {
	t.Helper()
	d, err := New(spec, Country{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.Close)
	return d
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func faultOf(t *testing.T, d *Directory) *importer.Fault {
	t.Helper()
	v, err := d.Check(t.Context(), address)
	fault, ok := errors.AsType[*importer.Fault](err)
	if !ok || v != (importer.Verdict{}) {
		t.Fatalf("got %+v, %v; want a fault and no verdict", v, err)
	}
	return fault
}

func TestRequests(t *testing.T) {
	const q = "q=12+Pine+St+%234+%26+5%2C+Hoboken"
	for spec, want := range map[string]string{
		"http://HOST":                             "/search?format=jsonv2&limit=1&addressdetails=1&" + q,
		"nominatim=http://HOST/geo/?x=a;b&q=old":  "/geo/search?x=a%3Bb&format=jsonv2&limit=1&addressdetails=1&" + q,
		"http://HOST/search?format=xml&limit=9":   "/search?format=jsonv2&limit=1&addressdetails=1&" + q,
		"http://HOST/v1?key=pk.1":                 "/v1/search?key=pk.1&format=json&limit=1&addressdetails=1&matchquality=1&" + q,
		"http://HOST/v1/search.php?key=pk.1#frag": "/v1/search.php?key=pk.1&format=json&limit=1&addressdetails=1&matchquality=1&" + q,
		"photon=http://HOST?lang=de":              "/api?lang=de&limit=1&" + q,
		"Photon=http://HOST/api/":                 "/api/?limit=1&" + q,
	} {
		asked := make(chan *http.Request, 1)
		d := serve(t, spec, func(_ http.ResponseWriter, r *http.Request) { asked <- r })
		_, _ = d.Check(t.Context(), address)
		if r := <-asked; r.RequestURI != want || !strings.HasPrefix(r.UserAgent(), "canopy/") {
			t.Errorf("%s: %s asked for %s, want %s", spec, r.UserAgent(), r.RequestURI, want)
		}
	}
}

func TestVerdicts(t *testing.T) {
	at := func(place, note string) importer.Verdict {
		return importer.Verdict{Status: importer.Found, Place: place, Lat: 40.74, Lon: -74.03, Note: note}
	}
	const point = `"lat":"40.74","lon":"-74.03","display_name":"Hoboken"`
	for _, c := range []struct {
		spec   string
		status int
		body   string
		want   importer.Verdict
	}{
		{"", 200, `[{"osm_id":7,"place_id":"8","place_rank":30,` + point + `}]`, at("Hoboken", "house level")},
		{"", 200, `[{"place_rank":26,` + point + `}]`, at("Hoboken", "street level; the house was not matched")},
		{"", 200, `[{"place_rank":8,"addresstype":"city",` + point + `}]`, at("Hoboken", "town level; the street was not matched")},
		{"", 200, `[{"place_rank":19,"addresstype":"suburb",` + point + `}]`, at("Hoboken", "district level; the street was not matched")},
		{"", 200, `[{"place_rank":19,"addresstype":"river",` + point + `}]`, at("Hoboken", `a place of the kind "river"; no house number was matched`)},
		{"", 200, `[{"place_rank":30,"addresstype":"shop",` + point + `}]`, at("Hoboken", `a place of the kind "shop"; no house number was matched`)},
		{"", 200, `[{"place_rank":30,"addresstype":"shop","address":{"house_number":"12"},` + point + `}]`, at("Hoboken", "house level")},
		{"", 200, `[{"place_rank":30,"addresstype":"place","type":"house",` + point + `}]`, at("Hoboken", "house level")},
		{"", 200, `[{"addresstype":"building","address":{"house_number":"120"},` + point + `}]`, at("Hoboken", "a house whose number is not in the address")},
		{"", 200, `[{"matchquality":{"matchlevel":"street"},` + point + `}]`, at("Hoboken", "street level; the house was not matched")},
		{"photon=", 200, `{"features":[{"geometry":{"coordinates":[-74.03,40.74]},"properties":{"type":"house","osm_value":"bus_stop","name":"Pine St"}}]}`,
			at("Pine St", `a place of the kind "bus_stop"; no house number was matched`)},
		{"", 200, `[{` + point + `}]`, at("Hoboken", "the directory did not say how precise the match is")},
		{"", 200, `[{"lat":40.74,"lon":-74.03,"place_rank":28,"display_name":"a\u001b[2J"}]`, at("a [2J", "house level")},
		{"", 200, `[]`, notFound},
		{"", 404, `{"error":"Unable to geocode"}`, notFound},
		{"photon=", 200, `{"type":"FeatureCollection","features":[]}`, notFound},
		{
			"photon=", 200, `{"features":[{"geometry":{"coordinates":[-74.03,40.74]},"properties":{"osm_id":7,
			"type":"house","street":"Pine St","housenumber":"12","city":"Hoboken","country":"USA"}}]}`,
			at("Pine St 12, Hoboken, USA", "house level"),
		},
	} {
		got, err := serve(t, c.spec+"http://HOST", answer(c.status, c.body)).Check(t.Context(), address)
		if err != nil || got != c.want {
			t.Errorf("%s: got %+v, %v; want %+v", c.body, got, err, c.want)
		}
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct {
		spec   string
		status int
		body   string
		kind   importer.FaultKind
		says   string
	}{
		{"", 503, "Database is down\n", importer.Transient, "503 Service Unavailable (Database is down)"},
		{"", 500, `{"error":{"code":500,"message":"a "b""}}`, importer.Transient, "500"},
		{"", 429, "<html>blocked</html>", importer.Throttled, "429 Too Many Requests"},
		{"", 200, `[{"lat":`, importer.Transient, "broken JSON"},
		{"", 200, ``, importer.Transient, "empty"},
		{"", 403, "<html>blocked</html>", importer.Fatal, "refused"},
		{"", 401, `{"error":"Invalid key"}`, importer.Fatal, "Invalid key"},
		{"", 404, "404 page not found", importer.Fatal, "check the URL"},
		{"", 200, "<html>welcome</html>", importer.Fatal, "check the URL"},
		{"", 200, `null`, importer.Fatal, "check the URL"},
		{"", 200, `{"features":[]}`, importer.Fatal, "protocol"},
		{"", 400, `{"error":{"code":400,"message":"Nothing to search for."}}`, importer.Rejected, "Nothing to search for."},
		{"", 200, `[{"display_name":"x"}]`, importer.Rejected, "coordinates"},
		{"", 200, `[{"lat":"91","lon":"0"}]`, importer.Rejected, "coordinates"},
		{"", 200, "[]" + strings.Repeat(" ", maxReply), importer.Rejected, "over the limit"},
		{"photon=", 200, `[]`, importer.Fatal, "protocol"},
		{"photon=", 200, `{}`, importer.Fatal, "protocol"},
		{"photon=", 200, `{"features":[{}]}`, importer.Rejected, "coordinates"},
		{"photon=", 400, `{"message":"Unknown query parameter 'limit'"}`, importer.Fatal, "Unknown query parameter"},
		{"photon=", 400, `{"limit":[{"message":"not supported"}]}`, importer.Fatal, "'limit': not supported"},
		{"photon=", 400, `{"q":[{"message":"too long"}]}`, importer.Rejected, "too long"},
		{"", 400, `{"error":"Bad parameter q: Key West"}`, importer.Rejected, "Key West"},
		{"", 407, ``, importer.Fatal, "HTTP_PROXY"},
		{"photon=", 400, `{"message":"all shards failed"}`, importer.Rejected, "all shards failed"},
	} {
		fault := faultOf(t, serve(t, c.spec+"http://HOST", answer(c.status, c.body)))
		if fault.Kind != c.kind || !strings.Contains(fault.Error(), c.says) || strings.Contains(fault.Error(), "<html") {
			t.Errorf("%d %.50s: got kind %d, %q; want kind %d, %q", c.status, c.body, fault.Kind, fault, c.kind, c.says)
		}
	}
}

func TestMaintenancePageMidwayIsAnOutage(t *testing.T) {
	var calls atomic.Int32
	d := serve(t, "http://HOST", func(w http.ResponseWriter, r *http.Request) {
		answer(200, []string{"[]", "<html>back soon</html>"}[calls.Add(1)-1])(w, r)
	})
	if _, err := d.Check(t.Context(), address); err != nil {
		t.Fatal(err)
	}
	if fault := faultOf(t, d); fault.Kind != importer.Transient {
		t.Errorf("got %+v", fault)
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for header, want := range map[string]time.Duration{
		"": 0, "soon": 0, "-3": 0, "7": 7 * time.Second, "3600": time.Hour, "99999999999999999999": (1<<31 - 1) * time.Second,
		"Tue, 01 Jan 2030 00:00:20 GMT": 20 * time.Second, "Mon, 31 Dec 2029 00:00:00 GMT": 0,
	} {
		if got, _ := retryAfter(header, now); got != want {
			t.Errorf("%q: got %v, want %v", header, got, want)
		}
	}
	d := serve(t, "http://HOST", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "7")
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	if fault := faultOf(t, d); fault.Kind != importer.Throttled || fault.RetryAfter != 7*time.Second {
		t.Errorf("got %+v", fault)
	}
}

func TestCancelEndsARequest(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("the user asked")
	d := serve(t, "http://HOST", func(_ http.ResponseWriter, r *http.Request) {
		cancel(cause)
		<-r.Context().Done()
	})
	if _, err := d.Check(ctx, address); !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
}

func TestDeadlineEndsAStalledReply(t *testing.T) {
	d := serve(t, "http://HOST", func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	d.timeout = 10 * time.Millisecond
	if fault := faultOf(t, d); fault.Kind != importer.Transient || !strings.Contains(fault.Reason, "no reply within") {
		t.Errorf("got %+v", fault)
	}
}

func TestConnectionsAreReused(t *testing.T) {
	const workers = 50
	var opened atomic.Int32
	var allAsking sync.WaitGroup
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		allAsking.Done()
		allAsking.Wait()
		answer(503, "busy")(w, r)
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			opened.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	d := open(t, server.URL)
	for range 3 {
		var round sync.WaitGroup
		allAsking.Add(workers)
		for range workers {
			round.Go(func() { _, _ = d.Check(t.Context(), address) })
		}
		round.Wait()
	}
	if opened.Load() != workers {
		t.Errorf("opened %d connections for %d workers", opened.Load(), workers)
	}
}

// New sends nothing, so no host is contacted here.
func TestThePublicHostsAreKnown(t *testing.T) {
	for spec, want := range map[string]string{
		"photon=https://" + publicPhoton:                             publicPhoton,
		"https://" + PublicNominatim:                                 PublicNominatim,
		"http://" + strings.ToUpper(PublicNominatim) + ".:80/search": PublicNominatim,
		"http://localhost/" + PublicNominatim:                        "",
	} {
		if got := open(t, spec).Public; got != want {
			t.Errorf("%s: got %q", spec, got)
		}
	}
}

func TestOnlyTheNumberOfAHouseConfirmsIt(t *testing.T) {
	for address, want := range map[string]bool{"12a High St": true, "Flat 7, 12 High St": true, "Unit 12, 7 High St": false, "7 12th Street": false} {
		if got := precision("house", "12", address); (got == houseLevel) != want {
			t.Errorf("%s: %s", address, got)
		}
	}
}
