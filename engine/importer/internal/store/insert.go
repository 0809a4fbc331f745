package store

import (
	"database/sql"
	"strings"
)

// rowsPerInsert spreads the cost of a statement so thin that more gains nothing.
const rowsPerInsert = 32

// An inserter writes to one table, many rows a statement.
type inserter struct {
	one, many *sql.Stmt
	width     int
	values    []any // of the last insert, to be used again
}

func (in *inserter) prepare(db *sql.DB, table string, width int) (err error) {
	tuple := "(?" + strings.Repeat(",?", width-1) + ")"
	query := "INSERT OR REPLACE INTO " + table + " VALUES " + tuple
	in.width = width
	in.one, err = db.Prepare(query)
	if err == nil {
		in.many, err = db.Prepare(query + strings.Repeat(","+tuple, rowsPerInsert-1))
	}
	return err
}

func (in *inserter) insert(tx *sql.Tx, values []any) (err error) {
	in.values = values
	one, many := tx.Stmt(in.one), tx.Stmt(in.many)
	for err == nil && len(values) > 0 {
		statement, n := many, rowsPerInsert*in.width
		if len(values) < n {
			statement, n = one, in.width
		}
		_, err = statement.Exec(values[:n]...)
		values = values[n:]
	}
	return err
}
