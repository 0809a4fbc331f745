package pane

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strings"

	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// maxSourceSize bounds a file that another process has named.
const maxSourceSize = 1 << 20

// sourceFiles finds and colours the files that stacks name.
type sourceFiles struct {
	embedded []fs.FS // searched by base name, so it does not matter where the binary was built
	onDisk   bool
	ofLesson bool // so they may have marks, and answers to hide

	files map[string]codeFile
}

// file returns one with no lines if it cannot be found.
func (s *sourceFiles) file(name string) codeFile {
	file, known := s.files[name]
	if !known {
		if s.files == nil || len(s.files) > 256 {
			s.files = map[string]codeFile{}
		}
		if source := s.read(name); source != nil && s.ofLesson {
			file = codeFile{withoutAnswers(colour(source)), markedIn(source)}
		} else if source != nil {
			file.lines = colour(source)
		}
		s.files[name] = file
	}
	return file
}

// first returns the base name of the first embedded Go file, if there is one.
func (s *sourceFiles) first() string {
	for _, files := range s.embedded {
		if names, _ := fs.Glob(files, "*.go"); len(names) > 0 {
			return names[0]
		}
	}
	return ""
}

func (s *sourceFiles) read(name string) []byte {
	for _, files := range s.embedded {
		if source, err := fs.ReadFile(files, path.Base(name)); err == nil {
			return source
		}
	}
	if !s.onDisk || path.Ext(name) != ".go" {
		return nil
	}
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxSourceSize {
		return nil
	}
	source, _ := os.ReadFile(name)
	return source
}

func starts(line text.Line, prefix string) bool { return strings.HasPrefix(line.String(), prefix) }

// withoutAnswers cuts off what a file has below its code, from the directive that
// embeds it on: in a lesson that is the question, with its answer.
func withoutAnswers(lines []text.Line) []text.Line {
	end := len(lines)
	for i := end - 1; i > 0 && !starts(lines[i], "func "); i-- {
		if starts(lines[i], "//go:embed") {
			end = i
		}
	}
	return lines[:end]
}

// colour uses Go's own scanner, which costs nothing at start-up.
func colour(source []byte) []text.Line {
	code := strings.NewReplacer("\t", "  ", "\r", "").Replace(string(source))
	lines := []text.Line{nil}
	done := 0
	emit := func(upTo int, style theme.Style) {
		upTo = min(max(upTo, done), len(code))
		for i, piece := range strings.Split(code[done:upTo], "\n") {
			if i > 0 {
				lines = append(lines, nil)
			}
			lines[len(lines)-1] = lines[len(lines)-1].Add(style, piece)
		}
		done = upTo
	}
	var scan scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(code))
	scan.Init(file, []byte(code), nil, scanner.ScanComments)
	ours := false // the last name was the engine's package
	for {
		pos, tok, literal := scan.Scan()
		style := theme.Plain
		switch {
		case tok == token.EOF:
			emit(len(code), theme.Plain)
			return lines
		case tok == token.COMMENT:
			style = theme.Comment
		case tok.IsKeyword():
			style = theme.Border | theme.Bold
		case tok == token.IDENT && (ours || literal == "engine"):
			style = theme.Accent
		case tok == token.STRING || tok == token.CHAR:
			style = theme.Good
		}
		ours = tok == token.IDENT && literal == "engine" || ours && tok == token.PERIOD
		if style != theme.Plain {
			emit(file.Offset(pos), theme.Plain)
			emit(file.Offset(pos)+len(literal), style)
		}
	}
}
