// Package web checks addresses against Nominatim, LocationIQ and Photon servers.
//
// A check is one attempt. Retries and rate limits are the caller's, so that it
// can show them as waits: see [importer.Fault].
package web

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"canopy/engine/importer"
)

const (
	userAgent      = "canopy/1 (CSV address import)"
	requestTimeout = 30 * time.Second
	maxReply       = 1 << 20 // bytes, after decompression
	maxIdleConns   = 1024
	maxRedirects   = 5
)

// The public hosts, which allow one request at a time and one a second.
const (
	PublicNominatim = "nominatim.openstreetmap.org"
	publicPhoton    = "photon.komoot.io"
)

var publicHosts = map[string]string{PublicNominatim: PublicNominatim, "nominatim.osm.org": PublicNominatim, publicPhoton: publicPhoton}

// A Country keeps a server's matches inside one country. The zero Country allows any.
type Country struct {
	Code   string                      // ISO 3166, two letters
	Exempt func(importer.Address) bool // reports whether an address names another country
}

// A Directory is one server.
type Directory struct {
	Name   string // the protocol and the host
	ID     string // of its answers: covers the protocol, the server, and the URL's parameters other than keys
	Public string // the public host that it is, or ""

	protocol protocol
	prefix   string // the request URL, without the country and the address
	country  Country
	within   string // the country's parameter, or ""
	secrets  secrets
	client   *http.Client
	timeout  time.Duration

	// proven is set by the first verdict. From then on the URL is known to be
	// right, and what looks like a wrong one is an outage.
	proven atomic.Bool
}

// New parses "[nominatim=|photon=]URL", where URL is the server's base. A query
// or a user name and password in it go with every request. New sends nothing,
// and its errors do not repeat spec, which may hold a key.
func New(spec string, country Country) (*Directory, error) {
	proto, base, err := parseSpec(spec)
	if err != nil {
		return nil, err
	}
	host := strings.TrimSuffix(strings.ToLower(base.Hostname()), ".")
	params := splitQuery(base.RawQuery)

	endpoint := *base
	endpoint.RawQuery, endpoint.ForceQuery, endpoint.Fragment = "", false, ""
	if path := strings.TrimRight(base.Path, "/"); !strings.HasSuffix(strings.TrimSuffix(path, ".php"), proto.path) {
		endpoint = *endpoint.JoinPath(proto.path)
	}

	query, settings := "", ""
	for _, p := range params {
		if p.name == "q" || p.name == "limit" || p.name == "format" {
			continue
		}
		query += p.encode() + "&"
		if !p.isKey() { // so that a renewed key keeps the stored verdicts
			settings += p.encode() + "&"
		}
	}
	within, err := proto.within(country.Code, params)
	if err != nil {
		return nil, err
	}
	// Some providers put the key in the path, so that is hashed too.
	hash := sha256.Sum256([]byte(settings + within + strings.Trim(endpoint.Path, "/")))
	return &Directory{
		protocol: proto,
		Name:     proto.name + " at " + base.Host,
		ID:       fmt.Sprintf("%s=%s://%s#%x", proto.name, base.Scheme, strings.ToLower(base.Host), hash[:6]),
		Public:   publicHosts[host],
		country:  country,
		within:   within,
		prefix:   endpoint.String() + "?" + query + proto.params(host, params),
		secrets:  findSecrets(base, params),
		client:   newClient(),
		timeout:  requestTimeout,
	}, nil
}

// newClient returns a client that leaves redirects to its caller.
func newClient() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost, transport.TLSHandshakeTimeout = maxIdleConns, maxIdleConns, requestTimeout
	transport.OnProxyConnectResponse = func(_ context.Context, _ *url.URL, _ *http.Request, r *http.Response) error {
		if r.StatusCode == http.StatusProxyAuthRequired {
			return errProxy
		}
		return nil
	}
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

func parseSpec(spec string) (protocol, *url.URL, error) {
	proto, spec := protocols["nominatim"], strings.TrimSpace(spec)
	if name, rest, ok := strings.Cut(spec, "="); ok && !strings.ContainsAny(name, ":/?") {
		proto, spec = protocols[strings.ToLower(name)], rest
	}
	if proto.name == "" {
		return proto, nil, errors.New("unknown directory protocol: write nominatim=URL or photon=URL")
	}
	base, err := url.Parse(spec)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "" {
		return proto, nil, errors.New("a directory needs a valid http:// or https:// URL, such as http://localhost:8080")
	}
	return proto, base, nil
}

// Close closes the idle connections.
func (d *Directory) Close() { d.client.CloseIdleConnections() }

// Check sends address.Text to the server, once.
func (d *Directory) Check(ctx context.Context, address importer.Address) (importer.Verdict, error) {
	target := d.prefix
	if d.within != "" && !d.country.Exempt(address) {
		target += d.within
	}
	return d.ask(ctx, target+"&q="+url.QueryEscape(address.Text), address.Text, maxRedirects)
}

func (d *Directory) ask(ctx context.Context, target, address string, redirectsLeft int) (importer.Verdict, error) {
	reply, err := d.fetch(ctx, target)
	if err != nil {
		return importer.Verdict{}, cmp.Or(context.Cause(ctx), error(d.networkFault(err)))
	}
	if next := reply.redirect(); next != "" && redirectsLeft > 0 {
		moved := d.fault(importer.Moved, reply.Status)
		moved.Follow = func(ctx context.Context) (importer.Verdict, error) { return d.ask(ctx, next, address, redirectsLeft-1) }
		return importer.Verdict{}, moved
	}
	verdict, fault := d.judge(reply, address)
	if fault != nil {
		return importer.Verdict{}, fault
	}
	d.proven.Store(true)
	verdict.Place, verdict.Note = d.secrets.scrubEcho(verdict.Place), d.secrets.scrubEcho(verdict.Note)
	return verdict, nil
}

type reply struct {
	*http.Response
	body []byte // longer than maxReply if it was cut short
}

func (d *Directory) fetch(ctx context.Context, target string) (reply, error) {
	ctx, cancel := context.WithTimeout(ctx, d.timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, target, nil)
	if err != nil {
		return reply{}, err
	}
	req.Header.Set("User-Agent", userAgent)
	req.Header.Set("Accept", "application/json")
	resp, err := d.client.Do(req)
	if err != nil {
		return reply{}, err
	}
	defer func() { _ = resp.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
	return reply{resp, body}, err
}

// redirect returns where r leads, but only within the server that the user named,
// or from its http port to its https port. Any other would hand the address and
// perhaps the key to someone else, so it is left to become a fault.
func (r reply) redirect() string {
	to, err := r.Location()
	if err != nil || r.StatusCode/100 != 3 {
		return ""
	}
	from := r.Request.URL
	same := from.Scheme == to.Scheme && strings.EqualFold(from.Host, to.Host)
	upgrade := from.Scheme == "http" && to.Scheme == "https" && strings.EqualFold(from.Hostname(), to.Hostname())
	if !same && !upgrade {
		return ""
	}
	to.User = from.User
	return to.String()
}
