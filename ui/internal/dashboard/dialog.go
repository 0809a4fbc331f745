package dashboard

import (
	tea "github.com/charmbracelet/bubbletea"

	"canopy/ui/internal/messages"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/widget"
)

// A dialog takes the keys until it is closed. It is a page, or has a card.
type dialog interface{ keys() widget.Keys }

// A cardDialog leaves the panes in view.
type cardDialog interface{ card(width int) *card }

// A page is a dialog that covers the panes.
type page interface {
	fit(width, height int)
	draw(width, height int) []text.Line // changes nothing
}

// A dialogResult finishes a dialog's work, on the dashboard's goroutine.
type dialogResult func()

// A task fills a dialog or a slide, off the dashboard's goroutine. The zero task does nothing.
type task struct {
	work tea.Cmd // nil once it has been started
	stop func()
}

func (t *task) start() (work tea.Cmd) {
	work, t.work = t.work, nil
	return work
}

func (t *task) end() {
	if t.stop != nil {
		t.stop()
	}
	*t = task{}
}

// dialogs holds the one that is open. A run that can pause waits meanwhile.
type dialogs struct {
	run     *feed
	current dialog
	resume  bool // the run goes on when the dialog closes
	task    task
}

func (d *dialogs) open(next dialog) {
	d.current = next
	if d.run.can(source.Pace) && !d.run.Paused {
		d.resume = true
		d.run.send(source.Pause)
	}
}

func (d *dialogs) close() {
	d.task.end()
	if d.resume {
		d.run.send(source.Resume)
	}
	*d = dialogs{run: d.run}
}

func (d *dialogs) keys() widget.Keys {
	if d.run.InScript() { // a presenter's clicker has no esc
		return append(widget.Keys{{Names: "pgdown pgup", Do: d.close}}, d.current.keys()...)
	}
	return d.current.keys()
}

// A reader is the part of a page that scrolls.
type reader struct {
	widget.Scroller
	dialogs *dialogs
	title   string
}

func (r *reader) keys() widget.Keys {
	return append(widget.MoveKeys(messages.Say("scroll"), r.Scroll),
		widget.Key{Names: "pgdown space", Label: "pgdn pgup", Help: messages.Say("scroll by a page"), Do: func() { r.Page(1) }},
		widget.Key{Names: "pgup", Do: func() { r.Page(-1) }},
		widget.Key{Names: "esc enter ? v", Hint: messages.Say("close"), Do: r.dialogs.close})
}

func (r *reader) draw(width, height int) []text.Line {
	box := r.Box(r.title)
	box.Focused = true
	return box.Around(r.Lines(), width, height)
}
