package messages_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"canopy/scenarios"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/play"
	"canopy/ui/internal/text"
)

var update = flag.Bool("update", false, "add the missing texts to ko/*.json, and drop those that are not shown")

var verb = regexp.MustCompile(`%(?:\[(\d+)\])?[-+# 0-9.]*(?:\[(\d+)\])?([a-zA-Z%])`)

func talkTexts(t *testing.T) (texts []found) {
	const talk = "../../../assets/talk.canopy"
	script, err := os.ReadFile(talk)
	if err != nil {
		t.Fatal(err)
	}
	scenes, err := play.ReadScript(bytes.NewReader(script), scenarios.All())
	if err != nil {
		t.Fatal(err)
	}
	for _, scene := range scenes {
		for _, mark := range scene.Marks {
			if (mark.Kind == play.MarkCaption || mark.Kind == play.MarkCard) && mark.Text != "" {
				texts = append(texts, found{mark.Text, token.Position{Filename: talk}})
			}
		}
	}
	return texts
}

// fileFor names the part of the catalogue that holds the texts of a source file.
func fileFor(source string) string {
	for _, part := range [][2]string{{"talk.canopy", "talk"}, {"practice", "practice"}, {"/scenarios/tree", "dashboard"}, {"/scenarios/", "lessons"}, {"/messages/", "story"}, {"/import", "import"}} {
		if strings.Contains(filepath.ToSlash(strings.TrimPrefix(source, moduleRoot)), part[0]) {
			return part[1]
		}
	}
	return "dashboard"
}

var moduleRoot, _ = filepath.Abs("../../..")

// rewrite keeps the order of the source, so that a translator sees each text among its neighbours.
func rewrite(t *testing.T, texts []found) {
	quote := func(s string) string {
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		expect(t, encoder.Encode(s), nil)
		return strings.TrimSpace(out.String())
	}
	entries := map[string][]string{}
	for _, f := range texts {
		name := fileFor(f.at.Filename)
		entries[name] = append(entries[name], quote(f.text)+":\n\t"+quote(messages.Korean()[f.text]))
	}
	for name, list := range entries {
		expect(t, os.WriteFile("ko/"+name+".json", []byte("{\n"+strings.Join(list, ",\n")+"\n}\n"), 0o644), nil)
	}
}

func TestEveryTextHasAKoreanOne(t *testing.T) {
	shown := map[string]bool{}
	texts := slices.DeleteFunc(slices.Concat(talkTexts(t), shownTexts(t), exerciseTexts(t)), func(f found) bool {
		defer func() { shown[f.text] = true }()
		return shown[f.text]
	})
	if *update {
		rewrite(t, texts)
		return
	}
	for _, f := range texts {
		if messages.Korean()[f.text] == "" {
			t.Errorf("%s: %q has no Korean; run this test with -update, and fill it in", f.at, f.text)
		}
	}
	for english := range messages.Korean() {
		if !shown[english] {
			t.Errorf("%q is in the catalogue, but is never shown", english)
		}
	}
}

// arguments returns the verb with which a format takes each argument, by number.
func arguments(format string) map[int]string {
	taken, next := map[int]string{}, 1
	for _, v := range verb.FindAllStringSubmatch(format, -1) {
		if index, err := strconv.Atoi(v[1] + v[2]); err == nil {
			next = index
		}
		if v[3] != "%" {
			taken[next], next = v[3], next+1
		}
	}
	return taken
}

func TestKoreanTakesTheSameArguments(t *testing.T) {
	for english, korean := range messages.Korean() {
		if korean != "" {
			expect(t, arguments(korean), arguments(english))
		}
	}
}

// These particles have two forms, and the sound before them chooses one.
var particleAfterAnArgument = regexp.MustCompile(`%(\[\d+\])?[sdvq][”"')]*(이|가|은|는|을|를|과|와|로|으로|이나|나|이라|라|이며|며|이고|고)`)

func TestNoParticleDependsOnAName(t *testing.T) {
	for _, korean := range messages.Korean() {
		if particleAfterAnArgument.MatchString(korean) {
			t.Errorf("%q has a particle after an argument; put a noun between them, or use another sentence", korean)
		}
	}
}

// Whole screens are checked in the dashboard's tests. This bound covers the texts that no test's run shows.
func TestKoreanFitsWhereEnglishDoes(t *testing.T) {
	const line = 76 // inside a border at 80x24
	cells := func(format string) int { return text.Plain(verb.ReplaceAllString(format, "xx")).Width() }
	for english, korean := range messages.Korean() {
		width := cells(english)
		lines := (width + line - 1) / line
		if most := min(max(width+6, width*3/2), lines*line); cells(korean) > most {
			t.Errorf("%q takes %d cells, and has room for %d", korean, cells(korean), most)
		}
	}
}
