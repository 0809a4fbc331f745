// Package watch shows a plain Go program as a tree. [Build] compiles the program
// with a probe in its copy of the standard runtime and context packages, and
// [Binary.Start] runs it and turns the probe's reports into snapshots.
//
// None of the user's files change, nor does their Go installation.
package watch

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// A Config says what to build, and how.
type Config struct {
	Package string // as the go command takes it, or one .go file
	Test    bool   // build the package's tests
	Race    bool
	Tags    string
	AnyGo   bool // try a Go release that is not known to work

	Dir string   // where the go command and the program run; "" is the current folder
	Env []string // added to the environment of both

	// Progress, if set, is called with the name of each package that is compiled.
	Progress func(pkg string)
}

// What [Build] refuses.
var (
	ErrSystem   = errors.New("only Linux and macOS are supported")
	ErrNotMain  = errors.New("the package is not a main package")
	ErrNoTests  = errors.New("the package has no tests")
	ErrNotAlone = errors.New("the pattern does not name exactly one package")
)

// A BuildError holds what the go command said, such as the compiler's errors.
type BuildError struct{ Output string }

func (e *BuildError) Error() string { return strings.TrimSpace(e.Output) }

// A Binary is a program with the probe in it, in a temporary folder.
type Binary struct {
	Name string // as the go command would call it

	config  Config
	temp    string
	pkgDir  string
	ownDirs []string // where the user's own code is
}

// Build compiles a program with the user's own go command. Call [Binary.Remove] afterwards.
func Build(ctx context.Context, c Config) (_ *Binary, err error) {
	tools, err := c.toolchain(ctx)
	if err != nil {
		return nil, err
	}
	b := &Binary{config: c}
	b.temp, err = makeTemp(tools.GOTMPDIR)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			b.Remove()
		}
	}()
	probeFlag, err := tools.inject(filepath.Join(b.temp, "probe"))
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var listing sync.WaitGroup
	var refusal error
	listing.Go(func() {
		refusal = b.locate(ctx)
		if refusal != nil {
			stop()
		}
	})
	built := filepath.Join(b.temp, "built")
	err = b.compile(ctx, probeFlag, built)
	listing.Wait()
	if refusal != nil {
		return nil, refusal
	}
	if err != nil {
		return nil, err
	}
	if _, missing := os.Stat(built); missing != nil && c.Test {
		return nil, ErrNoTests
	}
	return b, errors.Join(os.Mkdir(filepath.Dir(b.path()), 0o700), os.Rename(built, b.path()))
}

// makeTemp makes a folder where go run would, and returns a path that holds in any working folder.
func makeTemp(goTmpDir string) (string, error) {
	parent, err := filepath.Abs(cmp.Or(goTmpDir, os.TempDir()))
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "canopy-watch-")
}

// Packages returns the import paths that a pattern such as ./... offers to [Build]:
// the main packages, or with Test those that have tests. The rest are the others that it names.
func Packages(ctx context.Context, c Config) (offered, rest []string, err error) {
	if _, err := c.toolchain(ctx); err != nil {
		return nil, nil, err
	}
	wanted := `eq .Name "main"`
	if c.Test {
		wanted = "or .TestGoFiles .XTestGoFiles"
	}
	out, err := c.ask(ctx, append(c.flags("list", "-find", "-f={{if "+wanted+"}}+{{end}}{{.ImportPath}}"), "--", c.Package)...)
	for line := range strings.FieldsSeq(out) {
		if pkg, found := strings.CutPrefix(line, "+"); found {
			offered = append(offered, pkg)
		} else {
			rest = append(rest, pkg)
		}
	}
	return offered, rest, err
}

func (b *Binary) path() string { return filepath.Join(b.temp, "bin", b.Name) }

// Remove deletes the binary and its folder.
func (b *Binary) Remove() { _ = os.RemoveAll(b.temp) }

// flags are those that choose a package's files.
func (c Config) flags(command ...string) []string {
	if c.Race {
		command = append(command, "-race")
	}
	if c.Tags != "" {
		command = append(command, "-tags="+c.Tags)
	}
	return command
}

// locate finds the package, and every main module, those of a go.work included.
func (b *Binary) locate(ctx context.Context) error {
	c := b.config
	out, err := c.ask(ctx, append(c.flags("list", "-find", "-f={{.Name}} {{.Dir}}"), "--", c.Package)...)
	if err != nil {
		return err
	}
	name, dir, _ := strings.Cut(out, " ")
	switch {
	case out == "" || strings.Contains(out, "\n"):
		return ErrNotAlone
	case name != "main" && !c.Test:
		return ErrNotMain
	}
	b.Name, b.pkgDir, b.ownDirs = filepath.Base(dir), dir, []string{dir}
	if c.Test {
		b.Name += ".test"
	}
	modules, _ := c.ask(ctx, "list", "-m", "-f={{.Dir}}") // a single file needs no module
	for module := range strings.SplitSeq(modules, "\n") {
		if module != "" {
			b.ownDirs = append(b.ownDirs, module)
		}
	}
	return nil
}

// usesC reports whether the program may have C code of its own, whose threads can
// work on while every goroutine is blocked. The standard library's start no such thread.
func (c Config) usesC() bool {
	args := c.flags("list", "-e", "-deps", `-f={{if or (and .CgoFiles (not .Standard)) .SwigFiles .SwigCXXFiles (eq .ImportPath "plugin")}}C{{end}}`)
	if c.Test {
		args = append(args, "-test")
	}
	out, err := c.ask(context.Background(), append(args, "--", c.Package)...)
	return out != "" || err != nil
}

// compile leaves no compiler running and no file outside the binary's folder, however it is stopped.
func (b *Binary) compile(ctx context.Context, probeFlag, out string) error {
	c := b.config
	args := c.flags("build")
	if c.Test {
		args = c.flags("test", "-c", "-vet=off")
	}
	if !c.Test {
		args = append(args, "-v", "-buildvcs=false") // as go run does
	}
	// Trimmed paths would hide the source.
	cmd := c.goCommand(ctx, append(args, "-trimpath=false", probeFlag, "-o", out, c.Package)...)
	cmd.Env = append(cmd.Env, "GOTMPDIR="+b.temp, "TMPDIR="+b.temp) // the second is for the linker and the C compiler
	tools, err := newGroup(b.temp)
	if err != nil {
		return err
	}
	defer tools.close()
	tools.admit(cmd)
	cmd.Cancel = func() error {
		tools.signal(syscall.SIGKILL)
		return nil
	}
	said, err := cmd.StderrPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	var complaint strings.Builder
	for lines := bufio.NewReader(said); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			break
		}
		if strings.ContainsAny(line, " \t:") {
			complaint.WriteString(line)
		} else if c.Progress != nil {
			c.Progress(strings.TrimSpace(line))
		}
	}
	err = cmd.Wait()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil && complaint.Len() > 0 {
		return &BuildError{complaint.String()}
	}
	return err
}
