package table

import (
	_ "embed"
	"strings"
)

//go:embed vocabulary.txt
var vocabularyText string

// vocabulary holds each list of vocabulary.txt under its name. That file says what they mean.
var vocabulary = func() map[string]map[string]bool {
	lists := map[string]map[string]bool{}
	for line := range strings.Lines(vocabularyText) {
		if name, words, ok := strings.Cut(line, ": "); ok && line[0] != '#' {
			if lists[name] == nil {
				lists[name] = map[string]bool{}
			}
			for word := range strings.FieldsSeq(words) {
				lists[name][word] = true
			}
		}
	}
	return lists
}()

var fillers, owners, placeholders = vocabulary["filler"], vocabulary["owner"], vocabulary["placeholder"]

// term is a name for a part of an address.
type term struct {
	part                                       part
	generic, vague, backup, zip, townOrCountry bool
}

var terms = func() map[string]term {
	all := map[string]term{}
	for p, name := range [...]string{house: "house", streetExtra: "extra", street: "street", town: "town", state: "state", postcode: "postcode", country: "country"} {
		for _, mark := range []string{"", " generic", " vague", " backup", " zip", " or country"} {
			for word := range vocabulary[name+mark] {
				all[word] = term{part(p), mark == " generic", mark == " vague" || mark == " backup", mark == " backup", mark == " zip", mark == " or country"}
			}
		}
	}
	return all
}()
