//go:build linux || darwin

package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var hangul = regexp.MustCompile(`\p{Hangul}`)

func TestTheFlagOrTheLocaleChoosesTheLanguage(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		env, flags string
		korean     bool
	}{
		{"", "", false},
		{"", "--lang ko", true},
		{"LANG=C", "--lang ko", true},
		{"LANG=ko_KR.UTF-8", "", true},
		{"LC_ALL=ko_KR.UTF-8", "", true},
		{"LC_MESSAGES=ko_KR.UTF-8", "", true},
		{"LANG=ko_KR.UTF-8 LC_MESSAGES=en_US.UTF-8", "", false},
		{"LC_MESSAGES=ko_KR.UTF-8 LC_ALL=en_US.UTF-8", "", false},
		{"LANG=kok_IN.UTF-8", "", false},
		{"LANG=ko_KR.UTF-8", "--lang en", false},
		{"LANG=ko_KR.UTF-8", "--ascii", false},
		{"", "--lang ko --ascii", false},
		{"LANG=ko_KR.EUC-KR", "", false},
	} {
		d, want := newDesk(t, strings.Fields(c.env)...), "Done: everything has ended."
		if c.korean {
			want = "완료: 모두 끝났습니다."
		}
		for _, line := range []string{"canopy run scope --set version=fixed --plain ", "guest brief --plain "} { // guest calls ui.Run
			args := strings.Fields(line + c.flags)
			if story := string(d.output(args[0], args[1:]...)); !strings.Contains(story, want) || hangul.MatchString(story) != c.korean {
				t.Errorf("%s %q:\n%s", c.env, args, story)
			}
		}
	}
}

func TestHelpAndUsageErrorsStayEnglish(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "LANG=ko_KR.UTF-8")
	expect(t, "Korean in --help", hangul.Match(d.output("canopy", "run", "--help")), false)
	d.expectRefusal(`--lang must be one of`, "run", "--lang", "fr")
	d.publish("shop")
	d.expectRefusal("tree shop in guest", "attach", "1", "--plain")
}

func TestWarningsSummariesAndPagesAreKorean(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "LANG=ko_KR.UTF-8")
	d.writeAddresses(3)
	for line, want := range map[string]string{
		"run import --plain --until 1s --do=2s_cancel_import":                                      "그 전에 실행이 멈췄습니다",
		"run import --plain --until 2s --do=1s_cancel_import/saver --do=1.01s_cancel_import/saver": "너무 늦음: saver 노드는 이미",
		"import in.csv": "in.csv의 3행: 찾음 3.",
		"import in.csv --db other.db --out other.csv --do=0s_cancel_import": "중단됨: import: 사용자가 취소했습니다",
	} {
		args := strings.Fields(line)
		for i := range args {
			args[i] = strings.ReplaceAll(args[i], "_", " ")
		}
		if out, _ := d.command("canopy", args...).CombinedOutput(); !strings.Contains(string(out), want) {
			t.Errorf("%q lacks %q:\n%s", args, want, out)
		}
	}
	for language, back := range map[string]string{"en": "Back", "ko": "이전"} {
		d.output("canopy", "export", "scope", "--until", "100ms", "--lang", language, "--out", language+".html")
		page := d.read(language + ".html")
		expect(t, "the page in "+language, strings.Contains(page, `<html lang="`+language+`">`) && strings.Contains(page, `aria-label="`+back+`"`), true)
	}
}

func (d *desk) read(name string) string {
	d.Helper()
	data, err := os.ReadFile(filepath.Join(d.dir, name))
	must(d, err)
	return string(data)
}

// wallTimes are all that differs between two live runs of these programs.
var wallTimes = regexp.MustCompile(`_ms": \d+`)

// sameReport runs a command with --json in both languages, and calls after with each.
func (d *desk) sameReport(want string, after func(language string), command string, args ...string) {
	d.Helper()
	reports := map[string]string{}
	for _, language := range []string{"en", "ko"} {
		out, _ := d.command("canopy", append([]string{command, "--json", "--lang", language}, args...)...).Output()
		reports[language] = wallTimes.ReplaceAllString(string(out), `_ms": 0`)
		if after != nil {
			after(language)
		}
	}
	if reports["ko"] != reports["en"] || !strings.Contains(reports["ko"], want) {
		d.Errorf("%s %q, which should hold %q, in English:\n%s\nin Korean:\n%s", command, args, want, reports["en"], reports["ko"])
	}
}

func TestReportsAreTheSameInKorean(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.sameReport("Deadlock: ", nil, "run", "deadlock")
	d.sameReport(`"waits": "checks `, nil, "run", "import", "--until", "3s", "--do", "1s fail import/workers/worker-3")
	d.publish("shop")
	d.sameReport("sleeping for 1h", nil, "attach")
	newGoDesk(t).sameReport("can never wake", nil, "watch", ".", "--", "leak")
}

func TestAnImportWritesTheSameFilesInKorean(t *testing.T) {
	t.Parallel()
	d, files := newDesk(t), map[string]string{}
	started := regexp.MustCompile(`\d{4}-\d\d-\d\d \d\d:\d\d:\d\d`)
	const rows = "id,address\n1,\"1 Mill Lane, Leeds, UK\"\n2,\n3,Nowhere at all\n4,Springfield\n5,a,b,c\n"
	must(t, os.WriteFile(filepath.Join(d.dir, "in.csv"), []byte(rows), 0o600))
	d.sameReport(`"not-found": 1`, func(language string) {
		for _, name := range []string{"in.checked.csv", "in.canopy.db"} {
			files[language+name] = started.ReplaceAllString(d.read(name), "")
			must(t, os.Remove(filepath.Join(d.dir, name)))
		}
	}, "import", "in.csv", "--workers", "1")
	expect(t, "the checked file", files["koin.checked.csv"], files["enin.checked.csv"])
	expect(t, "the databases are alike", files["koin.canopy.db"] == files["enin.canopy.db"], true)
}
