package dashboard

import (
	"cmp"
	"errors"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"canopy/engine"
	"canopy/ui/internal/export"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/newfile"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

const (
	framePeriod = 100 * time.Millisecond // the header's clock shows tenths

	// A film that plays by itself holds a stop for as long as it takes to look and to read.
	lookingTime = 2 * time.Second
	readingTime = 45 * time.Millisecond // for each cell
)

// MaxMotion is the most that a film may have, without its stops.
const MaxMotion = 10 * time.Minute

// ErrTooLong is Record's refusal of a run with too much motion.
var ErrTooLong = errors.New("a picture holds 10 minutes of motion at most: shorten it with --until or an end line, or raise the speed")

const pictureKeyName = "p"

func (m *model) pictureKey() widget.Key {
	return widget.Key{Names: pictureKeyName, Help: messages.Say("save a picture of the screen, as SVG"), Do: m.savePicture}
}

func (m *model) savePicture() {
	*m.notice, m.guide.pictured = notice{}, true
	if c, ok := m.dialogs.current.(*comparison); ok {
		c.keyless = true
		defer func() { c.keyless = false }()
	}
	m.fit()
	film := m.film()
	film.Add(export.Frame{Screen: m.picture()})
	m.guide.pictured = false
	save := newfile.Private // a run that cannot be repeated shows the user's own data
	if m.run.can(source.Rewind) {
		save = newfile.Numbered
	}
	if name, err := save(cmp.Or(m.run.Title, "canopy"), ".svg", export.SVG(film)); err != nil {
		m.notice.refuse(messages.Say("Not saved: %v", err))
	} else {
		m.notice.say(messages.Say("Saved the picture as %s", name))
	}
}

// picture is the screen without its last line, which holds the key hints.
func (m *model) picture() text.Screen {
	screen := m.draw()
	return screen[:min(len(screen), m.height-1)]
}

func (m *model) film() *export.Film {
	return &export.Film{
		Title: "canopy" + theme.Dot + m.guide.title(), Width: m.width, Height: m.height - 1,
		Scheme: cmp.Or(m.options.Scheme, theme.DarkScheme), ASCII: m.options.ASCII,
	}
}

// A camera runs a dashboard with no terminal, on a clock of its own.
type camera struct {
	*model
	clock time.Time
}

// newCamera returns once the source has stopped seeking.
func newCamera(src source.Source, o Options, width, height int, pictured bool) *camera {
	c := &camera{model: newModel(src), clock: time.Unix(1, 0)}
	c.now = func() time.Time { return c.clock }
	c.after = func(time.Duration) tea.Cmd { return nil }
	c.setOptions(o)
	c.guide.pictured, c.board.Tree.Unmarked = pictured, pictured
	c.send(tea.WindowSizeMsg{Width: width, Height: height})
	return c
}

// send updates the dashboard, and does all the work that follows from that.
func (c *camera) send(first tea.Msg) {
	for queue := []tea.Msg{first}; len(queue) > 0; queue = queue[1:] {
		work, isBatch := queue[0].(tea.BatchMsg)
		if !isBatch {
			cmd, _ := c.update(queue[0])
			work = tea.BatchMsg{cmd}
		}
		for _, cmd := range work {
			if cmd != nil {
				queue = append(queue, cmd())
			}
		}
	}
}

// clearNotice does at once what a dashboard does after noticeTime.
func (c *camera) clearNotice() {
	*c.notice = notice{}
	c.fit()
}

// Still returns the screen that a source opens with, once it has stopped seeking.
// It closes the source.
func Still(src source.Source, o Options, width, height int) text.Screen {
	c := newCamera(src, o, width, height, false)
	defer c.close()
	c.clearNotice()
	return c.draw()
}

// Record plays a plan as a presenter would, and returns its pictures: only the
// first if the plan says Skip. The same plan gives the same film.
func Record(plan source.Plan, o Options, width, height int) (*export.Film, error) {
	plan.Filmed, plan.Paused = true, false
	c := newCamera(plan.Open(), o, width, height+1, true)
	defer c.close()
	film := c.film()
	for began := c.clock; c.clock.Sub(began) <= MaxMotion; {
		if c.speaker.mistake != "" {
			return nil, errors.New(c.speaker.mistake)
		}
		over := c.sceneOver(plan)
		if !over && c.run.Moving {
			film.Add(export.Frame{Screen: c.picture(), Lasts: framePeriod})
			c.clock = c.clock.Add(framePeriod)
			c.send(tickMsg{})
			continue
		}
		c.clearNotice()
		film.Add(export.Frame{Screen: c.picture(), Lasts: lookingTime + readingTime*time.Duration(c.toRead()), Stop: true})
		if plan.Skip || over && (plan.Until != nil || c.run.Scene+1 == c.run.Scenes) {
			return film, nil
		}
		if over {
			c.run.send(source.NextScene)
		} else {
			c.run.send(source.GoOn)
		}
		c.send(nil)
	}
	return nil, ErrTooLong
}

// sceneOver reports whether the film has all that it needs of this scene.
func (c *camera) sceneOver(plan source.Plan) bool {
	run := c.run
	reached := func(m engine.Moment) bool {
		return m.ByStep && run.Step >= m.Step || !m.ByStep && run.Now >= m.At && !run.SlowMotion
	}
	switch {
	case plan.Skip:
		return true
	case plan.Until != nil && reached(*plan.Until) && run.Paused:
		return true
	case run.Scripted && !run.SceneOver:
		return false
	}
	return !run.Moving || plan.Until == nil && reached(plan.Scenes[run.Scene].End())
}

// toRead returns the cells of text that the script has put on the screen.
func (c *camera) toRead() int { return text.Plain(c.run.Caption + c.run.Card).Width() }
