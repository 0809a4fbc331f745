package job

import (
	"compress/gzip"
	"context"
	"database/sql"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"canopy/engine"
	"canopy/engine/importer/internal/store"
	"canopy/engine/importer/internal/web"
)

func TestACheckedFileThatWasEditedIsNeverReplaced(t *testing.T) {
	config := Config{Input: file(t, numbered(3))}
	out := run(t, config).Out
	edited := strings.Replace(read(out), "Mill Lane", "Mill Road", 1)

	s := runWatched(context.Background(), t, config, func(*engine.Tree) { write(out, edited) })
	if s.OutErr == nil || read(out) != edited {
		t.Errorf("edited during a run: %v, and it holds\n%s", s.OutErr, read(out))
	}
	if _, err := openUsual(config); err == nil || !strings.Contains(err.Error(), "has been changed") || read(out) != edited {
		t.Errorf("edited between runs: %v", err)
	}
	must(0, os.Remove(out))
	if s := run(t, config); !s.OK() || !run(t, config).OK() {
		t.Errorf("once it is moved away: %s", said(s))
	}
}

func TestOnlyBytesThatCanopyWroteAreReplaced(t *testing.T) {
	for name, change := range map[string]func(c *Config, first Summary){
		"the folder is renamed": func(c *Config, first Summary) {
			write(first.Out, read(first.Out)+"mine\n")
			moved := filepath.Join(t.TempDir(), "moved")
			must(0, os.Rename(filepath.Dir(c.Input), moved))
			c.Input, c.Out = filepath.Join(moved, "users.csv"), filepath.Join(moved, "users.checked.csv")
		},
		"the database is deleted": func(_ *Config, first Summary) { must(0, os.Remove(first.DB)) },
		"another database":        func(c *Config, _ Summary) { c.DB = run(t, Config{Input: file(t, mixed)}).DB },
		"a second input":          func(c *Config, _ Summary) { c.Input = write(c.Input+".2.csv", mixed) },
	} {
		c := Config{Input: file(t, numbered(3))}
		first := run(t, c)
		c.Out = first.Out
		change(&c, first)
		before, files := read(c.Out), filesBeside(c.Out)
		if _, err := openUsual(c); !errors.Is(err, errUnproven) || !strings.Contains(err.Error(), "--out") {
			t.Errorf("%s: got %v", name, err)
		}
		if read(c.Out) != before || !slices.Equal(filesBeside(c.Out), files) {
			t.Errorf("%s: the folder now holds %v", name, filesBeside(c.Out))
		}
	}
}

func TestTwoImportsNeverShareAnOutput(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.csv")
	s := runWatched(t.Context(), t, Config{Input: file(t, numbered(3)), Out: out}, func(*engine.Tree) {
		if _, err := openUsual(Config{Input: file(t, mixed), Out: out}); !errors.Is(err, store.ErrInUse) {
			t.Errorf("got %v", err)
		}
	})
	if !s.OK() || len(filesBeside(out)) != 1 {
		t.Errorf("with %v:\n%s", filesBeside(out), said(s))
	}
}

func TestARunWithoutAVerdictLeavesEarlierResults(t *testing.T) {
	c := Config{Input: file(t, mixed+"f,"+strings.Repeat("x", 2*longestAddress))}
	first := run(t, c)
	before, mistyped := read(first.Out), c
	mistyped.Directories, mistyped.Workers = []string{newServer(t, reply(404, "")).URL}, 1
	if s := run(t, mistyped); s.OK() || read(first.Out) != before || !s.Kept {
		t.Error(said(s))
	}
	if s := run(t, c); s.Resumed != s.Rows {
		t.Error(said(s))
	}
}

func TestResultsAreNoMoreReadableThanTheInput(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no file modes")
	}
	c := Config{Input: file(t, mixed)}
	for _, mode := range []os.FileMode{0o644, 0o640, 0o400} { // the first run leaves files that the others must tighten
		must(0, os.Chmod(c.Input, mode))
		runWatched(t.Context(), t, c, ignore)
		runWatched(t.Context(), t, c, func(*engine.Tree) {
			for _, name := range filesBeside(c.Input) {
				if info := must(os.Stat(filepath.Join(filepath.Dir(c.Input), name))); info.Size() > 0 && info.Mode()&0o044&^mode != 0 {
					t.Errorf("%s is %v beside an input of %v", name, info.Mode(), mode)
				}
			}
		})
	}
}

func TestTheAdviceForADamagedDatabaseWorks(t *testing.T) {
	c := Config{Input: file(t, mixed)}
	first := run(t, c)
	must(0, os.Truncate(first.DB, 20_000))
	if _, err := openUsual(c); !errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), "both --db and --out") {
		t.Errorf("got %v", err)
	}
	c.DB, c.Out = first.DB+"2", first.Out+"2"
	if read(run(t, c).Out) != read(first.Out) {
		t.Error("the new checked file differs")
	}
}

func TestExcelGetsAByteOrderMarkWhereItNeedsOne(t *testing.T) {
	for text, want := range map[string]bool{
		"address\r\nCologne DE\r\n": true, "address\r\nLeeds UK\r\n": false, "address\nCologne DE\n": false, "address\r\nKöln DE\r\n": false,
	} {
		if out := read(run(t, Config{Input: file(t, text)}).Out); strings.HasPrefix(out, "\uFEFF") != want {
			t.Errorf("%q gave %q", text, out)
		}
	}
}

// The first release made testdata/format1, with a server that blocked it after three answers.
func TestADatabaseOfTheFirstReleaseResumes(t *testing.T) {
	const itsServer = "nominatim=http://127.0.0.1:18431#241932906782"
	c := Config{Input: file(t, read("testdata/format1/users.csv")), Directories: []string{"http://127.0.0.1:18431"}}
	folder := filepath.Dir(c.Input)
	write(filepath.Join(folder, "users.checked.csv"), read("testdata/format1/users.checked.csv"))
	unpacked := must(io.ReadAll(must(gzip.NewReader(strings.NewReader(read("testdata/format1/users.canopy.db.gz"))))))
	db := must(sql.Open("sqlite", write(filepath.Join(folder, "users.canopy.db"), string(unpacked))))
	must(db.Exec("UPDATE imports SET file = ?", resolve(c.Input)))
	must(0, db.Close())

	j := must(openUsual(c))
	defer j.Close()
	server := newServer(t, nil) // stands in, since that port is not ours
	j.directories.servers[0] = must(web.New(server.URL, web.Country{}))
	if s := j.Run(t.Context(), ignore); j.directories.id != itsServer || !s.OK() || s.Resumed != 4 || server.count() != 2 || s.Counts["found"] != 5 {
		t.Errorf("as %s, after %d requests:\n%s", j.directories.id, server.count(), said(s))
	}
}
