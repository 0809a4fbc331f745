package play

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"canopy/engine"
	"canopy/scenarios"
	"canopy/scenarios/tree"
)

const (
	formatName    = "canopy script"
	formatVersion = "1"
	header        = formatName + " " + formatVersion
	maxScriptSize = 1 << 20
)

var (
	commandNames = []string{"cancel", "fail", "strategy", "action"}
	markNames    = []string{"caption", "pause", "select", "speed", "end", "view", "pane", "code", "compare", "card"} // by MarkKind
)

// ReadScript reads the format that docs/scripts.md describes. An error names
// the line at fault.
func ReadScript(r io.Reader, lessons []*scenarios.Lesson) ([]Scene, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, utf.BOMOverride(transform.Nop)), maxScriptSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxScriptSize {
		return nil, errors.New("a script may be 1 MiB at most")
	}
	p := parser{lessons: lessons}
	if err := p.readAll(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))); err != nil {
		return nil, fmt.Errorf("line %d: %w", p.line, err)
	}
	if len(p.scenes) == 0 {
		return nil, fmt.Errorf("the script names no lesson; it starts with %q and a line such as \"lesson %s\"", header, lessons[0].ID)
	}
	return p.scenes, nil
}

type parser struct {
	lessons []*scenarios.Lesson
	line    int // the one being read, or the one at fault
	begun   bool
	scenes  []Scene

	// Of the scene being read.
	scene       *Scene
	tree        *tree.Reader // set until the line after its last node
	assignments []string     // they are checked together, as a limit may span several
	lastSet     int          // the line of the last one
	latest      engine.Moment
}

func (p *parser) readAll(text string) error {
	for line := range strings.Lines(text) {
		p.line++
		if err := p.readIndented(line); err != nil {
			return err
		}
	}
	return p.finishScene()
}

func (p *parser) read(line string) (err error) {
	word, rest := cutWord(line)
	when, notMoment := engine.ParseMoment(word)
	switch keyword := strings.ToLower(word); {
	case line == "" || line[0] == '#' && notMoment != nil:
	case !utf8.ValidString(line):
		return errors.New("this is not UTF-8 text")
	case !p.begun:
		p.begun = true
		return checkHeader(line)
	case keyword == "lesson":
		return p.openScene(rest)
	case p.scene == nil:
		return errors.New(`a line "lesson NAME" or "tree NAME" must come first`)
	case keyword == "seed":
		p.scene.Settings.Seed, err = strconv.ParseUint(rest, 10, 64)
		if err != nil {
			return fmt.Errorf("the seed must be a whole number, not %q", rest)
		}
	case keyword == "set":
		unchecked := *p.scene.Lesson
		unchecked.Check = nil
		p.assignments, p.lastSet = append(p.assignments, rest), p.line
		_, err = unchecked.Configure(DefaultSeed, rest)
	case notMoment != nil:
		return errors.New(lineChoices(word))
	default:
		return p.readTimed(when, rest)
	}
	return err
}

func checkHeader(line string) error {
	words := strings.Fields(strings.ToLower(line))
	if len(words) != 3 || words[0]+" "+words[1] != formatName {
		return fmt.Errorf("a script starts with %q", header)
	}
	if words[2] != formatVersion {
		return fmt.Errorf("the script is of version %s, and this canopy reads version %s", words[2], formatVersion)
	}
	return nil
}

func (p *parser) openScene(id string) error {
	if err := p.finishScene(); err != nil {
		return err
	}
	lesson, err := scenarios.Find(p.lessons, id)
	p.beginScene(lesson)
	return err
}

func (p *parser) beginScene(lesson *scenarios.Lesson) {
	p.scene = &Scene{Lesson: lesson, Settings: scenarios.Settings{Seed: DefaultSeed}, lines: map[engine.Cue]int{}}
	p.assignments, p.latest = nil, engine.Moment{}
}

