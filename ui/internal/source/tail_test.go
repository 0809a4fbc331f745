//go:build unix

package source

import (
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestATailKeepsTheLatestLinesAndASmallFile(t *testing.T) {
	tail, err := NewTail()
	if err != nil {
		t.Fatal(err)
	}
	defer tail.Close()
	write := func(text string) []string {
		if _, err := tail.File.WriteString(text); err != nil {
			t.Fatal(err)
		}
		return tail.Lines()
	}
	write("\x1b[31mred\x1b[0m\r\n10%\r99%\nha")
	if got := write("lf\n"); !slices.Equal(got, []string{"red", "99%", "half"}) {
		t.Errorf("got %q", got)
	}
	write(strings.Repeat("flood\n", fileBytes/6+1))
	got := write("last\n")
	info, _ := tail.File.Stat()
	if size := 512 * info.Sys().(*syscall.Stat_t).Blocks; len(got) != tailLines || got[len(got)-1] != "last" || size > tailBytes {
		t.Errorf("%d lines that end in %q, and a file of %d bytes", len(got), got[len(got)-1], size)
	}
}
