//go:build unix

package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode"
)

// letters drops the spaces, and the lines and gauges, which pictures draw as shapes.
func letters(screen string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || '─' <= r && r <= '▟' && r != '╺' && r != '╌' {
			return -1
		}
		return r
	}, screen)
}

// frameAt returns a pause as --frame prints it, without the key hints and the word "paused".
func (d *desk) frameAt(script string, pause int) string {
	screen := string(d.output("canopy", "run", "--script", script, "--pause", strconv.Itoa(pause), "--frame", "80x25"))
	screen = regexp.MustCompile(`‖ paused #\d+( \S+×)?`).ReplaceAllString(screen, "")
	return screen[:strings.LastIndex(strings.TrimSuffix(screen, "\n"), "\n")]
}

const markup = `</script><img src="x" onerror="document.title=1"> & ]]> {player} 한글`

const shortTalk = `canopy script 1
lesson cancel-tree
0s select shop/checkout/payment
0s speed 4
0s caption ` + markup + `
1s pause
2s cancel shop/search
3s caption The search has stopped.
3s pause
lesson orphans
0s select app
0s speed 4
2s caption Another scene.
2s pause
`

func (b *browser) shows(screen string) {
	b.Helper()
	if got := b.words(); letters(got) != letters(screen) {
		b.Fatalf("the browser shows\n%s\nand the terminal\n%s", got, screen)
	}
}

// rests waits for the page's motion to end.
func (b *browser) rests() {
	b.eval(`new Promise(function look(done) { document.querySelector("main").ariaBusy == "false" ? done() : requestAnimationFrame(() => look(done)) })`)
}

func (b *browser) hasKeptToItself() {
	b.Helper()
	for _, address := range b.requests {
		if !strings.HasPrefix(address, "data:") && !strings.HasSuffix(address, ".html") && !strings.HasSuffix(address, ".svg") {
			b.Errorf("it asked for %s", address)
		}
	}
	expect(b, "errors", strings.Join(b.errors, "\n"), "")
}

func TestPicturesInABrowser(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	b := openBrowser(t, d)
	must(t, os.WriteFile(filepath.Join(d.dir, "short.canopy"), []byte(shortTalk), 0o644))
	export := func(script, out string, flags ...string) string {
		d.output("canopy", append([]string{"export", "--script", script, "--out", out}, flags...)...)
		return filepath.Join(d.dir, out)
	}
	pauses := []string{d.frameAt("short.canopy", 1), d.frameAt("short.canopy", 2), d.frameAt("short.canopy", 3)}
	expect(t, "the caption is whole", strings.Contains(pauses[0], markup), true)

	b.visit(export("short.canopy", "short.html"))
	b.rests()
	b.shows(pauses[0])
	b.eval(`seen = ""; new MutationObserver(() => seen += document.querySelector("main").textContent).observe(document.body, {subtree: true, childList: true})`)
	b.press("ArrowRight")
	b.rests()
	b.shows(pauses[1])
	expect(t, "the motion shows the unwinding", b.eval(`seen.includes("cancelling")`), any(true))
	b.click(700, 300)
	b.rests()
	b.shows(pauses[2])
	b.press("PageDown") // there is no more
	b.shows(pauses[2])
	b.press("PageUp")
	b.shows(pauses[1])
	b.click(50, 300)
	b.shows(pauses[0])
	expect(t, "the caption made no element", b.eval(`document.images.length + document.title`), any("0short"))

	b.visit(export("short.canopy", "still.svg", "--pause", "2", "--theme", "light"))
	b.shows(pauses[1])

	b.visit(export("short.canopy", "short.svg"))
	length, next := b.eval(`document.querySelector("animate").getSimpleDuration()`).(float64), 0
	for at := 0.05; at < length && next < len(pauses); at += 0.5 {
		b.eval(fmt.Sprintf(`document.rootElement.pauseAnimations(); document.rootElement.setCurrentTime(%g); new Promise(requestAnimationFrame)`, at))
		if letters(b.words()) == letters(pauses[next]) {
			next++
		}
	}
	expect(t, "pauses that the animation shows in order", next, len(pauses))

	talk := filepath.Join(checkout, "assets/talk.canopy")
	b.call("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-reduced-motion", "value": "reduce"}}})
	b.visit(export(talk, "talk.html"))
	for i, caption := range captions(t, talk) {
		if words := b.words(); !strings.Contains(letters(words), letters(caption)) {
			t.Fatalf("pause %d lacks %q:\n%s", i+1, caption, words)
		}
		b.press("PageDown")
	}
	b.hasKeptToItself()
}

func BenchmarkExportTheTalk(b *testing.B) {
	for _, out := range []string{"talk.html", "talk.svg", "talk.cast"} {
		for _, size := range []string{"80x24", "120x35"} {
			b.Run(out+"/"+size, func(b *testing.B) {
				d := newDesk(b)
				for b.Loop() {
					d.output("canopy", "export", "--script", filepath.Join(checkout, "assets/talk.canopy"), "--out", out, "--size", size, "--force")
				}
				info, err := os.Stat(filepath.Join(d.dir, out))
				must(b, err)
				b.ReportMetric(float64(info.Size())/1000, "kB")
			})
		}
	}
}
