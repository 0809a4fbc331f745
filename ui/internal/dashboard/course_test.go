package dashboard

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"canopy/scenarios"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/play"
	"canopy/ui/internal/progress"
)

func TestAQuestionShowsItsCodeAloneAndIsMarkedAsSoonAsTheRunAnswers(t *testing.T) {
	u := openLesson(t, quiz, Flags{}).sees("What is served?", "func bakeFirst", `return serve(ctx, "raw")`)
	u.seesNo("Wait for the cake").seesNo("bakeThird").seesNo("canopy:show").seesNo("func bake(")
	u.presses("1").sees("Try 1/2: Watch the run.").seesNo("What is served?")
	u.waits(1200*time.Millisecond).sees("What is served?", "You said: A cake", "The answer: Dough", "Nobody waited.", "► 1×", "Press b to choose a fix.")
}

func TestAWrongFixRunsAndShowsItsFault(t *testing.T) {
	u := openLesson(t, quiz, Flags{}).presses("2").waitsFor("You were right: Dough")
	u.presses("b").sees("1 Sleep first", "2 Await it", "func bakeFirst", "paused")
	u.presses("1").sees("quiz (fix 1)", "Watch the plate.", "+ if err := engine.Sleep").seesNo("+ engine.Spawn").seesNo("does not work")
	u.waitsFor("This fix does not work").sees("The nap was too short.", "Press b to choose another fix.")
	u.presses("esc").waits(time.Second).seesNo("does not work")
	u.presses("b").sees("15 engine.Spawn", "quiz (broken)").seesNo("- engine.Spawn").presses("2").sees("quiz (fix 2)", "Watch the plate.")
	u.waitsFor("Try 2/2: Watch the run.").waitsFor("Try 2/2: Cancel it all.").presses("c")
	u.waitsFor("Wait for what you start.").sees("Plain Go uses a WaitGroup.", "quiz (fixed)", "g plain Go")
	if r := u.guide.book.Of(quiz); !r.Finished || !r.Answer.Right || r.Fix.Right || r.Fix.Choice != "nap" {
		t.Errorf("the record is %+v, %+v, %+v", r, r.Answer, r.Fix)
	}
}

func TestAFixChosenEarlyStillFinishesTheLesson(t *testing.T) {
	open(t, "isolate", Flags{}).presses("2").waitsFor("Your answer").presses("b b").waitsFor("What to take away")
}

func TestASpeakerReachesTheRightFixWithoutAScore(t *testing.T) {
	u := openLesson(t, quiz, Flags{}).presses("space b b").sees("quiz (fixed)").presses("b").sees("quiz (broken)", "- engine.Spawn")
	u.presses("b esc").seesNo("paused")
	if r := u.guide.book.Of(quiz); r != (progress.Record{}) {
		t.Errorf("the record is %+v", r)
	}
}

func TestPlainGoStandsSideBySideWhereThereIsRoom(t *testing.T) {
	openLesson(t, quiz, Flags{}).presses("space g").sees("go bake()", "when you have found the fix").seesNo("wg.Wait").seesNo("- go bake").
		presses("g b b g").sees("func first() { func second() {", "- go bake() + wg.Go(bake)").seesNo("TestHidden")
	wide := *quiz
	wide.Fixes = nil
	wide.Plain = strings.ReplaceAll(quiz.Plain, "serve()", "serve("+strings.Repeat("x", 50)+")")
	u := openLesson(t, &wide, Flags{}).presses("space g").sees("the broken code", "go bake()").seesNo("wg.Wait")
	u.presses("b").sees("the fixed code", "+ wg.Wait()").presses("g").seesNo("wg.Wait").seesNo("paused")
	open(t, "sandbox", Flags{}).presses("g").sees("already shows this tree in plain Go")
}

func TestTheNextLessonOpensFromThePlainGo(t *testing.T) {
	open(t, "orphans", Flags{}).presses("space g").sees("In plain Go").presses("n").sees("Core lesson 2 of 8: scope").seesNo("In plain Go")
}

func TestAStepThatShowsNothingSaysSoAndAFoldedOneNamesTheRow(t *testing.T) {
	u := open(t, "cancel-tree", Flags{Set: []string{"depth=4", "fanout=10"}}).presses("space .").sees("The last 256 steps changed nothing")
	u.presses("c . . .").sees("A coroutine folded under").seesNo("under parts")
}

func TestWhereNothingRunsThePaneReturnsToTheLessonsCode(t *testing.T) {
	open(t, "orphans", Flags{Until: "20s"}).waitsFor("ended").presses("down down").sees("func (u *upload) importFile").seesNo(`"canopy/engine"`)
}

func TestARenamedFunctionIsNoChange(t *testing.T) {
	open(t, "deadline", Flags{}).presses("space b b").sees("+ return db.QueryContext").seesNo("+ parts.Spawn").waitsFor("The deadline of parts has passed")
}

func TestEveryQuestionShowsItsCodeWhole(t *testing.T) {
	for _, lesson := range scenarios.All() {
		if lesson.Intro == "" {
			continue
		}
		u := openLesson(t, lesson, Flags{Set: play.LearnersStart(lesson)})
		u.seesNo(messages.Text(lesson.Title)).sees(strings.Join(strings.Fields(lesson.Intro)[:3], " "))
		if u.board.Code().Overflows() {
			t.Errorf("%s needs %d lines:\n%s", lesson.ID, u.board.EssentialLines(), u.screen)
		}
	}
}

func TestTheCourseGoesOnWhereItStoppedAndEndsOnTheScore(t *testing.T) {
	book, err := progress.Open(filepath.Join(t.TempDir(), "progress.json"))
	steps := progress.Steps(scenarios.All())
	for _, lesson := range steps[:len(steps)-1] {
		if lesson.ID != "race" && err == nil {
			err = book.Note(lesson, progress.Record{Finished: true, Answer: &progress.Try{Right: lesson.ID != "any"}})
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	u := open(t, "import", Flags{})
	u.setOptions(Options{Book: book})
	u.presses("n").sees(": race").presses("m end enter").sees("Lessons finished", "canopy practice", "canopy watch", "n next: race")
	if err := book.Note(u.run.Lesson, progress.Record{Finished: true}); err != nil {
		t.Fatal(err)
	}
	u.presses("n").sees("simulated CSV import").presses("n").sees("Your score, and the rules")
}
