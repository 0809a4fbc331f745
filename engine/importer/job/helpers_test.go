package job

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"canopy/engine"
)

// TestMain turns the test binary into an import when a test starts it as one.
func TestMain(m *testing.M) {
	if input := os.Getenv("CANOPY_TEST_INPUT"); input != "" {
		os.Exit(childImport(input, strings.Fields(os.Getenv("CANOPY_TEST_DIRECTORY"))))
	}
	os.Exit(m.Run())
}

func childImport(input string, directories []string) int {
	j := must(openUsual(Config{Input: input, Directories: directories}))
	s := j.Run(context.Background(), ignore)
	if j.Close() != nil || !s.OK() {
		fmt.Println(said(s))
		return 1
	}
	status, _ := os.ReadFile("/proc/self/status") // for the benchmark, where there is one
	fmt.Print(string(status))
	return 0
}

const usualWorkers, usualBuffer = 10, 100

// openUsual fills in the sizes as the command line does.
func openUsual(c Config) (*Job, error) {
	c.Workers, c.Buffer = cmp.Or(c.Workers, usualWorkers), cmp.Or(c.Buffer, usualBuffer)
	return Open(c)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func write(path, text string) string {
	must(0, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func read(path string) string { return string(must(os.ReadFile(path))) }

// file writes users.csv in a new folder.
func file(t testing.TB, text string) string {
	return write(filepath.Join(t.TempDir(), "users.csv"), text)
}

// numbered is a file of distinct addresses.
func numbered(rows int) string {
	var text strings.Builder
	text.WriteString("id,address\n")
	for i := 1; i <= rows; i++ {
		fmt.Fprintf(&text, "%d,\"%d Mill Lane, Leeds, UK\"\n", i, i)
	}
	return text.String()
}

func filesBeside(path string) (names []string) {
	for _, entry := range must(os.ReadDir(filepath.Dir(path))) {
		names = append(names, entry.Name())
	}
	return names
}

// column returns a column of the checked file, joined by spaces.
func column(s Summary, fromEnd int) string {
	var cells []string
	for _, row := range must(csv.NewReader(strings.NewReader(read(s.Out))).ReadAll())[1:] {
		cells = append(cells, row[len(row)-fromEnd])
	}
	return strings.Join(cells, " ")
}

// Columns, counted from the end.
const (
	noteColumn = iota + 1
	lonColumn
	latColumn
	placeColumn
	statusColumn
)

func run(t testing.TB, c Config) Summary {
	t.Helper()
	return runWatched(t.Context(), t, c, ignore)
}

// runWatched also checks that the summary counts what the checked file holds.
func runWatched(ctx context.Context, t testing.TB, c Config, watch func(*engine.Tree)) Summary {
	t.Helper()
	c.backoff = cmp.Or(c.backoff, time.Nanosecond)
	j, err := openUsual(c)
	if err != nil {
		t.Fatal(err)
	}
	s := j.Run(ctx, watch)
	if err := j.Close(); err != nil {
		t.Fatal(err)
	}
	if s.Out != "" && j.input.Layout.Delimiter == ',' {
		statuses := " " + strings.ReplaceAll(column(s, statusColumn), " ", "  ") + " "
		for status, n := range s.Counts {
			if got := strings.Count(statuses, " "+string(status)+" "); got != n || s.Counts.Sum() != s.Rows {
				t.Fatalf("the summary has %v of %d rows, and the file has %d %s", s.Counts, s.Rows, got, status)
			}
		}
	}
	return s
}

func ignore(*engine.Tree) {}

func said(s Summary) string { return fmt.Sprintf("%+v", s) }

// A server is a Nominatim that finds every address, unless intercept answers first.
type server struct {
	*httptest.Server
	mu    sync.Mutex
	asked map[string]int
	total int
}

// An intercept gets the request's number, from 1, and reports whether it has answered.
type intercept func(w http.ResponseWriter, r *http.Request, n int) bool

func newServer(t testing.TB, first intercept) *server {
	s := &server{asked: map[string]int{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		address := r.URL.Query().Get("q")
		s.mu.Lock()
		s.asked[address]++
		s.total++
		n := s.total
		s.mu.Unlock()
		if first == nil || !first(w, r, n) {
			fmt.Fprintf(w, `[{"lat":"53.8","lon":"-1.5","display_name":%q,"place_rank":30}]`, "At "+address)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *server) requests() (total int, byAddress map[string]int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.total, maps.Clone(s.asked)
}

func (s *server) count() int {
	total, _ := s.requests()
	return total
}

func reply(status int, body string) intercept {
	return func(w http.ResponseWriter, _ *http.Request, _ int) bool {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
		return true
	}
}

func hang(_ http.ResponseWriter, r *http.Request, _ int) bool {
	<-r.Context().Done()
	return true
}
