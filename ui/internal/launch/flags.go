// Package launch turns flags into a run: in the dashboard, as one printed screen,
// or without a terminal.
package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"canopy/engine"
	"canopy/scenarios"
	"canopy/ui/internal/dashboard"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/play"
	"canopy/ui/internal/source"
	"canopy/ui/internal/theme"
)

// A UsageError is the fault of the command line or of a file that it names.
type UsageError struct{ error }

func (e UsageError) Unwrap() error { return e.error }

// Usage marks err as a [UsageError].
func Usage(err error) error { return UsageError{err} }

// Output holds the flags that lessons and live trees share.
type Output struct {
	Do    []string `sep:"none" placeholder:"'WHEN COMMAND'" help:"Run a command at a given time, such as '2s cancel PATH'. The commands are cancel PATH, fail PATH, strategy PATH NAME and action NAME. Can be repeated."`
	Plain bool     `xor:"form" help:"Print what happens as lines of text. This is the default without a terminal."`
	JSON  bool     `xor:"form" name:"json" help:"Print one JSON report at the end."`
	Look
}

// Look holds the flags that say how a run is drawn.
type Look struct {
	Language
	View    string `enum:"stage,list,auto" default:"auto" placeholder:"stage|list" help:"Show the tree as a diagram (stage) or as a list. The t key switches between them."`
	NoMouse bool   `help:"Do not use the mouse, so that you can select text in the terminal."`
	Theme   string `enum:"light,dark" default:"dark" placeholder:"light|dark" help:"The colours of saved pictures. The default is dark."`
}

// Dashboard reports whether the run is to be shown in the dashboard.
func (o Output) Dashboard() bool { return !o.Plain && !o.JSON && onTerminal() }

var schemes = map[string]*theme.Scheme{"light": theme.LightScheme, "dark": theme.DarkScheme}

func (o Look) options() dashboard.Options {
	view, _ := pane.ParseView(o.View) // the flag's parser has checked it
	return dashboard.Options{ASCII: o.inASCII(), View: view, NoMouse: o.NoMouse, Scheme: schemes[o.Theme]}
}

// cues returns the --do commands in order.
func (o Output) cues() ([]engine.Cue, error) {
	var cues []engine.Cue
	for _, text := range each(o.Do) {
		cue, err := engine.ParseCue(text)
		if err != nil {
			return nil, UsageError{fmt.Errorf("--do %q: %w", text, err)}
		}
		cues = append(cues, cue)
	}
	slices.SortStableFunc(cues, func(a, b engine.Cue) int {
		return cmp.Or(cmp.Compare(a.When.At, b.When.At), cmp.Compare(a.When.Step, b.When.Step))
	})
	return cues, nil
}

// Flags are those of "canopy run".
type Flags struct {
	Seed   *uint64  `placeholder:"N" help:"The random seed. It decides the order in which coroutines run, and the lesson's random choices. The default is 1."`
	Set    []string `sep:"none" placeholder:"KEY=VALUE" help:"Change a setting of the lesson. Can be repeated."`
	Until  string   `placeholder:"WHEN" help:"Stop at a time such as 5s, or a step such as #120."`
	Speed  string   `placeholder:"X" help:"Start at this speed: 1/16 to 1024, or max."`
	Paused bool     `help:"Start paused."`
	Script string   `placeholder:"FILE" help:"Play a script file. The w key saves a run as a script."`
	Scene  *int     `placeholder:"N" help:"Start at this scene of the script."`
	Pause  *int     `placeholder:"N" help:"Start at this pause of the script. With --scene, count from that scene."`
	Frame  string   `xor:"form" placeholder:"WxH" help:"Print one screen of this size as text, at the moment of --until or --pause."`
	Output
}

// Open runs lesson as the flags say. course is what the m and n keys and a
// script may choose from. With a script, lesson may be nil.
func (f Flags) Open(lesson *scenarios.Lesson, course []*scenarios.Lesson) error {
	if f.Dashboard() && f.Frame == "" && f.Script == "" && len(f.Do) == 0 {
		f.Set = append(play.LearnersStart(lesson), f.Set...)
	}
	p, err := f.plan(lesson, course)
	switch {
	case err != nil:
		return UsageError{err}
	case f.Frame != "":
		return printFrame(os.Stdout, p, f.Frame, f.options())
	case !f.Dashboard() && f.Pause != nil:
		return UsageError{errors.New("--pause works only with the dashboard, --frame and export: remove it")}
	case !f.Dashboard():
		return runHeadless(os.Stdout, p, f.Output)
	}
	options := f.options()
	if len(course) > 1 && !p.Scripted { // a lesson of the user's own is no part of the course
		options = withProgress(options)
	}
	return showPlan(p, options)
}

func showPlan(p source.Plan, o dashboard.Options) error {
	ctx, stop := UntilStopped(context.Background())
	defer stop()
	return dashboard.Show(ctx, p.Open(), o)
}

func (f Flags) plan(lesson *scenarios.Lesson, course []*scenarios.Lesson) (p source.Plan, err error) {
	p.Course, p.Paused, p.Scripted = course, f.Paused, f.Script != ""
	p.Speed, err = play.ParseSpeed(cmp.Or(f.Speed, "1"))
	if err != nil {
		return p, err
	}
	if f.Until != "" {
		until, err := engine.ParseMoment(f.Until)
		if err != nil {
			return p, fmt.Errorf("--until: %w", err)
		}
		p.Until = &until
	}
	if p.Scripted {
		p.Scenes, err = f.readScript(course)
		if err == nil {
			p.First, p.Pause, err = f.place(p.Scenes, lesson)
		}
		return p, err
	}
	if f.Scene != nil || f.Pause != nil {
		return p, errors.New("--scene and --pause work only with a script: add --script FILE")
	}
	scene, seed := play.Scene{Lesson: lesson}, uint64(play.DefaultSeed)
	if f.Seed != nil {
		seed = *f.Seed
	}
	scene.Settings, err = lesson.Configure(seed, each(f.Set)...)
	if err != nil {
		return p, err
	}
	scene.Cues, err = f.cues()
	p.Scenes = []play.Scene{scene}
	return p, err
}

func (f Flags) readScript(course []*scenarios.Lesson) ([]play.Scene, error) {
	if f.Seed != nil || len(f.Set)+len(f.Do) > 0 {
		return nil, errors.New("a script holds its own seed, settings and commands: edit the script, and remove --seed, --set and --do")
	}
	file, err := os.Open(f.Script)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	scenes, err := play.ReadScript(file, course)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Script, err)
	}
	for i := range scenes {
		scenes[i].File = f.Script
	}
	return scenes, nil
}
