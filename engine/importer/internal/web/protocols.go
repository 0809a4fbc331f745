package web

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"canopy/engine/importer"
)

// A protocol is how one kind of server is asked, and how it answers.
type protocol struct {
	name         string
	path         string
	countryParam string
	params       func(host string, given []param) string
	decode       func(body []byte, address string) (importer.Verdict, error)
}

var (
	protocols = map[string]protocol{
		"nominatim": {"nominatim", "/search", "countrycodes", nominatimParams, decodeNominatim},
		"photon":    {"photon", "/api", "countrycode", func(string, []param) string { return "limit=1" }, decodePhoton},
	}

	notFound = importer.Verdict{Status: importer.NotFound, Note: "the directory has no match"}

	errShape       = errors.New("not this protocol's reply")
	errCoordinates = errors.New("the match has no valid coordinates")
)

// within returns the parameter that keeps matches in a country, unless the user's URL has its own.
func (p protocol) within(code string, given []param) (string, error) {
	own := slices.DeleteFunc(slices.Clone(given), func(g param) bool { return g.name != p.countryParam })
	switch {
	case code == "" || slices.ContainsFunc(own, func(g param) bool { return strings.Contains(strings.ToUpper(g.value), code) }):
		return "", nil
	case len(own) > 0:
		return "", fmt.Errorf("the URL's %s contradicts --country: give only one of them", p.countryParam)
	case p.name == "nominatim":
		code = strings.ToLower(code)
	}
	return "&" + p.countryParam + "=" + code, nil
}

// nominatimParams picks the format. LocationIQ, known by its host or its key,
// takes only json; Nominatim takes that too, but older versions then omit the rank.
func nominatimParams(host string, given []param) string {
	wantsJSON := func(p param) bool { return p.name == "key" || p.name == "format" && p.value == "json" }
	if strings.Contains(host, "locationiq.") || slices.ContainsFunc(given, wantsJSON) {
		return "format=json&limit=1&addressdetails=1&matchquality=1"
	}
	return "format=jsonv2&limit=1&addressdetails=1"
}

func decodeNominatim(body []byte, address string) (importer.Verdict, error) {
	var places []struct {
		Lat, Lon          json.Number // also accepts a number in quotes
		Label             string      `json:"display_name"`
		Rank              json.Number `json:"place_rank"`
		AddressType, Type string
		Address           struct {
			House string `json:"house_number"`
		}
		MatchQuality struct{ MatchLevel string } // LocationIQ's
	}
	if json.Unmarshal(body, &places) != nil || places == nil {
		return importer.Verdict{}, errShape
	}
	if len(places) == 0 {
		return notFound, nil
	}
	p := places[0]
	// The rank is for searching, and tells nothing below a street: a large city has a state's.
	kind := cmp.Or(p.MatchQuality.MatchLevel, p.AddressType, p.Type)
	switch rank, _ := p.Rank.Int64(); {
	case rank == 26 || rank == 27:
		kind = "street"
	case kind == "place":
		kind = cmp.Or(p.Type, kind)
	case kind == "" && rank > 27:
		kind = "house"
	}
	return found(p.Label, p.Lat, p.Lon, precision(kind, p.Address.House, address))
}

func decodePhoton(body []byte, address string) (importer.Verdict, error) {
	var collection struct {
		Features []struct {
			Geometry   struct{ Coordinates []json.Number }
			Properties struct {
				Type, Name, Street, Housenumber, Postcode, City, State, Country string
				Tag                                                             string `json:"osm_value"`
			}
		}
	}
	if json.Unmarshal(body, &collection) != nil || collection.Features == nil {
		return importer.Verdict{}, errShape
	}
	if len(collection.Features) == 0 {
		return notFound, nil
	}
	lonLat, p := collection.Features[0].Geometry.Coordinates, collection.Features[0].Properties
	if len(lonLat) < 2 {
		return importer.Verdict{}, errCoordinates
	}
	parts := []string{p.Name, strings.TrimSpace(p.Street + " " + p.Housenumber), p.Postcode, p.City, p.State, p.Country}
	parts = slices.Compact(slices.DeleteFunc(parts, func(s string) bool { return s == "" }))
	if p.Type == "house" || p.Type == "other" { // Photon's house is any small object, a bus stop too
		p.Type = "object"
		if !slices.Contains(levels[houseLevel], p.Tag) {
			p.Type = cmp.Or(p.Tag, p.Type)
		}
	}
	return found(strings.Join(parts, ", "), lonLat[1], lonLat[0], precision(p.Type, p.Housenumber, address))
}

const houseLevel = "house level"

// levels holds, for each note, the kinds of place that are that level of an address.
var levels = map[string][]string{
	houseLevel: {"house", "house_number", "building"},
	"street level; the house was not matched":            {"street", "road"},
	"postcode level; the street was not matched":         {"postcode", "postalcode"},
	"district level; the street was not matched":         {"district", "locality", "suburb", "neighbourhood", "quarter", "borough", "city_district", "city_block"},
	"town level; the street was not matched":             {"city", "town", "village", "hamlet", "municipality"},
	"region level; the street was not matched":           {"county", "state", "state_district", "province", "region", "country"},
	"the directory did not say how precise the match is": {"administrative", "yes", ""},
}

// otherNumber matches the number of a street, a floor or a flat.
var otherNumber = regexp.MustCompile(`(?i)\d+(st|nd|rd|th)\b|\b(suite|ste|apt|apartment|unit|flat|room|floor)\W*\d+`)

var digits = regexp.MustCompile(`\d+`)

// precision says what was matched. A server may drop words until something fits,
// so a house counts only if the address has its number.
func precision(kind, house, address string) string {
	switch asked := digits.FindAllString(otherNumber.ReplaceAllString(address, ""), -1); {
	case slices.ContainsFunc(digits.FindAllString(house, -1), func(n string) bool { return slices.Contains(asked, n) }):
		return houseLevel
	case house != "":
		return "a house whose number is not in the address"
	}
	for note, kinds := range levels {
		if slices.Contains(kinds, kind) {
			return note
		}
	}
	return fmt.Sprintf("a place of the kind %.40q; no house number was matched", kind)
}

func found(label string, latitude, longitude json.Number, note string) (importer.Verdict, error) {
	lat, latErr := latitude.Float64()
	lon, lonErr := longitude.Float64()
	if latErr != nil || lonErr != nil || math.Abs(lat) > 90 || math.Abs(lon) > 180 {
		return importer.Verdict{}, errCoordinates
	}
	return importer.Verdict{Status: importer.Found, Place: label, Lat: lat, Lon: lon, Note: note}, nil
}
