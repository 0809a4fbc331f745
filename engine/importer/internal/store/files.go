package store

import (
	"bytes"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// sideFiles gives the ways in which each file beside a database can start, if it is not empty.
var sideFiles = map[string][]string{
	"-wal":     {"\x37\x7f\x06"},
	"-shm":     {"\x18\xe2\x2d\x00", "\x00\x00\x00"},
	"-journal": {"\xd9\xd5\x05\xf9", "\x00\x00\x00\x00"},
	lockSuffix: nil,
}

// Owns reports whether a store at path may write the file of that name.
func Owns(path, name string) bool {
	suffix, beside := strings.CutPrefix(name, path)
	_, side := sideFiles[suffix]
	return beside && (suffix == "" || side)
}

// head returns the first bytes and the size of a file that can be written, or nothing if there is no file.
func head(path string) (start []byte, size int64, err error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, nil
	} else if err == nil && !info.Mode().IsRegular() {
		return nil, 0, errForeign
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, 0, errUnwritable
	}
	defer file.Close()
	start, err = io.ReadAll(io.LimitReader(file, 100))
	return start, info.Size(), err
}

// sniff refuses what is plainly not ours before SQLite sees it. Merely opening a
// database makes SQLite rewrite or delete the files beside it.
func sniff(path string) error {
	start, size, err := head(path)
	if err != nil {
		return err
	}
	if size > 0 {
		if len(start) < 100 || !bytes.HasPrefix(start, []byte("SQLite format 3\x00")) {
			return errForeign
		}
		// After a kill in its first run, a database is one blank page and a log.
		blank := size == pageSize && binary.BigEndian.Uint16(start[16:]) == pageSize
		if id := binary.BigEndian.Uint32(start[68:]); id != applicationID && (id != 0 || !blank) {
			return errForeign
		}
	}
	for suffix, starts := range sideFiles {
		start, size, err := head(path + suffix)
		if err != nil || size > 0 && !slices.ContainsFunc(starts, func(s string) bool { return bytes.HasPrefix(start, []byte(s)) }) {
			return fmt.Errorf("it needs the name %s, which another file has", path+suffix)
		}
	}
	return nil
}

// examine reads the whole database without changing it, and reports whether it
// has no tables yet.
func examine(path string) (blank bool, err error) {
	if _, size, _ := head(path); size == 0 {
		return true, nil
	}
	options := "mode=ro"
	if _, logged, _ := head(path + "-wal"); logged == 0 {
		options += "&immutable=1" // or SQLite would make a log, and leave it behind
	}
	db, err := connect(path, options)
	if err != nil {
		return false, err
	}
	defer db.Close()
	var application, version, objects int
	var health string
	err = db.QueryRow(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema), quick_check
		FROM pragma_application_id, pragma_user_version, pragma_quick_check`).Scan(&application, &version, &objects, &health)
	switch {
	case err != nil:
		return false, err
	case application == 0 && version == 0 && objects == 0:
		return true, nil
	case application != applicationID:
		return false, errForeign
	case version > schemaVersion:
		return false, fmt.Errorf("%w (schema %d, and this one knows %d)", errNewer, version, schemaVersion)
	case health != "ok":
		return false, ErrDamaged
	}
	return false, nil
}

// restrict creates the database if need be, and takes from its files the
// permissions that perm lacks. SQLite gives new side files the database's.
func restrict(path string, perm fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, perm)
	if err != nil {
		return errUnwritable
	}
	for _, name := range []string{path, path + "-wal", path + "-shm"} {
		if info, err := os.Stat(name); err == nil && info.Mode().Perm()&^perm != 0 {
			_ = os.Chmod(name, info.Mode().Perm()&perm) // some file systems have no modes
		}
	}
	return file.Close()
}

// A Lock keeps other imports away from a file. It is a transaction on an empty
// database of its own, so it is portable and ends with the process.
type Lock struct {
	path string
	db   *sql.DB
}

// TakeLock locks the file at path, which it creates. It fails with [ErrInUse] if another holds it.
func TakeLock(path string) (*Lock, error) {
	db, err := connect(path, "")
	if err != nil {
		return nil, err
	}
	if _, err := db.Exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE"); err != nil {
		return nil, errors.Join(inPlainWords(err), db.Close())
	}
	return &Lock{path, db}, nil
}

// Release frees the lock and removes its file, unless l is nil or already free.
func (l *Lock) Release() error {
	if l == nil || l.db == nil {
		return nil
	}
	// Windows removes only a closed file. Elsewhere it has to go while it is
	// still held, or it could be the next import's lock that goes.
	held := os.Remove(l.path) != nil
	err := l.db.Close()
	l.db = nil
	if held {
		_ = os.Remove(l.path) // one left behind does no harm
	}
	return err
}
