package workbook

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"canopy/engine"
	"canopy/ui/internal/messages"
)

// An Outcome is the kind of a verdict.
type Outcome uint8

// The outcomes.
const (
	Unexplained Outcome = iota // the test ended early, and did not say why
	Passed
	Failed // Detail is the test's own sentence
	Panicked
	Raced
	NotCompiled // Detail is the compiler's first error
	Missing     // the folder holds no program
)

// A Verdict is the result of one exercise's test.
type Verdict struct {
	Work
	Outcome Outcome
	Detail  string
	Places  []engine.Location // lines of the program that have to do with it; files by base name
	Output  []string          // the compiler's, or that of the test that failed

	test     string           // that failed
	template *engine.Template // of the test's sentence, if it has arguments
}

// Sentence says what has happened.
func (v Verdict) Sentence() string {
	switch v.Outcome {
	case Passed:
		return messages.Say("The test passes.")
	case Failed:
		return messages.FilledIn(v.Detail, v.template)
	case Panicked:
		return messages.Say("The program panicked: %s.", strings.TrimSuffix(v.Detail, "."))
	case Raced:
		return messages.Say("There is a data race: two goroutines use one variable with no lock, and at least one writes it.")
	case NotCompiled:
		return messages.Say("The program does not compile: %s", v.Detail)
	case Missing:
		return messages.Say("The file %s is missing.", v.File)
	}
	return messages.Say("The program ended before all tests had run. Does it call os.Exit or log.Fatal?")
}

// A program may print without end.
const (
	maxOutputLines = 400
	maxLineLength  = 2000
)

// A reader turns the events of one package into its verdict.
type reader struct {
	Verdict
	module string   // its folder
	toPass []string // the tests that have not passed yet
	ended  bool

	wantPlaces int // how many more the stacks that follow a panic or a race are to give
}

func (r *reader) conclude(outcome Outcome, detail string) {
	r.Outcome, r.Detail, r.ended = outcome, detail, true
}

func (r *reader) take(e event, build string) {
	switch {
	case e.Action == "run" && r.Outcome == Unexplained:
		r.test = e.Test
	case e.Action == "output":
		r.read(e.Output)
	case e.Action == "pass" && e.Test != "":
		r.toPass = slices.DeleteFunc(r.toPass, func(name string) bool { return name == e.Test })
	case e.Test != "":
	case e.FailedBuild != "":
		r.readBuild(build)
	case e.Action == "pass" && len(r.toPass) == 0:
		r.conclude(Passed, "")
	case e.Action == "pass", e.Action == "fail", e.Action == "skip":
		r.ended = true
	}
}

var (
	placePattern = regexp.MustCompile(`([^\s/\\]+\.go):(\d+)`)
	panicPattern = regexp.MustCompile(`^(?:panic|fatal error): (.*?)(?: \[recovered.*)?$`)
)

// The words with which the module's package check reports.
const (
	problemMark   = "PROBLEM: "
	goroutineMark = "GOROUTINE AT: "
	templateMark  = "PROBLEM TEMPLATE: " // comes just before its problem
)

func (r *reader) read(line string) {
	open := r.Outcome == Unexplained || r.Outcome == Raced
	line, parts, isTemplate := strings.Cut(line, templateMark)
	if isTemplate && open {
		r.template = readTemplate(parts)
	}
	if isTemplate && line == "" { // otherwise the program has left a line unfinished
		return
	}
	line = r.keep(line)
	_, problem, isProblem := strings.Cut(line, problemMark)
	panicked := panicPattern.FindStringSubmatch(line)
	switch {
	case isProblem && open:
		r.Outcome, r.Detail, r.Places, r.wantPlaces = Failed, problem, nil, 0
	case panicked != nil && open:
		r.Outcome, r.Detail, r.Places, r.wantPlaces = Panicked, panicked[1], nil, 1
	case line == "WARNING: DATA RACE" && r.Outcome == Unexplained:
		r.Outcome, r.wantPlaces = Raced, 1
	case strings.HasPrefix(line, goroutineMark):
		r.addPlace(line)
	case r.wantPlaces > 0 && strings.Contains(line, r.ID+"/") && r.addPlace(line):
		r.wantPlaces--
	}
}

// readTemplate reads a format and its arguments, as %q writes a slice of strings.
// It returns nil for a line that was cut short.
func readTemplate(list string) *engine.Template {
	var parts []string
	for list = strings.TrimSpace(list); len(list) > 1; {
		quoted, err := strconv.QuotedPrefix(list[1:])
		if err != nil {
			return nil
		}
		part, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
		parts, list = append(parts, part), list[1+len(quoted):]
	}
	if list != "]" || len(parts) == 0 {
		return nil
	}
	return &engine.Template{Format: parts[0], Args: parts[1:]}
}

// keep adds a line to the output, and returns it with the temporary folder's name left out.
func (r *reader) keep(line string) string {
	line = strings.TrimRight(line[:min(len(line), maxLineLength)], "\r\n")
	line = strings.ReplaceAll(line, filepath.ToSlash(r.module)+"/", "")
	if len(r.Output) == maxOutputLines { // the start and the end stay
		r.Output = slices.Delete(r.Output, maxOutputLines/2, maxOutputLines*3/4)
		r.Output[maxOutputLines/2] = "..."
	}
	r.Output = append(r.Output, line)
	return line
}

// addPlace reports whether the line names a place in the learner's program.
func (r *reader) addPlace(line string) bool {
	found := placePattern.FindStringSubmatch(line)
	if found == nil || r.Files[found[1]] == nil {
		return false
	}
	number, _ := strconv.Atoi(found[2])
	if at := (engine.Location{File: found[1], Line: number}); !slices.Contains(r.Places, at) {
		r.Places = append(r.Places, at)
	}
	return true
}

func (r *reader) readBuild(said string) {
	r.Output = nil
	var first string
	for line := range strings.Lines(said) {
		if strings.HasPrefix(line, "# practice/") {
			continue
		}
		line = r.keep(strings.Replace(line, r.ID+string(filepath.Separator), "", 1))
		r.addPlace(line)
		first = cmp.Or(first, line)
	}
	r.conclude(NotCompiled, first)
}
