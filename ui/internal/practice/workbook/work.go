package workbook

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"canopy/scenarios/practice"
	"canopy/ui/internal/messages"
)

const maxFileSize = 1 << 20

// Work is what the folder of one exercise held at one moment.
type Work struct {
	practice.Exercise
	Sum         string // differs for any other program, and for any other test of canopy's
	Untouched   bool   // the program is as it was handed out
	TestChanged bool   // the learner has edited the test, which has no effect

	Files      map[string][]byte // the program, by base name
	unreadable error
}

// Read looks at an exercise. It is cheap enough to call many times a second.
func (b *Book) Read(e practice.Exercise) Work {
	w, folder := Work{Exercise: e, Files: map[string][]byte{}}, filepath.Join(b.Dir, e.ID)
	entries, _ := os.ReadDir(folder) // a folder that has gone holds no work
	for _, entry := range entries {
		if name := entry.Name(); isProgram(name) {
			source, err := readSource(filepath.Join(folder, name))
			if err != nil {
				w.unreadable = err
			}
			w.Files[name] = source
		}
	}
	test := b.files[e.ID+"/"+testFile(e)]
	theirs, err := readSource(filepath.Join(folder, testFile(e)))
	w.TestChanged = err == nil && !sameText(theirs, test)
	w.Untouched = len(w.Files) == 1 && sameText(w.Files[e.File], b.files[e.ID+"/"+e.File])

	sum := sha256.New()
	sum.Write(test)
	for _, name := range slices.Sorted(maps.Keys(w.Files)) {
		fmt.Fprintf(sum, "%s %d %s", name, len(w.Files[name]), w.Files[name])
	}
	w.Sum = fmt.Sprintf("%.12x", sum.Sum(nil))
	return w
}

// isProgram leaves out tests, and what the go command ignores, such as an editor's lock files.
func isProgram(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && name[0] != '.' && name[0] != '_'
}

func readSource(name string) ([]byte, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil, Refusal(messages.Say("%s is not a plain file of at most 1 MiB.", name))
	}
	return os.ReadFile(name)
}

func sameText(theirs, ours []byte) bool {
	return bytes.Equal(bytes.ReplaceAll(theirs, []byte("\r"), nil), bytes.ReplaceAll(ours, []byte("\r"), nil))
}
