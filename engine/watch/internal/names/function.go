package names

import (
	"regexp"
	"strings"
)

// A Function is a name from a stack, in the parts that a reader knows.
type Function struct {
	Path    string // of its package
	Name    string // "serve" or "conn.serve"; for a closure, that of the function around it
	Closure bool
}

var (
	generated = regexp.MustCompile(`(\.(func|gowrap|deferwrap)\d+|\.\d+|-range\d+|-fm).*`)
	brackets  = strings.NewReplacer("[...]", "", "(*", "", ")", "")
	major     = regexp.MustCompile(`(/|%2e)v\d+$`)
)

// Split takes apart a name such as "net/http.(*conn).serve.func1".
func Split(symbol string) Function {
	symbol = brackets.Replace(symbol)
	slash := strings.LastIndexByte(symbol, '/') + 1
	pkg, name, _ := strings.Cut(symbol[slash:], ".")
	suffix := generated.FindString(name)
	return Function{symbol[:slash] + pkg, strings.TrimSuffix(name, suffix), strings.Contains(suffix, ".func")}
}

// Qualified returns the name as another package would write it, such as "http.conn.serve".
func (f Function) Qualified() string {
	path := major.ReplaceAllString(f.Path, "")
	return path[strings.LastIndexByte(path, '/')+1:] + "." + f.Name
}

// Runtime reports whether the function is a part of how Go waits, and so never the place to show.
func (f Function) Runtime() bool {
	return f.Path == "runtime" || f.Path == "sync" || f.Path == "time" || f.Path == "syscall" || strings.HasPrefix(f.Path, "internal/")
}
