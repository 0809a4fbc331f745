package play

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"canopy/engine"
	"canopy/scenarios"
)

const (
	scriptHeader  = "canopy script"
	scriptVersion = 1
	maxScriptSize = 1 << 20
)

var markNames = []string{"caption", "pause", "select", "speed", "end"}

// ReadScript reads the format that docs/scripts.md describes. An error names
// the line at fault.
func ReadScript(r io.Reader, lessons []*scenarios.Lesson) ([]Scene, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxScriptSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxScriptSize {
		return nil, errors.New("a script may be 1 MiB at most")
	}
	p := scriptParser{lessons: lessons}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	for i, line := range strings.Split(text, "\n") {
		if err := p.read(i+1, strings.TrimSpace(line)); err != nil {
			return nil, atLine(i+1, err)
		}
	}
	if err := p.settle(); err != nil {
		return nil, err
	}
	if len(p.scenes) == 0 {
		return nil, fmt.Errorf("the script names no lesson; it starts with %q and a line such as \"lesson %s\"", header(), lessons[0].ID)
	}
	return p.scenes, nil
}

func header() string { return scriptHeader + " " + strconv.Itoa(scriptVersion) }

type lineError struct {
	line int
	err  error
}

func (e lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.err) }

func atLine(line int, err error) error {
	if _, placed := errors.AsType[lineError](err); placed {
		return err
	}
	return lineError{line, err}
}

type scriptParser struct {
	lessons []*scenarios.Lesson
	begun   bool
	scenes  []Scene

	// Of the last scene. Its settings are checked together, as a limit may span several.
	seed        uint64
	assignments []string
	lastSet     int
	latest      engine.Moment
	ended       bool
}

func (p *scriptParser) read(number int, line string) error {
	word, rest := cutWord(line)
	_, notMoment := engine.ParseMoment(word)
	switch {
	case line == "" || strings.HasPrefix(line, "#") && notMoment != nil:
		return nil
	case !utf8.ValidString(line):
		return errors.New("this is not UTF-8 text")
	case !p.begun:
		p.begun = true
		return checkHeader(line)
	case word == "lesson":
		return p.openScene(rest)
	case len(p.scenes) == 0:
		return errors.New(`a line "lesson NAME" must come first`)
	case word == "seed":
		var err error
		if p.seed, err = strconv.ParseUint(rest, 10, 64); err != nil {
			return fmt.Errorf("the seed must be a whole number, not %q", rest)
		}
		return nil
	case word == "set":
		alone := *p.scenes[len(p.scenes)-1].Lesson
		alone.Check = nil
		p.assignments, p.lastSet = append(p.assignments, rest), number
		_, err := alone.Configure(p.seed, rest)
		return err
	case notMoment != nil:
		return fmt.Errorf("a line starts with lesson, seed, set, a time such as 1.5s or a step such as #120, not %q", word)
	}
	return p.readCue(line)
}

func checkHeader(line string) error {
	words := strings.Fields(line)
	if len(words) != 3 || words[0]+" "+words[1] != scriptHeader {
		return fmt.Errorf("a script starts with %q", header())
	}
	if words[2] != strconv.Itoa(scriptVersion) {
		return fmt.Errorf("the script is of version %s, and this canopy reads version %d", words[2], scriptVersion)
	}
	return nil
}

func (p *scriptParser) openScene(id string) error {
	if err := p.settle(); err != nil {
		return err
	}
	lesson, err := scenarios.Find(p.lessons, id)
	p.scenes = append(p.scenes, Scene{Lesson: lesson})
	p.seed, p.assignments, p.latest, p.ended = DefaultSeed, nil, engine.Moment{}, false
	return err
}

func (p *scriptParser) settle() (err error) {
	if len(p.scenes) > 0 {
		scene := &p.scenes[len(p.scenes)-1]
		if scene.Settings, err = scene.Lesson.Configure(p.seed, p.assignments...); err != nil {
			return atLine(p.lastSet, err)
		}
	}
	return nil
}

func (p *scriptParser) readCue(line string) error {
	scene := &p.scenes[len(p.scenes)-1]
	word, rest := cutWord(line)
	when, _ := engine.ParseMoment(word)
	switch {
	case p.ended:
		return errors.New("this lesson has already had its end")
	case when.ByStep && when.Step < p.latest.Step, !when.ByStep && when.At < p.latest.At:
		return fmt.Errorf("%s is earlier than a line above it", when)
	}
	p.latest.Step, p.latest.At = max(p.latest.Step, when.Step), max(p.latest.At, when.At)

	verb, text := cutWord(rest)
	for kind, name := range markNames {
		if verb == name {
			mark := Mark{when, MarkKind(kind), text, len(scene.Cues)}
			scene.Marks, p.ended = append(scene.Marks, mark), mark.Kind == MarkEnd
			return mark.check()
		}
	}
	var words []string
	for v := range engine.VerbAction + 1 {
		words = append(words, v.String())
	}
	if !slices.Contains(words, verb) {
		return fmt.Errorf("unknown word %q: use %s", verb, strings.Join(append(words, markNames...), ", "))
	}
	cue, err := engine.ParseCue(line)
	scene.Cues = append(scene.Cues, cue)
	return err
}

func (m Mark) check() (err error) {
	switch m.Kind {
	case MarkSpeed:
		_, err = ParseSpeed(m.Text)
	case MarkSelect:
		if m.Text == "" {
			err = errors.New("select needs a path")
		}
	case MarkPause, MarkEnd:
		if m.Text != "" {
			err = fmt.Errorf("nothing may follow %s", markNames[m.Kind])
		}
	}
	return err
}

func cutWord(line string) (word, rest string) {
	if i := strings.IndexAny(line, " \t"); i >= 0 {
		return line[:i], strings.TrimSpace(line[i:])
	}
	return line, ""
}

// WriteScript writes one scene. It spells out every setting, so that the script
// does not depend on the defaults.
func WriteScript(w io.Writer, scene Scene) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s\n\nlesson %s\nseed %d\n", header(), scene.Lesson.ID, scene.Settings.Seed)
	for _, setting := range scene.Lesson.AllSettings() {
		fmt.Fprintf(out, "set %s=%s\n", setting.Name, scene.Settings.Text(setting.Name))
	}
	for i := 0; i <= len(scene.Cues); i++ {
		for _, mark := range scene.Marks {
			if mark.After == i {
				fmt.Fprintln(out, strings.TrimSpace(mark.When.String()+" "+markNames[mark.Kind]+" "+mark.Text))
			}
		}
		if i < len(scene.Cues) {
			fmt.Fprintln(out, scene.Cues[i])
		}
	}
	return out.Flush()
}
