package play

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"canopy/scenarios"
)

func TestABadLineGivesItsNumberAndItsFault(t *testing.T) {
	const head = "canopy script 1\nlesson cancel-tree\n"
	for text, want := range map[string]string{
		"":                                                "names no lesson",
		"lesson import":                                   "line 1: a script starts with",
		"# talk\ncanopy script 2":                         "line 2: the script is of version 2",
		"canopy script 1\nseed 4":                         `line 2: a line "lesson NAME" or "tree NAME" must come first`,
		"canopy script 1\n\nlesson nope":                  "line 3: there is no lesson",
		head + "seed x":                                   "line 3: the seed must be",
		head + "set colour=red":                           "line 3: cancel-tree has no setting",
		head + "set depth=6\nset fanout=10\n":             "line 4: ",
		head + "soon cancel shop":                         "line 3: a line starts with",
		head + "1s explode shop":                          `line 3: unknown word "explode"`,
		head + "1s strategy shop calm":                    "line 3: unknown strategy",
		head + "2s pause\n1s pause":                       "line 4: 1s is earlier",
		head + "1s end\n2s pause":                         "line 4: this lesson has already had its end",
		head + "1s speed warp":                            "line 3: the speed must be",
		head + "1s select “shop":                          "line 3: the quotes",
		head + "set depth=6\nset fanout=10\n\nlesson all": "line 4: ",
		head + "1s caption caf\xe9":                       "line 3: this is not UTF-8",
		head + strings.Repeat("# x\n", 300000):            "1 MiB",
	} {
		if _, err := ReadScript(strings.NewReader(text), scenarios.All()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gave %v, want %q", text, err, want)
		}
	}
}

func TestAScriptReadsAlikeHoweverItWasSaved(t *testing.T) {
	const clean = "canopy script 1\nlesson cancel-tree\nseed 7\n#3 caption 취소\n2s cancel shop/search\n"
	want := must(ReadScript(strings.NewReader(clean), scenarios.All()))[0]
	for name, text := range map[string]string{
		"crlf":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"cr":              strings.ReplaceAll(clean, "\n", "\r"),
		"bom":             "\ufeff" + clean,
		"utf-16":          must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"no-break spaces": strings.ReplaceAll(clean, " ", "\u00a0"),
		"spaces":          strings.ReplaceAll(strings.ReplaceAll(clean, " ", " \t "), "\n", "  \n\n# note\n  "),
	} {
		got := must(ReadScript(strings.NewReader(text), scenarios.All()))[0]
		if asJSON([]any{got.Cues, got.Marks, got.Settings.Seed}) != asJSON([]any{want.Cues, want.Marks, uint64(7)}) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestKeywordsMayHaveCapitalsAndPathsQuotesButTextStaysAsWritten(t *testing.T) {
	const typed = `CANOPY Script 1
Lesson Cancel-Tree
SEED 7
Set Depth=“2”
1S Speed MAX
1S Select “Shop/Search”
1S Caption “A Shop”
2S Strategy ‘Shop’ Isolate
2S PAUSE
3S End
`
	const want = `canopy script 1

lesson cancel-tree
seed 7
set depth=2
set fanout=2
1s speed MAX
1s select Shop/Search
1s caption “A Shop”
2s strategy Shop isolate
2s pause
3s end
`
	var got strings.Builder
	if err := WriteScript(&got, must(ReadScript(strings.NewReader(typed), scenarios.All()))[0]); err != nil || got.String() != want {
		t.Errorf("got\n%s%v", &got, err)
	}
}
