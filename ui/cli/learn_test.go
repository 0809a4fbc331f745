//go:build unix

package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLearnGoesOnWhereItStopped(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	file := filepath.Join(d.dir, "canopy", "progress.json")
	must(t, os.MkdirAll(filepath.Dir(file), 0o700))
	must(t, os.WriteFile(file, []byte(`{"version": 1, "lessons": {"orphans": {"finished": true}}}`), 0o600))
	tty := d.open(80, 24, "canopy", "learn")
	tty.see(`Core lesson 2 of \d: scope`)
	tty.press("1", "+", "+", "+")
	tty.see("Your answer")
	tty.quit()
	page := string(d.output("canopy", "learn"))
	expect(t, "the page "+page+" has the score", strings.Contains(page, "finished: 1 of") && strings.Contains(page, " of 1 answers"), true)

	tty = d.open(80, 24, "canopy", "learn", "--reset")
	tty.see(`Core lesson 1 of \d: orphans`)
	tty.quit()

	must(t, os.WriteFile(file, []byte("{"), 0o600))
	tty = d.open(80, 24, "canopy", "learn")
	tty.see("orphans", "progress file was damaged")
	tty.quit()
}
