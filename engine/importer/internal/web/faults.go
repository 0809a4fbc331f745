package web

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"canopy/engine/importer"
)

const maxReason = 240 // runes

var errProxy = errors.New("the proxy wants a valid user name and password: check HTTP_PROXY, HTTPS_PROXY and NO_PROXY")

// judge turns a reply into a verdict or a fault.
func (d *Directory) judge(r reply, address string) (importer.Verdict, *importer.Fault) {
	if r.StatusCode != http.StatusOK {
		if r.StatusCode == http.StatusNotFound && strings.EqualFold(message(r.body), "Unable to geocode") {
			return notFound, nil // LocationIQ's way to say so
		}
		return importer.Verdict{}, d.statusFault(r)
	}
	if len(r.body) > maxReply {
		return importer.Verdict{}, d.fault(importer.Rejected, fmt.Sprintf("the reply is over the limit of %d MiB", maxReply>>20))
	}
	verdict, err := d.protocol.decode(r.body, address)
	if err == nil {
		return verdict, nil
	}
	if !errors.Is(err, errShape) {
		return importer.Verdict{}, d.fault(importer.Rejected, err.Error())
	}
	body := bytes.TrimSpace(r.body)
	if len(body) == 0 || (body[0] == '[' || body[0] == '{') && !json.Valid(body) {
		return importer.Verdict{}, d.fault(importer.Transient, "the reply is empty or broken JSON")
	}
	return importer.Verdict{}, d.fault(d.wrongURL(), "the reply is not "+d.protocol.name+"'s: check the URL and the protocol"+quote(body))
}

func (d *Directory) statusFault(r reply) *importer.Fault {
	kind, hint, said := importer.Fatal, "", quote(r.body)
	wait, asked := retryAfter(r.Header.Get("Retry-After"), time.Now())
	switch s := r.StatusCode; {
	case s == http.StatusTooManyRequests, asked && (s == http.StatusForbidden || s >= 500):
		kind = importer.Throttled
	case s == http.StatusRequestTimeout, s >= 500:
		kind = importer.Transient
	case s == http.StatusUnauthorized, s == http.StatusPaymentRequired, s == http.StatusForbidden:
		hint = ": the key was refused or this client is blocked"
	case s == http.StatusProxyAuthRequired:
		hint = ": " + errProxy.Error()
	case s == http.StatusBadRequest && !d.proven.Load() && blamesURL(said, r.Request.URL):
		hint = ": check the URL's query and --country"
	case s == http.StatusBadRequest, s == http.StatusRequestEntityTooLarge, s == http.StatusRequestURITooLong,
		s == http.StatusUnprocessableEntity, s == http.StatusRequestHeaderFieldsTooLarge:
		kind = importer.Rejected
	case s/100 == 3:
		hint, said = ": the redirect was not followed", ""
		if to, err := r.Location(); err == nil {
			hint = ": the redirect to " + to.Scheme + "://" + to.Host + " was not followed"
		}
	default:
		hint = ": check the URL and the protocol"
	}
	if kind == importer.Throttled && wait > 0 {
		hint = ", retry after " + wait.Round(time.Second).String()
	}
	fault := d.fault(kind, strings.TrimSpace(strconv.Itoa(r.StatusCode)+" "+http.StatusText(r.StatusCode))+hint+said)
	fault.RetryAfter = wait
	return fault
}

// blamesURL reports whether a 400's message quotes the name of a parameter that
// goes with every address.
func blamesURL(message string, sent *url.URL) bool {
	return slices.ContainsFunc(splitQuery(sent.RawQuery), func(p param) bool {
		return p.name != "q" && strings.Contains(message, "'"+p.name+"'")
	})
}

func (d *Directory) networkFault(err error) *importer.Fault {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	dns, isDNS := errors.AsType[*net.DNSError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, errProxy):
		return d.fault(importer.Fatal, errProxy.Error())
	case errors.Is(err, context.DeadlineExceeded):
		return d.fault(importer.Transient, "no reply within "+d.timeout.String())
	case isDNS && dns.IsNotFound, badCertificate, errors.Is(err, http.ErrSchemeMismatch):
		return d.fault(d.wrongURL(), err.Error())
	}
	return d.fault(importer.Transient, err.Error())
}

// wrongURL is the kind of a fault that a wrong URL and an outage both cause.
func (d *Directory) wrongURL() importer.FaultKind {
	if d.proven.Load() {
		return importer.Transient
	}
	return importer.Fatal
}

func (d *Directory) fault(kind importer.FaultKind, reason string) *importer.Fault {
	reason = d.secrets.scrub(reason) // before the cut, which could split a key
	if runes := []rune(reason); len(runes) > maxReason {
		reason = string(runes[:maxReason]) + "..."
	}
	return &importer.Fault{Kind: kind, Directory: d.Name, Reason: reason}
}

// message returns what a server said in an error reply, or "" for HTML and broken JSON.
func message(body []byte) string {
	body = bytes.TrimSpace(body)
	if len(body) == 0 || len(body) > 4096 {
		return ""
	}
	if !bytes.ContainsAny(body[:1], "<[{") {
		return string(body)
	}
	// Each decoding takes one shape of error and skips the others.
	var flat struct{ Error, Message string }
	var nested struct{ Error struct{ Message string } }
	var byParameter map[string][]struct{ Message string } // Photon's
	_, _, _ = json.Unmarshal(body, &flat), json.Unmarshal(body, &nested), json.Unmarshal(body, &byParameter)
	for _, name := range slices.Sorted(maps.Keys(byParameter)) {
		if faults := byParameter[name]; len(faults) > 0 {
			return fmt.Sprintf("'%s': %s", name, faults[0].Message)
		}
	}
	return cmp.Or(nested.Error.Message, flat.Error, flat.Message)
}

func quote(body []byte) string {
	if said := message(body); said != "" {
		return " (" + said + ")"
	}
	return ""
}

// retryAfter reads a Retry-After header, which holds seconds or a date.
func retryAfter(header string, now time.Time) (wait time.Duration, valid bool) {
	if seconds, err := strconv.ParseUint(header, 10, 31); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second, true
	}
	date, err := http.ParseTime(header)
	return max(date.Sub(now), 0), err == nil
}
