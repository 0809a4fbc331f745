package practice

import (
	"context"

	"canopy/engine"
	"canopy/scenarios/practice"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/practice/workbook"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// Check runs every test, and returns a line for each exercise and a summary.
func Check(ctx context.Context, book *workbook.Book) (lines []text.Line, allPass bool, err error) {
	var works []workbook.Work
	widest := 0
	for _, e := range practice.Exercises() {
		works, widest = append(works, book.Read(e)), max(widest, len(e.ID))
	}
	verdicts, err := book.Judge(ctx, works...)
	if err != nil {
		return nil, false, err
	}
	if book.Written > 0 {
		lines = append(lines, text.Plain(messages.Count(book.Written, "Wrote %d file into %s.", "Wrote %d files into %s.", book.Dir)))
	}
	var next []text.Line
	passed := 0
	for _, v := range verdicts {
		book.Progress.Record(v)
		state := engine.Failed
		if v.Outcome == workbook.Passed {
			state, passed = engine.Done, passed+1
		} else if next == nil {
			next = []text.Line{text.Plain(messages.Say("Edit %s next. For hints and the tree, run canopy practice in a terminal.", book.Path(v.Exercise)))}
		}
		lines = append(lines, text.Plain(theme.States[state].Glyph+" "+v.ID).Fit(widest+4).Add(theme.Plain, v.Sentence()))
		if v.TestChanged {
			lines = append(lines, text.Line(nil).Space(widest+4).Add(theme.Plain, testChanged()))
		}
	}
	if err := book.Save(); err != nil {
		lines = append(lines, text.Plain(notSaved(err)))
	}
	lines = append(lines, text.Plain(messages.Say("%d of %d exercises pass.", passed, len(verdicts))))
	return append(lines, next...), next == nil, nil
}

func testChanged() string {
	return messages.Say("The test file differs from canopy's own, and canopy runs its own.")
}

func notSaved(err error) string { return messages.Say("Your progress was not saved: %v", err) }
