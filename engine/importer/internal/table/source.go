package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

const blockBytes = 64 << 10

// source is a window on the input that holds whole lines of valid UTF-8.
// The window is a string, so cells are slices of it and cost no allocation.
type source struct {
	in       io.Reader
	encoding string

	text     string       // the unread part of the window
	line     int          // the line on which text starts
	partial  bytes.Buffer // what has been read beyond text
	atEnd    bool         // nothing follows text
	nonASCII bool         // a character beyond ASCII has been read
}

// fill adds at least one line to the window, or sets atEnd.
func (s *source) fill() error {
	for {
		_, err := io.CopyN(&s.partial, s.in, int64(max(blockBytes, len(s.text), s.partial.Len())))
		buf, whole := s.partial.Bytes(), s.partial.Len()
		switch {
		case errors.Is(err, io.EOF):
			s.atEnd = true
		case err != nil:
			return err
		default: // a final CR may be half of a CRLF
			whole = bytes.LastIndexAny(bytes.TrimSuffix(buf, []byte("\r")), "\r\n") + 1
		}
		if !utf8.Valid(buf[:whole]) {
			valid, _, _ := bytes.Cut(bytes.ToValidUTF8(buf, []byte{0xFF}), []byte{0xFF})
			return invalidBytes(s.encoding, s.line+countLineEnds(s.text+string(valid)))
		}
		s.nonASCII = s.nonASCII || utf8.RuneCount(buf[:whole]) < whole
		s.text += string(s.partial.Next(whole))
		if whole > 0 || s.atEnd {
			return nil
		}
		if s.partial.Len() > MaxRowBytes+1 {
			return rowTooLong(s.line + countLineEnds(s.text))
		}
	}
}

// skip drops the first end bytes of the window and the line end after them.
func (s *source) skip(end int) {
	s.text = s.text[end+len(lineEndAt(s.text, end)):]
	s.line++
}

func rowTooLong(line int) error {
	return fmt.Errorf("a row is longer than the limit of 1 MiB (line %d); check that the file is CSV and that its quotation marks are closed", line)
}

// endOfLine returns the index of the first CR or LF at or after from, or len(text).
// It looks a stretch at a time, so that a file without LF is not searched to its end.
func endOfLine(text string, from int) int {
	const stretch = 512
	for ; from < len(text); from += stretch {
		part := text[from:min(from+stretch, len(text))]
		lf := strings.IndexByte(part, '\n')
		if lf >= 0 {
			part = part[:lf]
		}
		if cr := strings.IndexByte(part, '\r'); cr >= 0 {
			return from + cr
		}
		if lf >= 0 {
			return from + lf
		}
	}
	return len(text)
}

// lineEndAt returns the line end at an index that endOfLine gave.
func lineEndAt(text string, i int) string {
	if strings.HasPrefix(text[i:], "\r\n") {
		return "\r\n"
	}
	return text[i:min(i+1, len(text))]
}

func countLineEnds(text string) int {
	return strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}
