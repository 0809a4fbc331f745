package exercises

import (
	"context"
	"fmt"
	"slices"
	"time"

	"canopy/engine"
	"canopy/scenarios"
)

// FIX THIS. It should print each line up to the first blank
// one, on two printers, and return when they have finished.
func printLabels(ctx context.Context, lines []string, p *press) error {
	queue := engine.NewChannel[string](ctx, "queue", 2)
	engine.Spawn(ctx, "reader", func(ctx context.Context) error {
		for _, line := range lines {
			if line == "" {
				return nil
			}
			if err := queue.Send(ctx, line); err != nil {
				return err
			}
		}
		queue.Close()
		return nil
	})
	printers := engine.NewScope(ctx, "printers")
	defer printers.Dispose(ctx)
	for _, name := range []string{"left", "right"} {
		printers.Spawn(name, func(ctx context.Context) error {
			return queue.Each(ctx, p.print)
		})
	}
	return printers.Wait(ctx, engine.Forever)
}

// Leave the rest as it is.

type press struct{ printed []string }

func (p *press) print(ctx context.Context, label string) error {
	if err := request(ctx, "prints %s", time.Second, label); err != nil {
		return err
	}
	p.printed = append(p.printed, label)
	return nil
}

func checkLabels(ctx context.Context, _ scenarios.Settings) error {
	towns, p := []string{"Bergen", "Cork", "Kassel", "Leeds", "Lyon"}, &press{}
	if err := printLabels(ctx, append(towns, "", "Total: 5"), p); err != nil {
		return err
	}
	slices.Sort(p.printed)
	if !slices.Equal(p.printed, towns) {
		return fmt.Errorf("printed %q, not %q", p.printed, towns)
	}
	return nil
}

var labels = Exercise{
	Hint: "A receiver's loop ends when the channel is closed. How many ways out does the reader have?",
	Lesson: &scenarios.Lesson{
		ID:    "labels",
		Title: "The printers never finish",
		Intro: "A reader feeds address labels to two printers. Every label comes out, yet the program never ends. " +
			"See what the printers wait for, then fix printLabels in labels.go.",
		Run:    checkLabels,
		Source: source,
	},
}
