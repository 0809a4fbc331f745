package dashboard

import (
	"fmt"
	"io"
	"time"

	"canopy/ui/internal/play"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
)

// PrintFrame prints the dashboard as it stands at --until, or as it opens.
func PrintFrame(out io.Writer, p source.Plan, width, height int, ascii bool) error {
	until := p.Until
	p.Until = nil
	m := newLessonModel(p)
	defer m.close()
	m.width, m.height, m.painter = width, height, text.Painter{ASCII: ascii}
	m.now = func() time.Time { return time.Time{} }
	if until != nil {
		m.lesson.skipIntro = true
		m.withPlayer(func(player *play.Player) { player.SkipTo(*until) })
	}
	for m.accept(m.fetch()()); m.frame.Seeking || m.seeking != nil || m.wanted; {
		m.accept(m.fetch()())
	}
	m.notice = notice{}
	_, err := fmt.Fprintln(out, m.painter.Paint(m.compose()))
	return err
}
