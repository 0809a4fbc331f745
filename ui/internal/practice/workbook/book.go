// Package workbook keeps a learner's folder of exercises, and judges the work in it.
//
// Tests never run in that folder. The learner's programs are copied into a
// temporary module beside the original tests, so that nothing else in the folder or
// around it can change a verdict, and an edit cannot move a line under a running test.
package workbook

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"canopy/scenarios/practice"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/newfile"
)

// defaultDir is where the exercises go if the learner names no folder.
const defaultDir = "canopy-practice"

// A Book is an open folder of exercises. Call [Book.Close] afterwards.
type Book struct {
	Dir      string
	Progress Progress
	Written  int // how many files Open has added

	files        map[string][]byte // the module as it is handed out, by path with slashes
	temp         string
	tests, trees *copyOfModule
}

// A Refusal says why the folder or the go command will not do. Nothing has been written.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Open adds the files that dir lacks. For "" it takes the exercises that the
// current folder belongs to, or else a new folder in it.
func Open(ctx context.Context, dir string) (_ *Book, err error) {
	if dir == "" {
		dir = nearby()
	}
	b := &Book{Dir: dir}
	if err := refuseForeign(dir); err != nil {
		return nil, err
	}
	b.Progress, err = readProgress(dir)
	if err != nil {
		return nil, err
	}
	b.temp, err = os.MkdirTemp("", "canopy-practice-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			b.Close()
		}
	}()
	tools, err := findGo(ctx, b.temp)
	if err != nil {
		return nil, err
	}
	b.files = tools.moduleFiles()
	if err := addFiles(b.files, "", practice.Module()); err != nil {
		return nil, err
	}
	b.tests, b.trees = b.newCopy("tests", tools), b.newCopy("trees", tools)
	b.Written, err = b.Restore()
	return b, err
}

// Close removes the temporary module, once its last test has ended.
func (b *Book) Close() {
	for _, c := range []*copyOfModule{b.tests, b.trees} {
		if c != nil {
			c.close()
		}
	}
	_ = os.RemoveAll(b.temp)
}

func nearby() string {
	for _, dir := range []string{".", ".."} {
		if exists(filepath.Join(dir, progressFile)) {
			return dir
		}
	}
	return defaultDir
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// clutter is what a folder may hold and still count as empty.
var clutter = []string{".git", ".DS_Store", ".idea", ".vscode", "desktop.ini", "Thumbs.db"}

func refuseForeign(dir string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return Refusal(messages.Say("%s is a file. Name a new or empty folder for the exercises.", dir))
	}
	entries, err := os.ReadDir(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case exists(filepath.Join(dir, progressFile)), exists(filepath.Join(dir, practice.Exercises()[0].ID)):
		return nil
	case slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !slices.Contains(clutter, e.Name()) }):
		return Refusal(messages.Say("%s holds other files, so canopy writes nothing there. Name a new or empty folder, such as %s.", dir, filepath.Join(dir, defaultDir)))
	}
	return nil
}

// addFiles reads a whole tree into files, below a folder.
func addFiles(files map[string][]byte, folder string, tree fs.FS) error {
	return fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path.Join(folder, name)], err = fs.ReadFile(tree, name)
		}
		return err
	})
}

// Restore writes the files that are missing, and returns how many there were.
// A program that the learner has moved to a file of another name is not missing.
func (b *Book) Restore() (written int, err error) {
	missing := maps.Clone(b.files)
	for _, e := range practice.Exercises() {
		if len(b.Read(e).Files) > 0 {
			delete(missing, e.ID+"/"+e.File)
		}
	}
	// This file marks the folder as canopy's, so it comes first.
	if err := add(filepath.Join(b.Dir, progressFile), b.Progress.encode()); err != nil && !errors.Is(err, fs.ErrExist) {
		return 0, err
	}
	for name, data := range missing {
		switch err := add(filepath.Join(b.Dir, name), data); {
		case err == nil:
			written++
		case !errors.Is(err, fs.ErrExist):
			return written, err
		}
	}
	return written, nil
}

// add creates a file with its folders. If the name is taken, the error is [fs.ErrExist].
func add(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return newfile.Create(name, data)
}

// Path returns the file to edit, as the learner would write it.
func (b *Book) Path(e practice.Exercise) string { return filepath.Join(b.Dir, e.ID, e.File) }

func testFile(e practice.Exercise) string { return strings.TrimSuffix(e.File, ".go") + "_test.go" }
