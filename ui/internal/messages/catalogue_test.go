package messages_test

import (
	"context"
	"testing"
	"time"

	"canopy/engine"
	"canopy/ui/internal/messages"
)

func TestAUsersOwnWordsStayAsTheyAre(t *testing.T) {
	messages.Use(messages.Korean())
	defer messages.Use(nil)
	working := &engine.Wait{Kind: engine.WaitWork, Label: "open"}
	expect(t, messages.Wait(working), messages.Korean()["open"])
	defer messages.ShowUsersProgram()()
	expect(t, messages.Wait(working), "open")
	expect(t, messages.ProgramText("open"), "open")
	expect(t, messages.Caption("Summary"), "Summary")
	for _, caption := range talkTexts(t) {
		expect(t, messages.Caption(caption.text), messages.Korean()[caption.text])
	}
}

func TestASecondLanguageIsOnlyACatalogue(t *testing.T) {
	s := run(t, time.Second, func(ctx context.Context) error {
		engine.Note(ctx, "%s saved %d rows.", "saver", 3)
		engine.Note(ctx, "%s is at 100%%.", "saver")
		engine.Spawn(ctx, "worker", func(ctx context.Context) error { return engine.Work(ctx, "checks %s", idle, "5% Street") })
		return idle(ctx)
	})
	told := func() []string {
		story := messages.Story(s.Events)
		return []string{
			story[0].Text, story[1].Text, messages.Wait(s.Find("app/worker").Wait),
			messages.Count(1, "%d row", "%d rows"), messages.Text("50% off"), messages.Text("not in the catalogue: %d"),
		}
	}
	expect(t, told(), []string{"saver saved 3 rows.", "saver is at 100%.", "checks 5% Street", "1 row", "50% off", "not in the catalogue: %d"})

	messages.Use(messages.Catalogue{
		"%s saved %d rows.": "%[2]d rijen zijn bewaard door %[1]s.", "checks %s": "controleert %[1]s", "%d rows": "rijen: %d", "50% off": "halve prijs",
	})
	defer messages.Use(nil)
	expect(t, told(), []string{"3 rijen zijn bewaard door saver.", "saver is at 100%.", "controleert 5% Street", "rijen: 1", "halve prijs", "not in the catalogue: %d"})
}
