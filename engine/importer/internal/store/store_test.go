package store

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"canopy/engine/importer"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func open(t *testing.T, path string) *Store {
	t.Helper()
	s := must(Open(path, 0o600))
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func someRows(n int) (rows []importer.Row, results []Result) {
	verdicts := []importer.Verdict{
		{Status: importer.Found, Place: "O'Fallon\"); DROP TABLE results; --", Lat: 0, Lon: -1.55, Note: "세종"},
		{Status: importer.NotFound},
		{Status: importer.Unchecked, Note: "503"},
	}
	for i := range n {
		rows = append(rows, importer.Row{Number: i + 1, Address: importer.Address{Text: "0" + strconv.Itoa(i)}, Verdict: verdicts[i%3]})
		results = append(results, Result{i + 1, verdicts[i%3]})
	}
	return rows, results
}

func resultsOf(im *Import) (all []Result) {
	must(0, im.Results(func(page []Result) { all = append(all, page...) }))
	return all
}

var users = Input{File: "users.csv", Directory: "one", Rows: 3000, Fingerprint: "a", KeepAnswers: true}

func TestRowsComeBackInOrderAfterReopening(t *testing.T) {
	for _, n := range []int{0, 1, rowsPerInsert, 3*rowsPerInsert + 7} {
		folder := t.TempDir()
		path := filepath.Join(folder, "a #1 100%.db")
		rows, want := someRows(n)
		slices.Reverse(rows)
		s := open(t, path)
		if err := errors.Join(must(s.Begin(users)).Save(t.Context(), rows), s.Close()); err != nil {
			t.Fatal(err)
		}
		if files := must(os.ReadDir(folder)); len(files) != 1 || files[0].Name() != filepath.Base(path) {
			t.Errorf("a closed database is %v", files)
		}
		if got := resultsOf(must(open(t, path).Begin(users))); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestNoStaleVerdicts(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "a.db"))
	rows, _ := someRows(3)
	other, edited, elsewhere := users, users, users
	other.File, edited.Fingerprint = "other.csv", "b"
	elsewhere.Fingerprint, elsewhere.Directory = "c", "two"
	for _, input := range []Input{users, other} {
		if err := must(s.Begin(input)).Save(t.Context(), rows); err != nil {
			t.Fatal(err)
		}
	}
	im := must(s.Begin(edited))
	if len(resultsOf(im)) != 0 || im.Finish(false) != nil || len(resultsOf(must(s.Begin(users)))) != 3 {
		t.Error("an import without an answer must leave the earlier one")
	}
	must(0, im.Save(t.Context(), rows[:1]))
	if len(resultsOf(im)) != 1 || len(resultsOf(must(s.Begin(other)))) != 3 {
		t.Error("an edit must drop the rows of its file, and no others")
	}
	for i, want := range []bool{true, true, false} {
		if v, err := im.Answer(rows[i].Address.Text); err != nil || (v.Status != "") != want || want && v != rows[i].Verdict {
			t.Errorf("the answer for row %d is %v, %v", i+1, v, err)
		}
	}
	if must(must(s.Begin(users)).Answer("never asked")).Status != "" {
		t.Error("a new address got an answer")
	}
	if must(must(s.Begin(elsewhere)).Answer("00")).Status != "" {
		t.Error("another directory got the answer")
	}
}

func TestOneImportAtATimeAndReadersWelcome(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	first := open(t, path)
	rows, _ := someRows(5)
	im := must(first.Begin(users))
	names := []string{path, path}
	if os.Symlink(path, path+".link") == nil {
		names = append(names, path+".link")
	}
	for _, name := range names {
		if _, err := Open(name, 0o600); !errors.Is(err, ErrInUse) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	reader, count := must(connect(path, "")), 0
	defer reader.Close()
	if err := errors.Join(im.Save(t.Context(), rows), reader.QueryRow("SELECT count(*) FROM results").Scan(&count)); err != nil || count != 5 {
		t.Errorf("a reader sees %d rows, %v", count, err)
	}
}

func contents(folder string) map[string]string {
	files := map[string]string{}
	for _, entry := range must(os.ReadDir(folder)) {
		files[entry.Name()] = string(must(os.ReadFile(filepath.Join(folder, entry.Name()))))
	}
	return files
}

func TestANeighbourWithASideFilesNameIsLeftAlone(t *testing.T) {
	for suffix := range sideFiles {
		folder := t.TempDir()
		must(0, os.WriteFile(filepath.Join(folder, "notes"+suffix), []byte("mine"), 0o600))
		_, err := Open(filepath.Join(folder, "notes"), 0o600)
		if got := contents(folder); err == nil || !maps.Equal(got, map[string]string{"notes" + suffix: "mine"}) {
			t.Errorf("%s: got %v, and the folder holds %q", suffix, err, got)
		}
	}
}

func TestRefusedFilesAreUntouched(t *testing.T) {
	run := func(path, statement string) {
		db := must(connect(path, ""))
		defer db.Close()
		must(db.Exec(statement))
	}
	write := func(text string) func(string) {
		return func(path string) { must(0, os.WriteFile(path, []byte(text), 0o600)) }
	}
	for name, c := range map[string]struct {
		create func(path string)
		want   error
	}{
		"text":           {write("name,address\n"), errForeign},
		"one byte":       {write("x"), errForeign},
		"someone else's": {func(path string) { run(path, "CREATE TABLE results (x)") }, errForeign},
		"someone else's, with a log": {func(path string) {
			source := filepath.Join(t.TempDir(), "b.db")
			db := must(connect(source, ""))
			defer db.Close()
			must(db.Exec("PRAGMA journal_mode = WAL; CREATE TABLE mine (x); INSERT INTO mine VALUES (1)"))
			write(string(must(os.ReadFile(source))))(path)
			write(string(must(os.ReadFile(source + "-wal"))))(path + "-wal")
		}, errForeign},
		"text with neighbours": {func(path string) {
			for _, suffix := range []string{"", "-wal", "-shm", "-journal", lockSuffix} {
				write("mine")(path + suffix)
			}
		}, errForeign},
		"cut short": {func(path string) {
			must(0, must(Open(path, 0o600)).Close())
			must(0, os.Truncate(path, 2*pageSize))
		}, ErrDamaged},
		"a page overwritten": {func(path string) {
			must(0, must(Open(path, 0o600)).Close())
			content := must(os.ReadFile(path))
			clear(content[3*pageSize : 4*pageSize])
			write(string(content))(path)
		}, ErrDamaged},
		"newer": {func(path string) {
			must(0, must(Open(path, 0o600)).Close())
			run(path, "PRAGMA user_version = 2")
		}, errNewer},
	} {
		folder := t.TempDir()
		path := filepath.Join(folder, "a.db")
		c.create(path)
		before := contents(folder)
		if _, err := Open(path, 0o600); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v", name, err)
		}
		if !maps.Equal(before, contents(folder)) {
			t.Errorf("%s: the folder was changed", name)
		}
	}
	if _, err := Open(t.TempDir(), 0o600); !errors.Is(err, errForeign) {
		t.Errorf("what is not an ordinary file: %v", err)
	}
	if _, err := Open(filepath.Join(t.TempDir(), "missing", "a.db"), 0o600); !errors.Is(err, errUnwritable) {
		t.Errorf("in a missing folder: %v", err)
	}
}

func TestAFullDiskLosesNothingThatWasSaved(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "a.db"))
	im := must(s.Begin(users))
	rows, want := someRows(3000)
	must(0, im.Save(t.Context(), rows[:10]))
	must(s.db.Exec("PRAGMA max_page_count = 1"))
	if err := im.Save(t.Context(), rows[10:]); !errors.Is(err, errFull) || !slices.Equal(resultsOf(im), want[:10]) {
		t.Fatalf("got %v, with %d rows", err, len(resultsOf(im)))
	}
	must(s.db.Exec("PRAGMA max_page_count = 100000"))
	if err := im.Save(t.Context(), rows[10:]); err != nil || !slices.Equal(resultsOf(im), want) {
		t.Errorf("with room again: %v", err)
	}
}
