package launch

import (
	"fmt"
	"io"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// A narrator prints the story of a run as lines.
type narrator struct {
	out     io.Writer
	painter text.Painter
	seen    int // the last event told
}

func newNarrator(out io.Writer, ascii bool) *narrator {
	return &narrator{out: out, painter: text.Painter{ASCII: ascii}}
}

func (n *narrator) print(lines ...text.Line) error {
	if len(lines) == 0 {
		return nil
	}
	_, err := fmt.Fprintln(n.out, n.painter.Paint(lines))
	return err
}

// tell prints the events that are new.
func (n *narrator) tell(s *engine.Snapshot) error {
	events := s.Events
	for len(events) > 0 && events[0].Seq <= n.seen {
		events = events[1:]
	}
	if len(events) == 0 {
		return nil
	}
	var lines []text.Line
	if missed := events[0].Seq - n.seen - 1; missed > 0 {
		lines = append(lines, text.Plain(messages.Count(missed, "(%d event happened too fast to print)", "(%d events happened too fast to print)")))
	}
	n.seen = events[len(events)-1].Seq
	for _, sentence := range messages.Story(events) {
		lines = append(lines, pane.Sentence(sentence))
	}
	return n.print(lines...)
}

// conclude prints what looks wrong, and how the run stands.
func (n *narrator) conclude(s *engine.Snapshot) error {
	end := messages.Ending(s)
	if end.Text == "" {
		end = messages.Sentence{At: s.Now, Text: messages.Count(s.Nodes[0].Below.Alive,
			"Stopped here, with %d coroutine still running.", "Stopped here, with %d coroutines still running.")}
	}
	line := pane.Sentence(end)
	if work := observe.WorkOf(s); work.Total > 0 {
		line = line.Add(theme.Plain, " "+messages.Say("%d of %d %s.", work.Done, work.Total, messages.ProgramText(work.Unit)))
	}
	return n.print(append(diagnosisLines(s), line)...)
}

func diagnosisLines(s *engine.Snapshot) (lines []text.Line) {
	for _, d := range observe.Diagnose(s) {
		lines = append(lines, pane.Sentence(messages.Sentence{At: s.Now, Tone: observe.Warning, Text: messages.Diagnosis(d)}))
	}
	return lines
}
