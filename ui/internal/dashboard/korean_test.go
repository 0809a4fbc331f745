package dashboard

import (
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"canopy/scenarios"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

func inKorean(run func()) {
	messages.Use(messages.Korean())
	defer messages.Use(nil)
	run()
}

// cutParts names what the screen does not show whole.
func (u *user) cutParts() (parts []string) {
	note := func(cut bool, part string) {
		if cut {
			parts = append(parts, part)
		}
	}
	if _, ok := u.dialogs.current.(page); ok {
		note(strings.Contains(u.screen, theme.Ellipsis), "a line")
		return parts
	}
	const endless = 1000
	prompt, height, card := u.aroundPanes()
	letters := func(lines []text.Line) (all string) {
		for _, line := range lines {
			all += strings.ReplaceAll(line.String(), " ", "")
		}
		return all
	}
	note(letters(prompt) != letters(append(u.about(), u.guide.prompt(endless)...)), "the prompt")
	note(u.guide.card != nil && len(card) < len(u.guide.card.draw(u.width, endless)), "the card")
	note(u.guide.asking && u.board.EssentialLines() > height, "the code")
	return parts
}

// tour shows each text of a lesson, and returns the screens that cut something, by place and part.
func tour(t *testing.T, lesson *scenarios.Lesson) map[string]string {
	u, cuts := openLesson(t, lesson, Flags{DefaultView: true}), map[string]string{}
	look := func(place string) {
		u.send(nil)
		u.fitsTheTerminal()
		for _, part := range u.cutParts() {
			cuts[part+" of "+place] = u.screen
		}
	}
	visit := func(place, keys string) { u.presses(keys); look(place) }
	look("the opening")
	if u.guide.asking {
		visit("the run", "space")
	}
	visit("the help", "?")
	for page := 2; u.dialogs.current.(*help).Overflows() && page < 5; page++ {
		visit("help page "+strconv.Itoa(page), "pgdown")
	}
	visit("the menu", "esc m")
	visit("the menu's other tab", "tab")
	u.presses("esc")

	// The cards are put up directly, as only one way through a lesson leads to each.
	for answer := range lesson.Question.Answers {
		u.guide.answer, u.guide.marking = answer+1, nil
		u.guide.conclude()
		look("the conclusion after answer " + strconv.Itoa(answer+1))
	}
	u.guide.conclude()
	look("the conclusion")
	for i, fix := range lesson.Fixes {
		u.guide.card = faultCard(&lesson.Fixes[i])
		look("the verdict on " + fix.Version)
	}
	if len(lesson.Fixes) > 0 {
		u.guide.offerFixes()
		look("the choice of a fix")
	}
	return cuts
}

func TestKoreanIsWholeWhereEnglishIs(t *testing.T) {
	for _, lesson := range scenarios.All() {
		t.Run(lesson.ID, func(t *testing.T) {
			english := tour(t, lesson)
			inKorean(func() {
				for what, screen := range tour(t, lesson) {
					if english[what] == "" {
						t.Errorf("only Korean cuts %s:\n%s", what, screen)
					}
				}
			})
		})
	}
}

func TestTheFilterTakesAStateInKorean(t *testing.T) {
	inKorean(func() {
		u := open(t, "import", Flags{}).waits(time.Second).presses("c").waitsFor("worker-3 ⊘ 취소됨")
		u.presses("/ 취소됨").sees("worker-3 ⊘ 취소됨").seesNo("worker-4")
	})
}

func TestASavedScriptIsTheSameInKorean(t *testing.T) {
	t.Chdir(t.TempDir())
	for id, keys := range map[string]string{"import": "c down f s 1", "sandbox": "a enter x c"} {
		save := func() { open(t, id, Flags{}).waits(time.Second).presses(keys).waits(time.Second).presses("w") }
		save()
		inKorean(save)
		english, _ := os.ReadFile(id + "-1.canopy")
		korean, err := os.ReadFile(id + "-2.canopy")
		if err != nil || string(korean) != string(english) || !strings.Contains(string(english), " cancel ") {
			t.Errorf("%v; in English:\n%s\nin Korean:\n%s", err, english, korean)
		}
	}
}

func TestARefusalInKoreanQuotesWhatWasTyped(t *testing.T) {
	inKorean(func() { open(t, "sandbox", Flags{}).presses("a 가=1 enter").sees(`잘못된 이름 "가=1"`) })
}
