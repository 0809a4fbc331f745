package ui

import (
	"fmt"
	"io"
	"time"

	"canopy/scenarios"
	"canopy/ui/internal/play"
	"canopy/ui/internal/text"
)

const maxFrameSide = 1000

// printFrame prints the dashboard as it stands at --until, or as it opens.
func printFrame(out io.Writer, p plan, course []*scenarios.Lesson, size string, ascii bool) error {
	var width, height int
	if _, err := fmt.Sscanf(size+"\n", "%dx%d\n", &width, &height); err != nil ||
		width < minWidth || height < minHeight || max(width, height) > maxFrameSide {
		return UsageError{fmt.Errorf("--frame takes a size from %dx%d to %[3]dx%[3]d, such as 80x24, not %q", minWidth, minHeight, maxFrameSide, size)}
	}
	until := p.until
	p.until = nil
	m := newLessonModel(p, course)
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
