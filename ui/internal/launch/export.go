package launch

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"canopy/scenarios"
	"canopy/ui/internal/dashboard"
	"canopy/ui/internal/export"
	"canopy/ui/internal/newfile"
	"canopy/ui/internal/play"
	"canopy/ui/internal/source"
)

// Export holds the flags of "canopy export".
type Export struct {
	Out   string `required:"" placeholder:"FILE" help:"The file to write: .svg, .html or .cast. For a tree of your own, also .go."`
	Size  string `placeholder:"WxH" help:"The picture's size in columns and rows. The default is 80x24."`
	Force bool   `help:"Replace the file if it exists."`
	Flags
}

var pictureFormats = map[string]func(*export.Film) []byte{".svg": export.SVG, ".html": export.Page, ".htm": export.Page, ".cast": export.Cast}

// Open writes the file. Its arguments are those of [Flags.Open].
func (e Export) Open(lesson *scenarios.Lesson, course []*scenarios.Lesson) error {
	extension := strings.ToLower(filepath.Ext(e.Out))
	if err := e.check(extension); err != nil {
		return UsageError{err}
	}
	p, err := e.plan(lesson, course)
	if err != nil {
		return UsageError{err}
	}
	data, err := e.content(p, extension)
	if err != nil {
		return err
	}
	if e.Force {
		return newfile.Replace(e.Out, data)
	}
	return newfile.Create(e.Out, data)
}

// check refuses what it can before the work begins.
func (e Export) check(extension string) error {
	old, err := os.Lstat(e.Out)
	folder, folderErr := os.Stat(filepath.Dir(e.Out))
	switch {
	case pictureFormats[extension] == nil && extension != ".go":
		return fmt.Errorf("--out %s: the name must end in .svg, .html or .cast, or in .go for a tree of your own", e.Out)
	case e.Plain || e.JSON:
		return errors.New("export writes a file: for --plain and --json, use canopy run")
	case e.Frame != "" && e.Size != "":
		return errors.New("--frame and --size both give the size: use only one of them")
	case folderErr != nil || !folder.IsDir():
		return fmt.Errorf("--out %s: there is no folder %s", e.Out, filepath.Dir(e.Out))
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return fmt.Errorf("%s exists and is not a regular file: choose another name", e.Out)
	case !e.Force:
		return fmt.Errorf("%s exists: choose another name, or add --force to replace it", e.Out)
	}
	return nil
}

func (e Export) content(p source.Plan, extension string) ([]byte, error) {
	if extension != ".go" {
		return e.picture(p, extension)
	}
	if e.Scene == nil && e.Pause == nil { // a talk may begin with lessons
		p.First += max(0, slices.IndexFunc(p.Scenes[p.First:], func(s play.Scene) bool { return s.Lesson.Tree != nil }))
	}
	program, err := p.Scenes[p.First].GoProgram(p.Until, p.Pause)
	if err != nil {
		return nil, UsageError{err}
	}
	return program, nil
}

func (e Export) picture(p source.Plan, extension string) ([]byte, error) {
	flag, size := "--size", "80x24"
	if e.Frame != "" {
		flag, size = "--frame", e.Frame
	} else if e.Size != "" {
		size = e.Size
	}
	width, height, err := parseSize(flag, size)
	if err != nil {
		return nil, err
	}
	p.Skip = e.Frame != "" || extension == ".svg" && (!p.Scripted || p.Until != nil || p.Pause > 0)
	if p.Skip && !p.Scripted && p.Until == nil {
		end := p.Scenes[0].End()
		p.Until = &end
	}
	if err := rehearse(p, e.Output); err != nil {
		return nil, err
	}
	options := e.options()
	options.ASCII = e.ASCII // the locale is the terminal's, not the file's
	film, err := dashboard.Record(p, options, width, height)
	if err != nil {
		return nil, UsageError{err}
	}
	if e.Script != "" {
		film.Title = strings.TrimSuffix(filepath.Base(e.Script), filepath.Ext(e.Script))
	}
	return pictureFormats[extension](film), nil
}

// rehearse runs the scenes unseen, so that a wrong command is an error and not a part of the picture.
func rehearse(p source.Plan, form Output) error {
	if p.Skip || p.Until != nil {
		p.Scenes = p.Scenes[:p.First+1]
	}
	seconds := math.Inf(1)
	if !p.Skip && p.Pause == 0 { // filming would take long to find out that it is too long
		seconds = dashboard.MaxMotion.Seconds()
	}
	form.JSON = true
	_, err := runScenes(io.Discard, p, form, seconds)
	return err
}
