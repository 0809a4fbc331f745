package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	utf8Name      = "utf-8"
	byteOrderMark = "\uFEFF"
)

// aliases are the names from Windows and Python that the indexes lack.
var aliases = map[string]string{
	"": utf8Name, "utf-8-sig": utf8Name, "utf16": "utf-16", "utf-16-le": "utf-16le", "utf-16-be": "utf-16be",
	"cp949": "euc-kr", "ms949": "euc-kr", "uhc": "euc-kr", "euckr": "euc-kr",
	"cp932": "shift_jis", "cp936": "gbk", "cp950": "big5", "cp874": "windows-874",
	"latin-1": "latin1", "latin-9": "iso-8859-15", "macroman": "macintosh", "mac-roman": "macintosh",
}

// signatures are the first bytes of files that get mistaken for CSV.
var signatures = []struct{ magic, advice string }{
	{"PK\x03\x04", "it is a workbook (.xlsx, .ods) or a zip archive; save the sheet as CSV, or unpack it"},
	{"\xD0\xCF\x11\xE0", "it is an Excel workbook (.xls); save the sheet as CSV"},
	{"\x1F\x8B", "it is compressed with gzip; unpack it first"},
	{"\x28\xB5\x2F\xFD", "it is compressed with zstd; unpack it first"},
	{"%PDF-", "it is a PDF; export the table as CSV"},
	{"PAR1\x15", "it is a Parquet file; export the table as CSV"},
	{"SQLite format 3\x00", "it is an SQLite database; export the table as CSV"},
	{"\xFF\xFE\x00\x00", "it is UTF-32; save it as UTF-8"},
	{"\x00\x00\xFE\xFF", "it is UTF-32; save it as UTF-8"},
}

var marks = []struct{ bytes, encoding string }{
	{byteOrderMark, utf8Name}, {"\xFF\xFE", "utf-16le"}, {"\xFE\xFF", "utf-16be"},
}

// lookupEncoding returns nil for UTF-8, which needs no conversion.
func lookupEncoding(name string) (encoding.Encoding, error) {
	key := strings.ToLower(strings.TrimSpace(name))
	if alias, ok := aliases[strings.ReplaceAll(key, "_", "-")]; ok {
		key = alias
	}
	enc, err := htmlindex.Get(key)
	if err != nil {
		enc, _ = ianaindex.IANA.Encoding(key)
	}
	switch enc {
	case nil, encoding.Replacement:
		return nil, fmt.Errorf("wrong encoding: --encoding %q is unknown; try utf-8, utf-16le, cp1252, cp949 or shift_jis", name)
	case unicode.UTF8:
		return nil, nil
	}
	return enc, nil
}

// decode returns r's text as UTF-8 without a byte-order mark, and a layout that
// holds its encoding. Bytes that were invalid are invalid in the result too.
func decode(r io.Reader, name string) (io.Reader, Layout, error) {
	enc, err := lookupEncoding(name)
	if err != nil {
		return nil, Layout{}, err
	}
	text := bufio.NewReader(r)
	head, err := text.Peek(16)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, Layout{}, err
	}
	for _, s := range signatures {
		if bytes.HasPrefix(head, []byte(s.magic)) {
			return nil, Layout{}, fmt.Errorf("the file is not CSV text: %s", s.advice)
		}
	}
	layout := Layout{Encoding: strings.ToLower(strings.TrimSpace(name))}
	for _, mark := range marks {
		if bytes.HasPrefix(head, []byte(mark.bytes)) {
			_, _ = text.Discard(len(mark.bytes)) // they are in the buffer
			layout.BOM, layout.Encoding = true, mark.encoding
			enc, _ = lookupEncoding(mark.encoding)
		}
	}
	if enc == nil {
		layout.Encoding = utf8Name
		return text, layout, nil
	}
	genuine, _ := enc.NewEncoder().Bytes(replacement)
	return transform.NewReader(text, strictDecoder{enc.NewDecoder(), genuine}), layout, nil
}

var replacement = []byte("\uFFFD")

// strictDecoder undoes the leniency of x/text, whose decoders turn invalid
// bytes into U+FFFD without an error.
type strictDecoder struct {
	transform.Transformer
	genuine []byte // U+FFFD in the source's encoding, if it has one
}

func (d strictDecoder) Transform(dst, src []byte, atEOF bool) (int, int, error) {
	written, read, err := d.Transformer.Transform(dst, src, atEOF)
	if i := bytes.Index(dst[:written], replacement); i >= 0 {
		if len(d.genuine) == 0 || bytes.Count(src[:read], d.genuine) < bytes.Count(dst[:written], replacement) {
			dst[i] = 0xFF
		}
	}
	return written, read, err
}

func invalidBytes(encodingName string, line int) error {
	if encodingName == utf8Name {
		return fmt.Errorf("wrong encoding: the file is not UTF-8 (line %d); name its encoding with --encoding, such as cp1252 (Western European) or cp949 (Korean)", line)
	}
	return fmt.Errorf("wrong encoding: line %d has bytes that are not valid %s; name the file's encoding with --encoding", line, encodingName)
}
