package launch

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"canopy/scenarios"
	"canopy/ui/internal/dashboard"
	"canopy/ui/internal/source"
)

func parse(t *testing.T, args ...string) (flags Flags) {
	t.Helper()
	if _, err := kong.Must(&flags).Parse(Gather(args)); err != nil {
		t.Fatal(err)
	}
	return flags
}

func TestRepeatedFlagsKeepTheirValuesAndOrder(t *testing.T) {
	f := parse(t, "--do", "1s cancel a,b", "--set=x=1", "--json", `--do=2s fail c\d`, "--set", "y=2", "--seed", "3")
	if !slices.Equal(each(f.Do), []string{"1s cancel a,b", `2s fail c\d`}) || !slices.Equal(each(f.Set), []string{"x=1", "y=2"}) || !f.JSON || *f.Seed != 3 {
		t.Errorf("got %+v", f)
	}
	for _, args := range [][]string{{"--do"}, {"--do", "--json"}, {"--", "--do", "x", "--do", "y"}} {
		if got := Gather(args); !slices.Equal(got, args) {
			t.Errorf("%q became %q", args, got)
		}
	}
}

func demo(t *testing.T, flags Flags) source.Plan {
	t.Helper()
	lesson, err := scenarios.Find(scenarios.All(), "import")
	if err != nil {
		t.Fatal(err)
	}
	plan, err := flags.plan(lesson, nil)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestManyCommandsTakeLinearMemory(t *testing.T) {
	allocated := func(count int) uint64 {
		args := []string{"--json"}
		for i := range count {
			args = append(args, "--do", fmt.Sprintf("%dms strategy import/workers restart", i))
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		flags := parse(t, args...)
		if err := runHeadless(io.Discard, demo(t, flags), flags.Output); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if few, many := allocated(2500), allocated(10_000); many > 5*few {
		t.Errorf("2,500 commands take %d bytes, and 10,000 take %d", few, many)
	}
}

func TestASizeMayBeTypedInSeveralWays(t *testing.T) {
	for _, size := range []string{"80x24", "80X24", "80×24", "80\u00a0x 24", "“80x24”"} {
		var screen strings.Builder
		if err := printFrame(&screen, demo(t, Flags{}), size, dashboard.Options{}); err != nil || strings.Count(screen.String(), "\n") != 24 {
			t.Errorf("%s: %v", size, err)
		}
	}
	for _, size := range []string{"80", "80x24x1", "8 0x24", "1x1", "80x9999"} {
		if printFrame(io.Discard, demo(t, Flags{}), size, dashboard.Options{}) == nil {
			t.Errorf("%s was taken", size)
		}
	}
}
