package launch

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"
	"unicode"
	"unicode/utf8"

	"canopy/engine"
	"canopy/ui/internal/collector"
	"canopy/ui/internal/dashboard"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/play"
	"canopy/ui/internal/report"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// PrintReport writes a report as --json does.
func PrintReport(out io.Writer, report any) error {
	encoder := json.NewEncoder(safeJSON{out})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}

// safeJSON escapes the characters that JSON allows raw and a terminal obeys. An
// encoder writes whole values. They can be tens of megabytes, so it makes no copy.
type safeJSON struct{ out io.Writer }

func (s safeJSON) Write(encoded []byte) (int, error) {
	out := bufio.NewWriterSize(s.out, 64<<10)
	for rest := encoded; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		rest = rest[size:]
		if r >= 0x7f && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(out, `\u%04x`, r)
		} else {
			_, _ = out.WriteRune(r) // Flush returns the error
		}
	}
	return len(encoded), out.Flush()
}

// A script's report is that of its last lesson, with the others' attached.
type lessonReport struct {
	Lesson string `json:"lesson"`
	Seed   uint64 `json:"seed"`
	report.Report
	Earlier []lessonReport `json:"earlier,omitempty"`
}

func runHeadless(out io.Writer, p source.Plan, form Output) error {
	if err := dashboard.CheckExcerpts(p); err != nil {
		return UsageError{err}
	}
	reports, err := runScenes(out, p, form, math.Inf(1))
	if err != nil || !form.JSON {
		return err
	}
	last := reports[len(reports)-1]
	last.Earlier = reports[:len(reports)-1]
	return PrintReport(out, last)
}

// runScenes tells the story of each scene, unless the form is JSON. It gives up
// as soon as they would take more than so many seconds to play.
func runScenes(out io.Writer, p source.Plan, form Output, seconds float64) (reports []lessonReport, err error) {
	for _, scene := range p.Scenes[p.First:] {
		var story *narrator
		if !form.JSON {
			story = newNarrator(out, form.inASCII())
			title := scene.Lesson.ID + theme.Dot + messages.Say("%s (seed %s)", messages.ProgramText(scene.Lesson.Title), strconv.FormatUint(scene.Settings.Seed, 10))
			if err := story.print(text.Plain(title)); err != nil {
				return nil, err
			}
		}
		end := scene.End()
		if p.Until != nil {
			end = *p.Until
		}
		s, err := runScene(scene, end, story, form, func(now time.Duration) bool { return scene.LeastSeconds(now, p.Speed) > seconds })
		if err != nil {
			return nil, err
		}
		seconds -= scene.LeastSeconds(s.Now, p.Speed)
		for _, path := range slices.Sorted(maps.Keys(scene.MissingPaths())) {
			form.warn(messages.Say("select %s: no node of %s has that path", path, scene.Lesson.ID))
		}
		if form.JSON {
			reports = append(reports, lessonReport{Lesson: scene.Lesson.ID, Seed: scene.Settings.Seed, Report: report.New(s)})
		}
	}
	return reports, nil
}

// runScene runs unpaced, in stretches short enough that no event is dropped untold.
func runScene(scene play.Scene, end engine.Moment, story *narrator, form Output, tooLong func(time.Duration) bool) (*engine.Snapshot, error) {
	const stretch = 512
	sim := scene.Lesson.Start(scene.Settings)
	defer func() {
		// A JSON report needs the memory. Otherwise nobody waits for the unwinding of a run that has been told.
		if !form.JSON || !collector.CloseIfCrowd(sim) {
			go sim.Close()
		}
	}()
	sim.Patience = 2 * source.StallAfter
	sim.Schedule(scene.Cues...)
	for more, landed := true, 0; more; {
		from := sim.Position().Step
		next := engine.Moment{At: end.At, Step: from + stretch, ByStep: true}
		if end.ByStep {
			next.Step = min(next.Step, end.Step)
		} else if end.At == 0 {
			next = end
		}
		if stall, ok := errors.AsType[*engine.StallError](sim.Run(next)); ok {
			return nil, stall
		}
		collector.Follow()
		if tooLong(sim.Position().Now) {
			return nil, UsageError{dashboard.ErrTooLong}
		}
		more = sim.Position().Step == from+stretch
		for _, landing := range sim.LandingsAfter(landed) {
			landed++
			if err := landing.Err; err != nil {
				if !errors.Is(err, engine.ErrTooLate) {
					return nil, UsageError{fmt.Errorf("%s: %w", scene.Quote(landing.Cue), err)}
				}
				form.warn(messages.TooLate(scene.Quote(landing.Cue), err))
			}
		}
		if story != nil {
			if err := story.tell(latestEvents(&sim.Tree, story.seen)); err != nil {
				return nil, err
			}
		}
	}
	for _, cue := range sim.Scheduled() {
		form.warn(messages.NeverDue(scene.Quote(cue)))
	}
	s := sim.Snapshot(engine.Query{})
	if story != nil {
		return s, story.conclude(s)
	}
	return s, nil
}

// latestEvents returns a snapshot with the events after seen, and little else.
func latestEvents(tree *engine.Tree, seen int) *engine.Snapshot {
	s := tree.Snapshot(engine.Query{Budget: 1, Recent: 1})
	if len(s.Events) == 0 || s.Events[0].Seq <= seen+1 {
		return s
	}
	return tree.Snapshot(engine.Query{Budget: 1, Recent: s.Events[0].Seq - seen})
}
