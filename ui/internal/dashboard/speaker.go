package dashboard

import (
	"fmt"
	"strings"

	"canopy/ui/internal/messages"
	"canopy/ui/internal/play"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

// The speaker follows a script's directions.
type speaker struct {
	parts
	followed play.Direction
	opened   int
	mistake  string // the last that the script has made

	// A slide covers the panes. It is no dialog: the clicker's keys go past it.
	slide page
	task  task
}

// follow brings the screen in line with a new state.
func (s *speaker) follow() {
	next := s.run.Direction
	if s.run.Opened != s.opened {
		s.direct(play.Direction{})
	} else if s.run.OffScript { // the room must see what the presenter does, so only the tree's layout stays
		next.View = s.followed.View
		if s.followed.Pane == "tree" {
			next.Pane, next.Full = s.followed.Pane, s.followed.Full
		}
	}
	s.opened = s.run.Opened
	s.direct(next)
}

func (s *speaker) direct(next play.Direction) {
	old := s.followed
	s.followed = next
	if !s.board.Direct(old, next) {
		s.mistake = missingExcerpt(s.run.Scene, next.Excerpt)
		s.notice.refuse(s.mistake)
	}
	if next.Card == old.Card && next.Compared == old.Compared {
		return
	}
	s.closeSlide()
	if next.Card != "" {
		s.slide = titleCard(next.Card)
	} else if next.Compared != "" {
		c, fill := newComparison(s.dialogs, next.Compared, nameAt(s.run.Snapshot, next.Compared))
		c.keyless = true
		s.slide, s.task = c, fill
	}
}

func missingExcerpt(scene int, excerpt string) string {
	return messages.Say("Scene %d shows the code %s, but it has no such lines.", scene+1, excerpt)
}

// CheckExcerpts looks for the lines of each code mark, as the dashboard does at its moment.
func CheckExcerpts(plan source.Plan) error {
	plan.Skip, plan.Filmed, plan.Pause = true, true, 0
	for ; plan.First < len(plan.Scenes); plan.First++ {
		for _, mark := range plan.Scenes[plan.First].Marks {
			if mark.Kind != play.MarkCode || mark.Text == "" {
				continue
			}
			plan.Until = &mark.When
			c := newCamera(plan.Open(), Options{}, MinWidth, MinHeight, true)
			found := c.run.Snapshot == nil || c.board.Direct(play.Direction{}, play.Direction{Excerpt: mark.Text})
			c.close()
			if !found {
				return fmt.Errorf("%s: %s", plan.Scenes[plan.First].File, missingExcerpt(plan.First, mark.Text))
			}
		}
	}
	return nil
}

func (s *speaker) closeSlide() {
	s.task.end()
	s.slide = nil
}

// keys come before the main keys while a slide is up.
func (s *speaker) keys() (keys widget.Keys) {
	if c, ok := s.slide.(*comparison); ok {
		keys = widget.MoveKeys("", c.Scroll)
	}
	return append(keys, widget.Key{Names: "esc", Do: s.closeSlide})
}

// A titleCard is a title and lines, with "|" between them.
type titleCard string

func (titleCard) fit(int, int) {}

func (c titleCard) draw(width, height int) []text.Line {
	const readable = 72
	var lines []text.Line
	parts := strings.Split(messages.Caption(string(c)), "|")
	for i, part := range parts {
		style := theme.Bold
		if i == 0 {
			style |= theme.Accent
		}
		for _, line := range text.Styled(style, strings.TrimSpace(part)).Wrap(min(width-4, readable), 0) {
			lines = append(lines, text.Line(nil).Space((width-2-line.Width())/2).Join(line))
		}
		if i == 0 || 2*len(parts)+4 <= height {
			lines = append(lines, nil)
		}
	}
	above := make([]text.Line, max(0, (height-1-len(lines))/2))
	return text.Box{Style: theme.Accent}.Around(append(above, lines...), width, height)
}
