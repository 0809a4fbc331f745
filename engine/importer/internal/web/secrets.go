package web

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A param is one part of the query in the user's URL.
type param struct {
	name, value string
	raw         string // as the user wrote it
}

// splitQuery keeps what url.ParseQuery would drop: the order, and keys that
// contain a semicolon or a stray percent sign.
func splitQuery(query string) []param {
	var params []param
	for raw := range strings.SplitSeq(query, "&") {
		if raw == "" {
			continue
		}
		name, value, _ := strings.Cut(raw, "=")
		if unescaped, err := url.QueryUnescape(value); err == nil {
			value = unescaped
		}
		params = append(params, param{name, value, raw})
	}
	return params
}

func (p param) encode() string {
	if !strings.Contains(p.raw, "=") {
		return url.PathEscape(p.raw)
	}
	return strings.ReplaceAll(p.name, " ", "+") + "=" + url.QueryEscape(p.value)
}

// isKey reports whether p, by its name, says who asks and not what is asked.
func (p param) isKey() bool {
	name := strings.ToLower(p.name)
	return slices.ContainsFunc([]string{"key", "token", "secret", "auth", "pass", "signature", "email"},
		func(word string) bool { return strings.Contains(name, word) })
}

// settings are the protocols' own parameters. Any other may be a key.
var settings = strings.Fields(`q format limit accept-language countrycodes countrycode viewbox bounded layer
	featureType dedupe addressdetails extratags namedetails lang lat lon zoom bbox osm_tag location_bias_scale`)

// secrets hides a URL's keys in text that came from a server or from net/http.
type secrets struct {
	pattern *regexp.Regexp
	keys    []string // values that only an echo of the request holds, and no place's name
}

// The shortest values that may be keys although nothing names them so. Hiding
// shorter ones, as in debug=1, would blot out house numbers and words in places.
const shortestValue, shortestSegment = 6, 12

func findSecrets(base *url.URL, params []param) secrets {
	var values, keys []string
	if user := base.User; user != nil {
		password, _ := user.Password()
		values = append(values, password, base64.RawStdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
		if password == "" || len(user.Username()) >= shortestValue {
			values = append(values, user.Username())
		}
	}
	for _, p := range params {
		if p.isKey() || len(cmp.Or(p.value, p.raw)) >= shortestValue && !slices.Contains(settings, p.name) {
			values = append(values, p.value, p.raw[strings.Index(p.raw, "=")+1:])
		}
		if p.isKey() && len(p.value) >= shortestSegment {
			keys = append(keys, p.value)
		}
	}
	for segment := range strings.SplitSeq(base.Path, "/") {
		if len(segment) >= shortestSegment {
			values = append(values, segment)
		}
	}
	forms := []string{`\b\B`} // matches nothing
	for _, value := range values {
		if isToken(value) {
			keys = append(keys, value)
		}
		// A short key is hidden only where it stands alone.
		edge := ""
		if len(value) < shortestValue && strings.IndexFunc(value, unicode.IsPunct) < 0 {
			edge = `\b`
		}
		for _, form := range []string{printable(value), url.QueryEscape(value), url.PathEscape(value)} {
			if form != "" {
				forms = append(forms, edge+regexp.QuoteMeta(form)+edge)
			}
		}
	}
	pattern := regexp.MustCompile("(?i)" + strings.Join(slices.Compact(forms), "|"))
	pattern.Longest()
	return secrets{pattern, keys}
}

// isToken reports whether value is too long a run of letters and digits to be part of a place's name.
func isToken(value string) bool {
	return len(value) >= 8 && strings.ContainsAny(value, "0123456789") && strings.ContainsFunc(value, unicode.IsLetter) && !strings.Contains(value, " ")
}

// scrubEcho is scrub for the name of a place. A value in the URL may be a word of
// that name, so nothing is hidden unless the server repeats the request or a key.
func (s secrets) scrubEcho(place string) string {
	if strings.Contains(place, "=") || slices.ContainsFunc(s.keys, func(key string) bool { return strings.Contains(place, key) }) {
		return s.scrub(place)
	}
	return printable(place)
}

// scrub returns text as one printable line with no key in it.
func (s secrets) scrub(text string) string {
	return s.pattern.ReplaceAllLiteralString(printable(text), "***")
}

var control = regexp.MustCompile(`\p{Cc}`)

func printable(text string) string { return control.ReplaceAllLiteralString(text, " ") }
