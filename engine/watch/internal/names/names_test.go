package names

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"canopy/engine"
)

func TestFunctionsAreNamedAsPeopleWriteThem(t *testing.T) {
	for symbol, want := range map[string]string{
		"net/http.(*conn).serve":                "http.conn.serve",
		"main.main.func1.2":                     "main.main",
		"main.(*Pool[...]).run.gowrap3":         "main.Pool.run",
		"example.com/pgx/v5.Connect-range1":     "pgx.Connect",
		"gopkg.in/yaml%2ev3.(*parser).parse-fm": "yaml.parser.parse",
	} {
		if got := Split(symbol).Qualified(); got != want {
			t.Errorf("%s: got %s, want %s", symbol, got, want)
		}
	}
}

const program = `package p
func (s *Store[T]) run() {
	s.jobs, done = make(chan int), make(chan bool)
	_ = T{queue: make(chan T, 3)}
	use(make(chan error))
	select {
	case v := <-s.in[0]:
	case out <- <-other:
	case <-time.After(d / 2):
	}
	flush := func() {
		s.mu.Lock()
	}
	go func() {
		s.run()
	}()
	g, gctx := errgroup.WithContext(ctx)
}
`

func TestNamesComeFromTheSource(t *testing.T) {
	file := filepath.Join(t.TempDir(), "p.go")
	if err := os.WriteFile(file, []byte(program), 0o600); err != nil {
		t.Fatal(err)
	}
	var s Source
	at := func(line int) engine.Location { return engine.Location{File: file, Line: line} }
	for i, c := range [][2]string{
		{s.Channel(at(3)), "jobs,done"},
		{s.Channel(at(4)), "queue"},
		{s.Channel(at(5)), "chan error"},
		{strings.Join(s.Arms(at(6)), " "), "s.in out time.After"},
		{s.Lock(at(12)), "s.mu"},
		{s.Closure(at(12)).Variable, "flush"},
		{s.Closure(at(15)).Calls, "run"},
		{s.Enclosing(at(15)), "Store.run"},
		{s.Context(at(17)), ""},
		{s.Channel(engine.Location{File: "missing.go", Line: 1}), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %q, want %q", i, c[0], c[1])
		}
	}
}

func TestOnlyAChannelWithNoOtherUseParksForever(t *testing.T) {
	for body, want := range map[string]bool{
		"\n<-make(chan int)":                             true,
		"forever := make(chan bool)\n<-forever":          true,
		"var forever chan bool\n<-forever":               true,
		"done := make(chan bool); go work(done)\n<-done": false,
		"done := start()\n<-done":                        false,
		"use(global)\n<-global":                          false,
		"\n<-ctx.Done()":                                 false,
	} {
		file := filepath.Join(t.TempDir(), "p.go")
		if err := os.WriteFile(file, []byte("package p; func main() {"+body+"\n}"), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := new(Source).ParksForever(engine.Location{File: file, Line: 2}); got != want {
			t.Errorf("%q: got %v", body, got)
		}
	}
}