func lineChoices(word string) string {
	return fmt.Sprintf("a line starts with lesson, tree, seed, set, a time such as 1.5s or a step such as #120, not %q", word)
}

func (p *parser) finishScene() (err error) {
	if err := p.finishTree(); err != nil {
		return err
	}
	if p.scene == nil {
		return nil
	}
	p.scene.Settings, err = p.scene.Lesson.Configure(p.scene.Settings.Seed, p.assignments...)
	if err != nil {
		p.line = p.lastSet
	}
	p.scenes = append(p.scenes, *p.scene)
	return err
}

// readTimed reads what follows a moment: a command or a mark.
func (p *parser) readTimed(when engine.Moment, line string) error {
	scene := p.scene
	switch {
	case scene.hasEnd():
		return errors.New("this lesson has already had its end")
	case when.ByStep && when.Step < p.latest.Step, !when.ByStep && when.At < p.latest.At:
		return fmt.Errorf("%s is earlier than a line above it", when)
	}
	p.latest.Step, p.latest.At = max(p.latest.Step, when.Step), max(p.latest.At, when.At)

	word, text := cutWord(line)
	if slices.Contains(commandNames, strings.ToLower(word)) {
		command, err := engine.ParseCommand(line)
		cue := engine.Cue{When: when, Command: command}
		scene.Cues, scene.lines[cue] = append(scene.Cues, cue), p.line
		return err
	}
	kind := slices.Index(markNames, strings.ToLower(word))
	if kind < 0 {
		return fmt.Errorf("unknown word %q: use %s", word, strings.Join(slices.Concat(commandNames, markNames), ", "))
	}
	text, err := readMarkText(MarkKind(kind), text)
	scene.Marks = append(scene.Marks, Mark{when, MarkKind(kind), text, len(scene.Cues)})
	return err
}

func readMarkText(kind MarkKind, text string) (string, error) {
	switch hasPath := kind == MarkSelect || kind == MarkCompare; {
	case kind == MarkSpeed:
		_, err := ParseSpeed(text)
		return text, err
	case kind == MarkView:
		return readView(text)
	case kind == MarkPane:
		return readPane(text)
	case kind == MarkCode && text != "":
		_, err := ParseExcerpt(text)
		return text, err
	case hasPath && text == "":
		return "", fmt.Errorf("%s needs a path", markNames[kind])
	case hasPath: // its path is written as a command's is
		command, err := engine.ParseCommand("cancel " + text)
		return command.Path, err
	case kind != MarkCaption && kind != MarkCard && text != "":
		return "", fmt.Errorf("nothing may follow %s", markNames[kind])
	}
	return text, nil
}

func cutWord(line string) (word, rest string) {
	if i := strings.IndexFunc(line, unicode.IsSpace); i >= 0 {
		return line[:i], strings.TrimSpace(line[i:])
	}
	return line, ""
}

// WriteScript writes one scene. It spells out every setting, so that the script
// does not depend on the defaults.
func WriteScript(w io.Writer, scene Scene) error {
	out := bufio.NewWriter(w)
	opening := "lesson " + scene.Lesson.ID + "\n"
	if root := scene.Lesson.Tree; root != nil {
		opening = root.String()
	}
	fmt.Fprintf(out, "%s\n\n%sseed %d\n", header, opening, scene.Settings.Seed)
	for _, setting := range scene.Lesson.AllSettings() {
		fmt.Fprintf(out, "set %s=%s\n", setting.Name, scene.Settings.Text(setting.Name))
	}
	marks := scene.Marks
	for i := range len(scene.Cues) + 1 {
		for ; len(marks) > 0 && marks[0].After == i; marks = marks[1:] {
			fmt.Fprintln(out, strings.TrimSpace(marks[0].When.String()+" "+markNames[marks[0].Kind]+" "+marks[0].Text))
		}
		if i < len(scene.Cues) {
			fmt.Fprintln(out, scene.Cues[i])
		}
	}
	return out.Flush()
}
