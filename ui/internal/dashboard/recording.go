package dashboard

import (
	"cmp"
	"fmt"
	"os"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"canopy/ui/internal/export"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/newfile"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
)

// A saving writes a page when it is first called, and returns what to tell the user.
type saving func() (sentence string, saved bool)

// savePast films a recording with a second dashboard, which looks as this one does
// now, and works off this one's goroutine.
func (m *model) savePast(r *source.Recording) {
	m.notice.say(messages.Say("Saving the last %s as a page.", messages.Span(r.Length())))
	if m.saving != nil {
		m.notice.refuse(messages.Say("The last page is still being saved."))
		return
	}
	options, width, height, arrange, title := m.options, m.width, m.height, m.board.Arrangement(), cmp.Or(m.run.Title, "canopy")
	save := sync.OnceValues(func() (string, bool) {
		c := newCamera(r, options, width, height+1, true)
		defer c.close()
		arrange(c.board)
		film := c.film()
		for beat := range r.Play() {
			c.run.send()
			c.send(nil)
			film.Add(export.Frame{Screen: c.picture(), Lasts: beat.Lasts, Stop: beat.Stop})
		}
		name, err := newfile.Private(title, ".html", export.Page(film))
		if err != nil {
			return messages.Say("Not saved: %v", err), false
		}
		return messages.Say("Saved as %s. Only you can read it.", name), true
	})
	m.saving = save
	m.cmds = append(m.cmds, func() tea.Msg {
		sentence, saved := save()
		return dialogResult(func() {
			m.saving = nil
			if saved {
				m.notice.say(sentence)
			} else {
				m.notice.refuse(sentence)
			}
		})
	})
}

// finishSaving keeps a quit from losing the page. The terminal has been restored.
func (m *model) finishSaving() {
	if m.saving != nil {
		sentence, _ := m.saving()
		fmt.Fprintln(os.Stderr, "canopy:", text.Painter{ASCII: m.options.ASCII}.Text(text.Harmless(sentence)))
	}
}
