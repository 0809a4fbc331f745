package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"canopy/engine/importer"
)

// An Input says what is imported, and how.
type Input struct {
	File      string // the database keeps one import for each
	Columns   string
	Directory string // its ID
	Rows      int

	// Fingerprint differs whenever a row of File could get another verdict.
	Fingerprint string

	// KeepAnswers also files each verdict under its address, for [Import.Answer].
	// That index is written in random order: it suits a directory slower than the disk.
	KeepAnswers bool
}

// provisional is the import_id of rows that do not yet replace an earlier import's.
const provisional = 0

// An Import is the rows of one input. Answer may be called beside any method.
type Import struct {
	store *Store
	id    int64
	input Input
}

// Begin returns the import of input. It has the rows of the earlier import of
// that file if the fingerprint is the same. Otherwise it replaces them, but only
// with the first answer that it saves, or on [Import.Finish].
func (s *Store) Begin(input Input) (*Import, error) {
	im := &Import{store: s, input: input}
	return im, s.transact(im.resume)
}

func (im *Import) resume(tx *sql.Tx) error {
	if _, err := tx.Exec("DELETE FROM results WHERE import_id = ?", provisional); err != nil {
		return err
	}
	err := tx.QueryRow("SELECT iif(fingerprint = ?, id, ?) FROM imports WHERE file = ?", im.input.Fingerprint, provisional, im.input.File).Scan(&im.id)
	if errors.Is(err, sql.ErrNoRows) {
		im.id, err = im.register(tx)
	}
	return err
}

// register makes the provisional rows the file's import, in place of any earlier one.
func (im *Import) register(tx *sql.Tx) (id int64, err error) {
	in := im.input
	err = tx.QueryRow(`INSERT OR REPLACE INTO imports
		VALUES ((SELECT id FROM imports WHERE file = ?1), ?1, ?2, ?3, ?4, datetime(), ?5) RETURNING id`,
		in.File, in.Columns, in.Directory, in.Rows, in.Fingerprint).Scan(&id)
	if err == nil {
		_, err = tx.Exec("DELETE FROM results WHERE import_id = ?", id)
	}
	if err == nil {
		_, err = tx.Exec("UPDATE results SET import_id = ? WHERE import_id = ?", id, provisional)
	}
	return id, err
}

// Finish settles the rows that are still provisional: they replace the earlier import's, or are dropped.
func (im *Import) Finish(replace bool) error {
	if !replace {
		return im.store.transact(im.resume)
	}
	return im.save(nil, true)
}

func (s *Store) transact(do func(*sql.Tx) error) error {
	tx, err := s.db.Begin()
	if err != nil {
		return s.explain(err)
	}
	defer func() { _ = tx.Rollback() }() // it does nothing after a commit
	if err := do(tx); err != nil {
		return s.explain(err)
	}
	return s.explain(tx.Commit())
}

// rowsPerInsert spreads the cost of a statement so thin that more gains nothing.
const rowsPerInsert = 32

// insert writes values to a table of width columns, many rows a statement.
func insert(tx *sql.Tx, table string, width int, values []any) (err error) {
	var statement *sql.Stmt // tx closes it
	tuple := "(?" + strings.Repeat(",?", width-1) + ")"
	for chunk := range slices.Chunk(values, rowsPerInsert*width) {
		if statement == nil || len(chunk) < rowsPerInsert*width {
			statement, err = tx.Prepare("INSERT OR REPLACE INTO " + table + " VALUES " + tuple + strings.Repeat(","+tuple, len(chunk)/width-1))
		}
		if err == nil {
			_, err = statement.Exec(chunk...)
		}
		if err != nil {
			break
		}
	}
	return err
}

// Save stores all of rows or none, and is not interrupted by ctx. Once it has
// returned, the rows survive the death of the process.
func (im *Import) Save(_ context.Context, rows []importer.Row) error {
	return im.save(rows, slices.ContainsFunc(rows, func(row importer.Row) bool { return row.Verdict.Status.IsAnswer() }))
}

func (im *Import) save(rows []importer.Row, replace bool) error {
	owner := im.id
	err := im.store.transact(func(tx *sql.Tx) (err error) {
		if owner == provisional && replace {
			owner, err = im.register(tx)
			if err != nil {
				return err
			}
		}
		results, answers := make([]any, 0, 9*len(rows)), []any(nil)
		for i := range rows {
			row := &rows[i]
			results = appendVerdict(append(results, owner, int64(row.Number), int64(row.Line), row.Address.Text), &row.Verdict)
			if im.input.KeepAnswers && row.Verdict.Status.IsAnswer() {
				answers = appendVerdict(append(answers, im.input.Directory, row.Address.Text), &row.Verdict)
			}
		}
		if err := insert(tx, "results", 9, results); err != nil {
			return err
		}
		return insert(tx, "answers", 7, answers)
	})
	if err == nil {
		im.id = owner
	}
	return err
}

// HasNonASCII reports whether a place or a note holds a character beyond ASCII.
func (im *Import) HasNonASCII() (has bool, err error) {
	err = im.store.db.QueryRow(`SELECT EXISTS (SELECT 1 FROM results
		WHERE import_id = ? AND (length(place) < octet_length(place) OR length(note) < octet_length(note)))`, im.id).Scan(&has)
	return has, im.store.explain(err)
}

// Answer returns what the input's directory said of address in any import that
// kept its answers, or the zero Verdict.
func (im *Import) Answer(address string) (v importer.Verdict, err error) {
	row := im.store.reader.QueryRow("SELECT "+verdictColumns+" FROM answers WHERE directory = ? AND address = ?", im.input.Directory, address)
	err = row.Scan((*string)(&v.Status), &v.Place, &v.Lat, &v.Lon, &v.Note)
	if errors.Is(err, sql.ErrNoRows) {
		return v, nil
	}
	return v, im.store.explain(err)
}

// A Result is a saved row's verdict.
type Result struct {
	Number  int
	Verdict importer.Verdict
}

// Results gives the saved rows to each in order, a page at a time. No page is empty.
func (im *Import) Results(each func([]Result)) error {
	const pageRows = 512
	rows, err := im.store.db.Query("SELECT row, "+verdictColumns+" FROM results WHERE import_id = ? AND row BETWEEN 1 AND ? ORDER BY row", im.id, im.input.Rows)
	if err != nil {
		return im.store.explain(err)
	}
	defer rows.Close()
	var number int64
	var v importer.Verdict
	into := []any{&number, (*string)(&v.Status), &v.Place, &v.Lat, &v.Lon, &v.Note}
	for {
		page := make([]Result, 0, pageRows)
		for err == nil && len(page) < pageRows && rows.Next() {
			err = rows.Scan(into...)
			page = append(page, Result{int(number), v})
		}
		if err != nil || len(page) == 0 {
			return im.store.explain(errors.Join(err, rows.Err()))
		}
		each(page)
	}
}

const verdictColumns = "status, ifnull(place, ''), ifnull(lat, 0.0), ifnull(lon, 0.0), ifnull(note, '')"

func appendVerdict(args []any, v *importer.Verdict) []any {
	var place, lat, lon, note any
	if v.Status == importer.Found {
		place, lat, lon = v.Place, v.Lat, v.Lon
	}
	if v.Note != "" {
		note = v.Note
	}
	return append(args, string(v.Status), place, lat, lon, note)
}
