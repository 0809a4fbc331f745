package job

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"canopy/engine/importer/internal/store"
)

var errUnproven = errors.New("the file has been changed since canopy wrote it, or this database has no record of it, so move it away first")

// An output is where the checked file goes. One import at a time holds it.
type output struct {
	name  string // as the user gave it
	path  string // with links followed
	draft string // becomes path once it is whole
	input *input // never to be replaced
	lock  *store.Lock
}

// claim refuses now what would otherwise be refused after the last row.
func (o *output) claim(name, db string, in *input) (err error) {
	o.name, o.path, o.input = name, resolve(name), in
	if store.Owns(resolve(db), o.path) {
		return fmt.Errorf("%s cannot be both the checked file and the database", name)
	}
	// These names are the same on every run, so what a kill left behind is replaced.
	id := sha256.Sum256([]byte(strings.ToLower(filepath.Base(o.path))))
	stem := filepath.Join(filepath.Dir(o.path), fmt.Sprintf(".canopy-%x", id[:6]))
	o.draft = stem + ".tmp"
	if info, statErr := os.Stat(db); statErr != nil || info.Size() == 0 {
		err = o.replaceable(nil) // before a database is made
	}
	if err == nil {
		o.lock, err = store.TakeLock(stem + ".lock")
	}
	if err != nil {
		return o.explain(err)
	}
	return nil
}

func (o *output) explain(err error) error {
	return fmt.Errorf("cannot write %s: %w; --out names another file", o.name, withoutPath(err))
}

// occupied reports whether the checked file's name holds anything.
func (o *output) occupied() bool {
	info, err := os.Stat(o.path)
	return err == nil && info.Size() > 0
}

// replaceable returns why the file that is there now must stay, or nil.
// A file that holds anything goes only if db has written exactly its bytes.
func (o *output) replaceable(db *store.Store) error {
	info, err := os.Lstat(o.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case o.input.original != nil && os.SameFile(info, o.input.original):
		return errors.New("it is the input")
	case !info.Mode().IsRegular():
		return errors.New("it is not an ordinary file")
	case info.Mode().Perm()&0o200 == 0:
		return errors.New("it is read-only")
	case info.Size() == 0:
		return nil
	case db == nil:
		return errUnproven
	}
	file, err := os.Open(o.path)
	if err != nil {
		return err
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return err
	}
	ours, err := db.Wrote(hex.EncodeToString(sum.Sum(nil)))
	if err == nil && !ours {
		err = errUnproven
	}
	return err
}

// write replaces the checked file in one step with what fill writes, or leaves it as it was.
func (o *output) write(db *store.Store, fill func(io.Writer) error) error {
	_ = os.Remove(o.draft)
	draft, err := os.OpenFile(o.draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, o.input.perm())
	if err != nil {
		return o.explain(err)
	}
	if old, err := os.Stat(o.path); err == nil {
		_ = draft.Chmod(old.Mode().Perm() & o.input.perm()) // some file systems have no modes
	}
	sum := sha256.New()
	err = errors.Join(fill(io.MultiWriter(draft, sum)), draft.Sync(), draft.Close())
	if err == nil {
		// The file is examined again, because a run can take hours.
		err = errors.Join(db.NoteOutput(o.path, hex.EncodeToString(sum.Sum(nil))), o.replaceable(db))
	}
	if err == nil {
		err = os.Rename(o.draft, o.path)
	}
	if err != nil {
		_ = os.Remove(o.draft)
		return o.explain(err)
	}
	return nil
}
