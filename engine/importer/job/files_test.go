package job

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"canopy/assets"
	"canopy/engine"
	"canopy/engine/importer"
	"canopy/engine/importer/internal/store"
)

const mixed = `name,address
a,"3 Quay Road, Leeds, UK"
b,N/A
c,1 Elm St,Dayton
d,"9 High St, Zzyzzxq"
e,"12 Main St, Springfield"
`

func TestEveryStatusAndTheSummary(t *testing.T) {
	t.Chdir(filepath.Dir(file(t, mixed)))
	s := run(t, Config{Input: "users.csv"})
	if s.Rows != 5 || s.Out != "users.checked.csv" || s.DB != "users.canopy.db" || !slices.Equal(s.Columns, []string{"address"}) || s.OK() || s.Err != nil {
		t.Errorf("the summary is\n%s", said(s))
	}
	if got := column(s, statusColumn); got != "found empty malformed not-found ambiguous" {
		t.Errorf("the statuses are %s", got)
	}
	if out := read(s.Out); !strings.Contains(out, `"c,1 Elm St,Dayton"`) || strings.Count(out, "line 4") != 1 {
		t.Errorf("the malformed row lost its text or its line:\n%s", out)
	}
	if got := filesBeside("users.csv"); !slices.Equal(got, []string{"users.canopy.db", "users.checked.csv", "users.csv"}) {
		t.Errorf("the folder holds %v", got)
	}
}

func TestTheSampleAndAFileOfNoRows(t *testing.T) {
	if s := run(t, Config{Input: file(t, assets.Users)}); !s.OK() || s.Rows == 0 {
		t.Error(said(s))
	}
	if s := run(t, Config{Input: file(t, "name,address\n")}); !s.OK() || s.Rows != 0 {
		t.Error(said(s))
	}
}

func TestStreams(t *testing.T) {
	want := read(run(t, Config{Input: file(t, mixed)}).Out)
	t.Chdir(t.TempDir())
	configs := []Config{{Input: "-", Stdin: strings.NewReader(mixed)}}
	if runtime.GOOS != "windows" {
		out, in, err := os.Pipe()
		must(0, err)
		defer out.Close()
		must(in.WriteString(mixed))
		must(0, in.Close())
		configs = append(configs, Config{Input: fmt.Sprint("/dev/fd/", out.Fd())})
	}
	for i, c := range configs {
		if s := run(t, c); s.Out != "stdin.checked.csv" || read(s.Out) != want || s.Resumed != 5*i {
			t.Errorf("%s:\n%s", c.Input, said(s))
		}
	}
}

func TestRefusalsWriteNothing(t *testing.T) {
	link := func(create func(from, to string) error, to string) string {
		if err := create("users.csv", to); err != nil {
			return "users.csv"
		}
		return to
	}
	t.Chdir(filepath.Dir(file(t, "address,check_status,check_place,check_lat,check_lon,check_note\nLeeds,,,,,\n")))
	write("notes.txt", "mine")
	cases := []struct {
		c    Config
		want string
	}{
		{Config{Input: "missing.csv"}, "cannot read missing.csv"},
		{Config{Input: "."}, "is a folder"},
		{Config{Input: write("empty.csv", "")}, "empty"},
		{Config{Input: write("logins.csv", "id,email\n1,a@example.com\n")}, "--column"},
		{Config{Input: write("late.csv", numbered(5000)+"1,K\xf6ln\n")}, "--encoding"},
		{Config{Workers: maxWorkers + 1}, "from 1 to 1000"},
		{Config{Workers: -1}, "--workers"},
		{Config{Buffer: maxBuffer + 1}, "from 0 to 100000"},
		{Config{Rate: -1}, "--rate"},
		{Config{Rate: math.NaN()}, "--rate"},
		{Config{Pick: "all"}, "race or any"},
		{Config{Country: "Narnia"}, "--country"},
		{Config{Directories: []string{"ftp://127.0.0.1/?key=SECRET"}}, "--directory"},
		{Config{Directories: []string{"http://127.0.0.1/?countrycodes=de"}, Country: "fr"}, "contradicts --country"},
		{Config{Directories: []string{"http://127.0.0.1/"}, NoHeader: true}, "--column"},
		{Config{Out: "-"}, "name of a file"},
		{Config{Out: "./users.csv"}, "it is the input"},
		{Config{Out: link(os.Symlink, "soft.csv")}, "it is the input"},
		{Config{Out: link(os.Link, "hard.csv")}, "it is the input"},
		{Config{Input: "-", Stdin: must(os.Open("users.csv")), Out: "users.csv"}, "it is the input"},
		{Config{Out: "notes.txt"}, "move it away"},
		{Config{Out: "."}, "not an ordinary file"},
		{Config{Out: "missing/out.csv"}, "--out"},
		{Config{Out: "same", DB: "./same"}, "both"},
		{Config{DB: "users.csv"}, "not a canopy database"},
		{Config{DB: "notes.txt"}, "not a canopy database"},
		{Config{DB: "missing/a.db"}, "cannot be written"},
	}
	before, input := filesBeside("users.csv"), read("users.csv")
	for _, c := range cases {
		if c.c.Input == "" {
			c.c.Input = "users.csv"
		}
		_, err := openUsual(c.c)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%+v: got %v, want %q", c.c, err, c.want)
		}
		if stdin, ok := c.c.Stdin.(*os.File); ok {
			must(0, stdin.Close())
		}
		if !slices.Equal(filesBeside("users.csv"), before) || read("users.csv") != input || read("notes.txt") != "mine" {
			t.Fatalf("%+v left %v", c.c, filesBeside("users.csv"))
		}
	}
}

