package progress

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"canopy/scenarios"
	"canopy/ui/internal/text"
)

var (
	first, second = &scenarios.Lesson{ID: "first", Rule: "Wait."}, &scenarios.Lesson{ID: "second", Rule: "Cancel."}
	course        = []*scenarios.Lesson{first, second}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string) *Book {
	t.Helper()
	book, err := Open(path)
	must(t, err)
	return book
}

func TestFirstTriesOutliveALaunchAndTwoLaunchesLoseNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state", "progress.json")
	one, other := open(t, path), open(t, path)
	must(t, one.Note(first, Record{Answer: &Try{"a", false}, Finished: true}))
	must(t, other.Note(second, Record{Fix: &Try{"fixed", true}}))
	must(t, other.Note(first, Record{Answer: &Try{"b", true}}))

	book := open(t, path)
	page := text.Painter{}.Paint(book.Page(course, 80))
	for _, want := range []string{"finished: 1 of 2.", "0 of 1 answers, and 1 of 1 fixes", "next lesson: second", "Wait."} {
		if !strings.Contains(page, want) || strings.Contains(page, "Cancel.") {
			t.Errorf("the page lacks %q, or has a rule too many:\n%s", want, page)
		}
	}
	must(t, Reset(path))
	must(t, Reset(path))
	if next := open(t, path).Next(course); next != first {
		t.Errorf("after a reset the next lesson is %v", next)
	}
}

func TestFormatOneIsRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "progress.json")
	must(t, os.WriteFile(path, []byte(`{"version":1,"lessons":{"first":{"finished":true,"answer":{"choice":"a","right":true}}}}`), 0o600))
	if r := open(t, path).Of(first); !r.Finished || *r.Answer != (Try{"a", true}) {
		t.Errorf("the record is %+v", r)
	}
}

func TestAFileThatCannotBeUsedIsKeptAndTheCourseGoesOn(t *testing.T) {
	for _, c := range []struct{ content, says, keptAs string }{
		{`{"version":1,"less`, "damaged", ".damaged"},
		{``, "damaged", ".damaged"},
		{`{"version":2,"lessons":[]}`, "newer canopy", ""},
	} {
		path := filepath.Join(t.TempDir(), "progress.json")
		must(t, os.WriteFile(path, []byte(c.content), 0o600))
		book, err := Open(path)
		if err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%q gives %v", c.content, err)
		}
		must(t, book.Note(first, Record{Finished: true}))
		if kept, err := os.ReadFile(path + c.keptAs); err != nil || string(kept) != c.content || book.Next(course) != second {
			t.Errorf("%q became %q, %v", c.content, kept, err)
		}
	}
}

func TestAFolderThatCannotBeWrittenIsReportedOnce(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "state")
	book := open(t, filepath.Join(folder, "progress.json"))
	must(t, os.WriteFile(folder, nil, 0o600))
	if err := book.Note(first, Record{Finished: true}); err == nil || !strings.Contains(err.Error(), "will not be saved") {
		t.Errorf("got %v", err)
	}
	must(t, book.Note(second, Record{Finished: true}))
	if next := book.Next(course); next != nil {
		t.Errorf("%s is still to do", next.ID)
	}
}
