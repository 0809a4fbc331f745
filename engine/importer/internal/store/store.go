// Package store keeps an import's verdicts in SQLite, so that a stopped import
// can go on and its results can be queried. docs/database.md describes the tables.
package store

import (
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const (
	// schemaVersion is kept in PRAGMA user_version.
	schemaVersion = 1

	applicationID = 0x636e7079 // "cnpy"
	pageSize      = 16384
	lockSuffix    = "-lock"
	busyTimeout   = "_pragma=busy_timeout(5000)" // for other programs' locks
)

//go:embed schema.sql
var schema string

// Errors from Open and from writes wrap one of these where it is the cause.
var (
	ErrInUse      = errors.New("another import or program is using it")
	errForeign    = errors.New("it is not a canopy database")
	errNewer      = errors.New("a newer canopy wrote it")
	ErrDamaged    = errors.New("it is damaged")
	errFull       = errors.New("the disk is full")
	errUnwritable = errors.New("it or its folder cannot be written")
)

// A Store is an open database. No other Store can open the same file, but any
// other program can read it meanwhile.
type Store struct {
	path string
	db   *sql.DB
	lock *Lock

	// reader looks answers up, so that no worker waits for a commit.
	reader *sql.DB
}

// Open opens or creates the database at path, with no permission that perm lacks.
// If it refuses, it has changed no file.
func Open(path string, perm fs.FileMode) (*Store, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // so that every name of the file shares one lock
	}
	s := &Store{path: path}
	if err := s.open(perm); err != nil {
		return nil, errors.Join(s.explain(err), s.Close())
	}
	return s, nil
}

func (s *Store) open(perm fs.FileMode) (err error) {
	if err := sniff(s.path); err != nil {
		return err
	}
	s.lock, err = TakeLock(s.path + lockSuffix)
	if err != nil {
		return err
	}
	blank, err := examine(s.path)
	if err != nil {
		return err
	}
	if err := restrict(s.path, perm); err != nil {
		return err
	}
	// Each insert of many rows keeps a journal of its own, which need not reach the disk.
	s.db, err = connect(s.path, busyTimeout+"&_pragma=synchronous(NORMAL)&_pragma=temp_store(MEMORY)&_txlock=immediate")
	if err != nil {
		return err
	}
	setup := "PRAGMA journal_mode = WAL"
	if blank {
		setup = fmt.Sprintf("PRAGMA page_size = %d; %s; BEGIN; %s PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
			pageSize, setup, schema, applicationID, schemaVersion)
	}
	_, err = s.db.Exec(setup)
	if err == nil {
		s.reader, err = connect(s.path, busyTimeout)
	}
	return err
}

// NoteOutput records what is about to be put at a path. Earlier records stay,
// because a kill may come before the file is replaced.
func (s *Store) NoteOutput(path, sum string) error {
	_, err := s.db.Exec("INSERT OR IGNORE INTO outputs VALUES (?, ?)", path, sum)
	return s.explain(err)
}

// Wrote reports whether an import has written this content. The path does not
// count, since a folder can be renamed.
func (s *Store) Wrote(sum string) (wrote bool, err error) {
	err = s.db.QueryRow("SELECT count(*) > 0 FROM outputs WHERE sha256 = ?", sum).Scan(&wrote)
	return wrote, s.explain(err)
}

func connect(path, options string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// As a URI, so that a ? or # in the name is part of the name.
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	db, err := sql.Open("sqlite", uri.String())
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// Close leaves the database as one file, and lets another import have it. s may be nil.
func (s *Store) Close() (err error) {
	if s == nil {
		return nil
	}
	for _, db := range []*sql.DB{s.reader, s.db} {
		if db != nil {
			err = errors.Join(err, db.Close())
		}
	}
	return s.explain(errors.Join(err, s.lock.Release()))
}

// explain names the database in an error.
func (s *Store) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the database %s: %w", s.path, inPlainWords(err))
}

// inPlainWords replaces SQLite's common errors.
func inPlainWords(err error) error {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		switch e.Code() & 0xff {
		case codes.SQLITE_BUSY:
			return ErrInUse
		case codes.SQLITE_NOTADB, codes.SQLITE_CORRUPT:
			return ErrDamaged
		case codes.SQLITE_FULL:
			return errFull
		case codes.SQLITE_CANTOPEN, codes.SQLITE_READONLY, codes.SQLITE_PERM:
			return errUnwritable
		case codes.SQLITE_IOERR:
			return fmt.Errorf("%w; the disk may be full", err)
		}
	}
	return err
}
