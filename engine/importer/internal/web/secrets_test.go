package web

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"canopy/engine/importer"
)

const keyedSpec = "http://ann-SECRET:pw-SECRET@HOST?key=k%2BSECRET%2F1&app=other-SECRET&countrycodes=de"

func TestEchoedKeysAreHidden(t *testing.T) {
	echo := func(r *http.Request) string {
		user, password, _ := r.BasicAuth()
		return fmt.Sprintln(r.RequestURI, r.URL.Query().Get("key"), user, password, r.Header.Get("Authorization"))
	}
	for name, handler := range map[string]http.HandlerFunc{
		"text": func(w http.ResponseWriter, r *http.Request) { answer(503, echo(r))(w, r) },
		"cut":  func(w http.ResponseWriter, r *http.Request) { answer(503, strings.Repeat("x", 160)+echo(r))(w, r) },
		"json": func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(http.StatusUnauthorized)
			_ = json.NewEncoder(w).Encode(map[string]string{"message": echo(r)})
		},
		"label": func(w http.ResponseWriter, r *http.Request) {
			_ = json.NewEncoder(w).Encode([]map[string]string{{"lat": "1", "lon": "2", "display_name": echo(r)}})
		},
		"bad redirect": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Location", "/%zz"+r.RequestURI)
			w.WriteHeader(http.StatusFound)
		},
	} {
		d := serve(t, keyedSpec, handler)
		v, err := d.Check(t.Context(), address)
		shown := fmt.Sprintf("%s %s %+v %v", d.Name, d.ID, v, err)
		if strings.Contains(shown, "SECRET") || strings.Contains(shown, "YW5u") || !strings.Contains(shown, "***") {
			t.Errorf("%s: %s", name, shown)
		}
	}
}

func TestNetworkFaultHidesTheURL(t *testing.T) {
	d := serve(t, keyedSpec, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	if fault := faultOf(t, d); fault.Kind != importer.Transient || strings.Contains(fault.Error(), "key=") {
		t.Errorf("got %+v", fault)
	}
}

func TestSettingsAreNotMistakenForKeys(t *testing.T) {
	const label = "Heidelberg, Rue de Lyon 12"
	d := serve(t, "http://HOST?countrycodes=de&debug=1", answer(200, `[{"lat":"1","lon":"2","display_name":"`+label+`"}]`))
	if v, err := d.Check(t.Context(), address); v.Place != label {
		t.Errorf("got %+v, %v", v, err)
	}
}

func TestRedirects(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("another server was asked for %s", r.RequestURI)
	}))
	defer other.Close()
	redirect := func(to string) *Directory {
		return serve(t, keyedSpec, func(w http.ResponseWriter, r *http.Request) {
			if _, password, _ := r.BasicAuth(); r.URL.Path == "/moved" && password == "pw-SECRET" {
				answer(200, "[]")(w, r)
				return
			}
			http.Redirect(w, r, strings.Replace(to, "HOST", r.Host, 1)+"?"+r.URL.RawQuery, http.StatusFound)
		})
	}
	follow := func(to string) (importer.Verdict, *importer.Fault) {
		v, err := redirect(to).Check(t.Context(), address)
		fault, _ := errors.AsType[*importer.Fault](err)
		for ; fault != nil && fault.Kind == importer.Moved; fault, _ = errors.AsType[*importer.Fault](err) {
			v, err = fault.Follow(t.Context())
		}
		return v, fault
	}
	for _, to := range []string{"/moved", "http://HOST/moved"} {
		if v, fault := follow(to); v != notFound {
			t.Errorf("to %s: got %+v, %v", to, v, fault)
		}
	}
	for _, to := range []string{other.URL, "/search"} {
		if _, fault := follow(to); fault == nil || fault.Kind != importer.Fatal || strings.Contains(fault.Error(), "SECRET") {
			t.Errorf("to %s: got %+v", to, fault)
		}
	}
}

func TestBadSpecsAreRefusedWithoutBeingRepeated(t *testing.T) {
	for _, spec := range []string{
		"", "localhost:8080?key=SECRET", "ftp://localhost?key=SECRET", "SECRET=http://localhost",
		"http://?key=SECRET", "http://u:SECRET@local host", "photon=",
	} {
		if _, err := New(spec, Country{}); err == nil || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q: got %v", spec, err)
		}
	}
}

func TestIDFollowsWhatChangesAnswers(t *testing.T) {
	base := open(t, "http://localhost:1?key=a").ID
	for spec, same := range map[string]bool{
		"nominatim=http://localhost:1/?key=b":      true,
		"http://u:p@localhost:1/search":            true,
		"http://localhost:2?key=a":                 false,
		"http://localhost:1/v2?key=a":              false,
		"photon=http://localhost:1?key=a":          false,
		"http://localhost:1?key=a&countrycodes=de": false,
	} {
		if id := open(t, spec).ID; (id == base) != same {
			t.Errorf("%s has ID %s beside %s", spec, id, base)
		}
	}
}

func TestSwitchesAndUserNamesDoNotBlotOutPlaces(t *testing.T) {
	const label = "1, True Street, Ann Arbor, Michigan, 48104-1234, United States, US"
	for _, spec := range []string{"http://HOST?normalizecity=1&source=us&statecode=true", "http://ann:pw-SECRET@HOST",
		"http://HOST?country=United+States&zip=48104-1234", "http://michigan:street@HOST?key=us",
	} {
		d := serve(t, spec, answer(200, `[{"lat":"1","lon":"2","display_name":"`+label+`"}]`))
		if v, err := d.Check(t.Context(), address); v.Place != label {
			t.Errorf("%s: got %+v, %v", spec, v, err)
		}
	}
}

func TestShortKeysAndKeysInThePathAreHidden(t *testing.T) {
	for spec, key := range map[string]string{"http://HOST/v1/pk.0123SECRET456/": "SECRET", "http://HOST?key=x7": "x7", "http://x7@HOST": "x7"} {
		d := serve(t, spec, func(w http.ResponseWriter, r *http.Request) {
			user, _, _ := r.BasicAuth()
			answer(404, "no route for "+r.RequestURI+" "+user)(w, r)
		})
		if said := faultOf(t, d).Error(); strings.Contains(said, key) || !strings.Contains(said, "/search") {
			t.Errorf("%s: %s", spec, said)
		}
	}
}
