package workbook

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"canopy/scenarios/practice"
)

// An attempt is a program that a learner might write.
type attempt struct {
	practice.Exercise
	name   string // starts with right, wrong or racy
	source string
}

// attemptsAt returns those of the archive, the model solution, and one whose work has been deleted.
func attemptsAt(t *testing.T, e practice.Exercise, original []byte, archive *txtar.Archive) []attempt {
	attempts := []attempt{{e, "right-model", string(e.Solution())}, {e, "wrong-returns-at-once", rewrite(t, original, emptied(t, original))}}
	kinds := map[string]bool{}
	for _, part := range archive.Files {
		if name, ok := strings.CutPrefix(part.Name, e.ID+"/"); ok {
			attempts, kinds[name[:5]] = append(attempts, attempt{e, name, rewrite(t, original, string(part.Data))}), true
		}
	}
	if !kinds["right"] || !kinds["wrong"] {
		t.Errorf("%s needs another right solution, and a wrong one", e.ID)
	}
	return attempts
}

func parse(t *testing.T, source []byte) (file *ast.File, textOf func(ast.Node) string) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	must(t, err)
	return file, func(n ast.Node) string { return string(source[n.Pos()-1 : n.End()-1]) }
}

// emptied returns the program's functions with bodies that only return zero values.
func emptied(t *testing.T, source []byte) (functions string) {
	file, textOf := parse(t, source)
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Name.IsExported() {
			var zeros []string
			for _, result := range f.Type.Results.List {
				zeros = append(zeros, "*new("+textOf(result.Type)+")")
			}
			functions += textOf(f.Type) + " { return " + strings.Join(zeros, ", ") + " }\n"
		}
	}
	return functions
}

// rewrite puts functions in the place of those with the same names, and imports what is then needed.
func rewrite(t *testing.T, source []byte, functions string) string {
	file, textOf := parse(t, source)
	body := functions
	for _, decl := range file.Decls {
		f, isFunc := decl.(*ast.FuncDecl)
		if !strings.HasPrefix(textOf(decl), "import") && (!isFunc || !strings.Contains(functions, "func "+f.Name.Name+"(")) {
			body += textOf(decl) + "\n"
		}
	}
	head := "package " + file.Name.Name + "\n"
	for pkg := range strings.FieldsSeq("cmp context errors fmt iter sync sync/atomic time golang.org/x/sync/errgroup") {
		if regexp.MustCompile(`\b` + path.Base(pkg) + `\.[A-Z]`).MatchString(body) {
			head += fmt.Sprintf("import %q\n", pkg)
		}
	}
	return head + body
}

// buildAttempts links all attempts into one test binary, in which Test7 runs the tests of the eighth.
func buildAttempts(t *testing.T, c *copyOfModule, attempts []attempt) string {
	must(t, c.fill())
	imports, tests := "package attempts\nimport \"testing\"\n", ""
	for i, a := range attempts {
		folder, test := filepath.Join(c.dir, fmt.Sprint("attempts/a", i)), c.original[a.ID+"/"+testFile(a.Exercise)]
		must(t, add(filepath.Join(folder, a.File), []byte(a.source)))
		// A test file cannot be imported, so it gets another name, and keeps its own in stacks.
		must(t, add(filepath.Join(folder, "tests.go"), append([]byte("//line "+filepath.Join(folder, "x_test.go")+":1\n"), test...)))
		imports += fmt.Sprintf("import a%d \"practice/attempts/a%[1]d\"\n", i)
		tests += fmt.Sprintf("func Test%d(t *testing.T) {\n", i)
		for _, name := range testName.FindAllSubmatch(test, -1) {
			tests += fmt.Sprintf("if !t.Run(%q, a%d.%[1]s) { return }\n", name[1], i)
		}
		tests += "}\n"
	}
	must(t, add(filepath.Join(c.dir, "attempts/all_test.go"), []byte(imports+tests)))
	binary := filepath.Join(c.dir, "attempts.exe")
	c.mustRun(t, "test", "-c", "-vet=off", fmt.Sprint("-race=", c.race), "-o", binary, "./attempts")
	return binary
}

func TestRightAttemptsPassAndWrongOnesFail(t *testing.T) {
	heavy(t)
	t.Parallel()
	b := open(t, t.TempDir())
	archive, err := txtar.ParseFile("testdata/attempts.txtar")
	must(t, err)
	var attempts []attempt
	for _, e := range practice.Exercises() {
		attempts = append(attempts, attemptsAt(t, e, b.files[e.ID+"/"+e.File], archive)...)
	}
	expect(t, "attempts", len(attempts), len(archive.Files)+2*len(practice.Exercises()))
	binary := buildAttempts(t, b.tests, attempts)
	for i, a := range attempts {
		cmd := exec.Command(binary, fmt.Sprintf("-test.run=^Test%d$", i), "-test.count=5", "-test.v")
		cmd.Env = append(cmd.Environ(), b.tests.env...)
		out, err := cmd.CombinedOutput()
		var r reader
		r.readAll(bytes.NewReader(out))
		var ok bool
		switch a.name[:5] {
		case "right":
			ok = err == nil
		case "wrong":
			ok = err != nil && !bytes.Contains(out, []byte("\n--- PASS")) && (r.Outcome == Failed || r.Outcome == Panicked)
		default:
			ok = !b.tests.race || bytes.Contains(out, []byte("DATA RACE"))
		}
		if !ok {
			t.Errorf("%s/%s: %v\n%s", a.ID, a.name, err, out)
		}
		t.Logf("%s/%s: %s", a.ID, a.name, r.Detail)
	}
}