func TestAnUnwritableFolder(t *testing.T) {
	input := file(t, mixed)
	folder := filepath.Dir(input)
	must(0, os.Chmod(folder, 0o500))
	defer func() { must(0, os.Chmod(folder, 0o700)) }()
	if os.WriteFile(input+".probe", nil, 0o600) == nil {
		t.Skip("this user can write anywhere")
	}
	elsewhere := filepath.Join(t.TempDir(), "a")
	for flag, c := range map[string]Config{"--out": {Input: input, DB: elsewhere}, "--db": {Input: input, Out: elsewhere}} {
		if _, err := openUsual(c); err == nil || !strings.Contains(err.Error(), flag) {
			t.Errorf("got %v, want it to name %s", err, flag)
		}
	}
}

func TestASecondImportIsRefused(t *testing.T) {
	c := Config{Input: file(t, numbered(20))}
	s := runWatched(t.Context(), t, c, func(*engine.Tree) {
		if _, err := openUsual(c); !errors.Is(err, store.ErrInUse) {
			t.Errorf("got %v", err)
		}
	})
	if !s.OK() {
		t.Error(said(s))
	}
}

func TestFilesThatChangeDuringTheRun(t *testing.T) {
	c := Config{Input: file(t, numbered(3)), Out: filepath.Join(t.TempDir(), "out.csv")}
	s := runWatched(t.Context(), t, c, func(*engine.Tree) {
		write(c.Input, mixed)
		write(c.Out, "mine")
	})
	if s.OK() || s.OutErr == nil || read(c.Out) != "mine" || len(filesBeside(c.Out)) != 1 || s.Counts["found"] != 3 {
		t.Errorf("with %v beside it:\n%s", filesBeside(c.Out), said(s))
	}
}

func TestAnEditOrOtherSettingsGetFreshVerdicts(t *testing.T) {
	input := file(t, "address,other\nLeeds,Toulouse\n")
	for _, c := range []struct {
		edit   string
		config Config
		want   string
	}{
		{"", Config{Country: "GB"}, "United Kingdom"},
		{"", Config{Country: "US"}, "United States"},
		{"", Config{Country: "FR", Columns: []string{"other"}}, "Toulouse"},
		{"address,other\nLeeds,Bordeaux\n", Config{Country: "FR", Columns: []string{"other"}}, "Bordeaux"},
	} {
		c.config.Input = input
		if c.edit != "" {
			write(input, c.edit)
		}
		if s := run(t, c.config); s.Resumed != 0 || !strings.Contains(column(s, placeColumn)+column(s, noteColumn), c.want) {
			t.Errorf("want %s in\n%s", c.want, read(s.Out))
		}
	}
}

func TestACancelBeforeTheFirstRow(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, ctx := range []context.Context{t.Context(), ended} {
		c, watched := Config{Input: file(t, numbered(600))}, 0
		s := runWatched(ctx, t, c, func(tree *engine.Tree) {
			watched++
			if ctx != ended {
				must(0, tree.Do(engine.Command{Verb: engine.VerbCancel, Path: "import/producer"}))
			}
		})
		if watched != 1 || !errors.Is(s.Err, context.Canceled) || s.Counts[importer.Unchecked] != 600 {
			t.Error(said(s))
		}
		if s := run(t, c); !s.OK() {
			t.Error(said(s))
		}
	}
}

func TestAQueueOfNoRowsIsARendezvous(t *testing.T) {
	j := must(Open(Config{Input: file(t, numbered(50)), Workers: 3}))
	defer j.Close()
	capacity := -1
	s := j.Run(t.Context(), func(tree *engine.Tree) {
		capacity = tree.Snapshot(engine.Query{}).Find("import/queue").Channel.Capacity
	})
	if capacity != 0 || s.Counts["found"] != 50 {
		t.Errorf("with a capacity of %d:\n%s", capacity, said(s))
	}
}

// Columns that are named are joined as they are, where found ones may yield to each other.
func TestNamingTheSameColumnsGetsFreshVerdicts(t *testing.T) {
	c := Config{Input: file(t, "도로명주소,지번주소\n부산 중앙대로 9,부산 중구 중앙동 1\n")}
	run(t, c)
	c.Columns = []string{"1", "2"}
	if run(t, c).Resumed != 0 {
		t.Error("the verdict for another text was kept")
	}
}

func TestLongRowsAreKeptWholeButNotQueuedWhole(t *testing.T) {
	long := strings.Repeat("ü", 400_000)
	j := must(openUsual(Config{Input: file(t, "who,address\na,"+long+"\nb,c,"+long+"\n")}))
	defer j.Close()
	var source source
	must(0, source.open(&j.input, j.saved, false))
	for range 2 {
		if row := must(source.Next(t.Context())); len(row.Address.Text)+len(row.Address.Street) > longestAddress {
			t.Errorf("row %d carries %d bytes", row.Number, len(row.Address.Text))
		}
	}
	if s := j.Run(t.Context(), ignore); strings.Count(read(s.Out), long) != 2 {
		t.Error(said(s))
	}
}
