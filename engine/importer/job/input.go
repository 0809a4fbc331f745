package job

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"canopy/engine/importer/internal/table"
	"canopy/engine/importer/internal/towns"
)

// An input is a private copy of what the user gave. A job reads it three times,
// to count, to check and to write. The copy lets a pipe be read again, and keeps
// an edit during the run from putting verdicts on the wrong rows.
type input struct {
	path     string      // "" for a stream
	key      string      // what the database knows it by
	original fs.FileInfo // nil if it is no file

	copy   *os.File
	size   int64
	digest []byte

	options table.Options
	table.Survey
}

func (in *input) open(c *Config) error {
	in.key, in.options = "-", table.Options{
		Columns: c.Columns, Encoding: c.Encoding, NoHeader: c.NoHeader,
		NeedsTown: len(c.Directories) == 0, IsTown: towns.IsTown, HasTown: towns.HasTown,
	}
	from, name := c.Stdin, "standard input"
	if c.Input != "-" {
		file, err := os.Open(c.Input)
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", c.Input, withoutPath(err))
		}
		defer file.Close()
		from, name = file, c.Input
	}
	if file, ok := from.(*os.File); ok {
		in.original, _ = file.Stat() // if this fails, so will the read
	}
	if in.original != nil && in.original.IsDir() {
		return fmt.Errorf("%s is a folder: name a CSV file", name)
	}
	if in.original != nil && in.original.Mode().IsRegular() && !stream.MatchString(c.Input) {
		in.path, in.key = c.Input, resolve(c.Input)
	}
	if err := in.read(from); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// stream matches the names of inputs that have no folder to write in.
var stream = regexp.MustCompile(`^(-$|/dev/stdin$|/dev/fd/|/proc/self/fd/)`)

func (in *input) read(from io.Reader) (err error) {
	digest := sha256.New()
	in.copy, err = os.CreateTemp("", "canopy-*")
	if err == nil {
		_ = os.Remove(in.copy.Name()) // so that not even kill -9 leaves it; Windows refuses
		in.Survey, err = table.Count(io.TeeReader(from, io.MultiWriter(in.copy, digest)), in.options)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Op != "read" {
		return fmt.Errorf("cannot keep a working copy in %s: %w; TMPDIR names another folder", os.TempDir(), failed.Err)
	}
	if err == nil {
		in.digest = digest.Sum(nil)
		in.size, err = in.copy.Seek(0, io.SeekCurrent)
	}
	return err
}

func (in *input) reader() (*table.Reader, error) {
	return table.NewReader(io.NewSectionReader(in.copy, 0, in.size), in.options)
}

// perm is the most that a file made from the input may allow. Its group may be
// another than the input's, so only what all can read is shared at all.
func (in *input) perm() fs.FileMode {
	if in.original != nil && in.original.Mode().IsRegular() && in.original.Mode().Perm()&0o044 == 0o044 {
		return 0o666
	}
	return 0o600
}

// fingerprint covers all that decides which row gets which verdict.
func (in *input) fingerprint(directory string) string {
	all := fmt.Appendf(nil, "%x %d %d %v %t %q %q", in.digest, in.Layout.HeaderLine, in.Rows,
		in.Layout.Columns, len(in.options.Columns) > 0, in.Layout.Encoding, directory)
	return fmt.Sprintf("%x", sha256.Sum256(all))
}

// defaultPaths fills in the names of the checked file and the database. The
// first keeps the input's extension, so that it opens as the input does.
func (in *input) defaultPaths(out, db string) (string, string) {
	path := cmp.Or(in.path, "stdin")
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension)
	return cmp.Or(out, stem+".checked"+cmp.Or(extension, ".csv")), cmp.Or(db, stem+".canopy.db")
}

// rowsPerBatch is enough rows to make a commit cheap, and fewer if they are long.
func (in *input) rowsPerBatch() int {
	const batchBytes, mostRows = 1 << 20, 4096
	return int(min(max(batchBytes*int64(in.Rows)/(in.size+1), 1), mostRows))
}

func (in *input) close() {
	if in.copy.Close() == nil { // it fails if there is no open copy
		_ = os.Remove(in.copy.Name())
	}
}

// resolve returns the full path with links followed, as far as it exists.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

// withoutPath drops the operation and path from an error of package os.
func withoutPath(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}
