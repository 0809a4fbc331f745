// Package probe holds the code that canopy adds to a watched program, and reads
// what that code reports. The added files are in _inject, which the go command
// skips: they compile only as parts of the standard runtime and context.
package probe

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Releases are the Go releases that the hooks are known to fit.
var Releases = []string{"go1.26", "go1.27"}

// Toolchain is the GOTOOLCHAIN to suggest to the user of any other release.
const Toolchain = "go1.27.3"

// Setting returns what turns a program's probe on, for its environment. The probe then
// reads requests from descriptor 3 and writes reports to descriptor 4. For at most
// linger, it puts off the exit while goroutines run or timers are about to fire.
func Setting(linger time.Duration) string { return fmt.Sprint("CANOPY_PROBE=", linger.Milliseconds()) }

//go:embed _inject/runtime/*.go _inject/context/*.go
var injected embed.FS

// A hook changes one line of the standard library. It adds no line, so the line
// numbers in stack traces stay right.
type hook struct {
	file   string
	within string // how the declaration begins
	find   string // the first such text in the declaration
	change string // what takes its place; § stands for the text itself
}

var hooks = []hook{
	{"runtime/runtime2.go", "type g struct {", "\n}", "\ncanopy canopyG }"},
	{"runtime/proc.go", "func main() {", "\tgcenable()", "§; canopyStart()"},
	{"runtime/proc.go", "func runExitHooks(", "exithook.Run(code)", "§; canopyExit(code, nil)"},
	{"runtime/proc.go", "func gopark(", "gp.waitreason = reason", "§; gp.canopy.parked = canopyParked{}"},
	{"runtime/proc.go", "func preemptPark(", "{", "§ gp.canopy.parked = canopyParked{};"},
	{"runtime/proc.go", "func newproc(", "gp := getg()", "§; at := canopyHere()"},
	{"runtime/proc.go", "func newproc(", "newproc1(fn, gp, pc, false, waitReasonZero)", "§; canopyStarted(newg, gp, at)"},
	{"runtime/proc.go", "func gdestroy(", "gp.labels = nil", "§; gp.canopy = canopyG{}"},
	{"runtime/coro.go", "func newcoro(", "gp := getg()", "§; at, spawner := canopyHere(), gp"},
	{"runtime/coro.go", "func newcoro(", "true, waitReasonCoroutine)", "§; canopyStarted(gp, spawner, at)"},
	{"runtime/coro.go", "func coroswitch_m(", "gp.waitreason = waitReasonCoroutine", "§; gp.canopy.parked = canopyParked{}"},
	{"runtime/panic.go", "func gopanic(", "\tpreprintpanics(&p)", "§; canopyExit(2, &p)"},
	{"runtime/mgc.go", "func findGoroutineLeaks(", "casgstatus(gp, _Gwaiting, _Gleaked)", "if !canopyLeaked(gp) { § }"},
	// A lock's waiters are one list, and Go walks it from each of them while the world is stopped. Its own entry is enough.
	{"runtime/mgc.go", "func findGoroutineLeaks(", "shade(sg.elem.uintptr())", "§; break"},
	{"runtime/mgc.go", "func setSyncObjectsUntraceable(", "sg.elem.setUntraceable()", "§; break"},
	{"runtime/mgc.go", "func gcRestoreSyncObjects(", "sg != nil", "§ && sg.g == gp"},
	{"runtime/malloc.go", "func mallocgcTiny(", "{", "§ if canopyMayBeLock(typ) { return mallocgcSmallNoscan(maxTinySize, typ, true) };"},
	{"runtime/chan.go", "type hchan struct {", "\n}", "\ncanopy canopyChan }"},
	{"runtime/chan.go", "func makechan(", "lockInit(&c.lock, lockRankHchan)", "§; canopyMadeChan(c, sys.GetCallerPC())"},
	{"context/context.go", "type cancelCtx struct {", "\n}", "\ncanopy canopyRecord }"},
	{"context/context.go", "func (c *cancelCtx) Done(", "d := c.done.Load()", "canopyUsed(c.canopy); §"},
	{"context/context.go", "func (c *cancelCtx) Err(", "{", "§ canopyUsed(c.canopy);"},
	{"context/context.go", "func (c *cancelCtx) propagateCancel(", "c.Context = parent", "§; c.canopyNew(child)"},
	{"context/context.go", "func (c *cancelCtx) propagateCancel(", "case <-done:", "§ c.canopyLate(parent)"},
	{"context/context.go", "func (c *cancelCtx) propagateCancel(", "parentCancelCtx(parent); ok {", "§ canopyAdopted(c.canopy, p.canopy)"},
	{"context/context.go", "func (c *cancelCtx) cancel(", "c.err.Store(err)", "c.canopyEnd(err, cause); §"},
}

// newerHooks are for functions that Go 1.26 does not have.
var newerHooks = []hook{
	{"runtime/malloc_generated.go", "func mallocgcTinySC2(", "{", "§ if canopyMayBeLock(typ) { return mallocgc(maxTinySize, typ, needzero) };"},
}

// A File is a changed or added file of the standard library.
type File struct {
	Path string // below GOROOT/src, with slashes
	Text string
}

// Files returns the files that put the probe into the standard library at goroot.
func Files(goroot string) ([]File, error) {
	var files []File
	for _, h := range slices.Concat(hooks, newerHooks) {
		if len(files) == 0 || files[len(files)-1].Path != h.file {
			text, err := os.ReadFile(filepath.Join(goroot, "src", h.file))
			if err != nil {
				return nil, err
			}
			files = append(files, File{Path: h.file, Text: string(text)})
		}
		fits := h.apply(&files[len(files)-1])
		if !fits && !slices.Contains(newerHooks, h) {
			return nil, fmt.Errorf("the probe does not fit this Go: %s has no %q in %q", h.file, h.find, h.within)
		}
	}
	err := fs.WalkDir(injected, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := injected.ReadFile(path)
		files = append(files, File{Path: strings.TrimPrefix(path, "_inject/"), Text: string(text)})
		return err
	})
	return files, err
}

func (h hook) apply(f *File) bool {
	start := strings.Index(f.Text, "\n"+h.within)
	if start < 0 {
		return false
	}
	const end = "\n}"
	body := f.Text[start : start+strings.Index(f.Text[start:], end)+len(end)]
	f.Text = f.Text[:start] + strings.Replace(body, h.find, strings.ReplaceAll(h.change, "§", h.find), 1) + f.Text[start+len(body):]
	return strings.Contains(body, h.find)
}
