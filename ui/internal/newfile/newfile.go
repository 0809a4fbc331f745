// Package newfile writes files without harm to those that exist.
package newfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// Create writes a whole file or none. If the name is taken, the error is [fs.ErrExist].
func Create(name string, data []byte) error { return create(name, data, shared) }

const shared, private fs.FileMode = 0o644, 0o600

func create(name string, data []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}

// Numbered creates TITLE-N.EXT in the current folder, with the first N that is free.
func Numbered(title, extension string, data []byte) (name string, err error) {
	return numbered(stemOf(title), extension, data, shared)
}

// Private is Numbered for a file that only its user can read, from its first byte on.
func Private(title, extension string, data []byte) (name string, err error) {
	return numbered(stemOf(title), extension, data, private)
}

func stemOf(title string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '-'
	}, fmt.Sprintf("%.50s", title))
}

func numbered(stem, extension string, data []byte, mode fs.FileMode) (name string, err error) {
	for n := 1; ; n++ {
		name = fmt.Sprintf("%s-%d%s", stem, n, extension)
		if err := create(name, data, mode); !errors.Is(err, fs.ErrExist) {
			return name, err
		}
	}
}

// Replace is Create for a name that may be taken. The old file stays until the new one is whole.
func Replace(name string, data []byte) error {
	draft, err := numbered(filepath.Join(filepath.Dir(name), ".canopy"), ".tmp", data, shared)
	if err != nil {
		return err
	}
	if old, statErr := os.Stat(name); statErr == nil {
		err = os.Chmod(draft, old.Mode().Perm())
	}
	if err == nil {
		err = os.Rename(draft, name)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return nil
}
