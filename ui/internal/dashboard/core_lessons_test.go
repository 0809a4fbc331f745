package dashboard

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"canopy/scenarios"
)

// triesEveryFix picks the wrong fixes and then the right one, pressing keys in each run.
func (u *user) triesEveryFix(keys string) *user {
	fixes := u.run.Lesson.Fixes
	right := slices.IndexFunc(fixes, func(f scenarios.Fix) bool { return f.Version == "fixed" })
	u.waitsFor("Press b to choose a fix.")
	for i := range fixes {
		i = (right + 1 + i) % len(fixes)
		u.presses("b").sees(fixes[i].Label).presses(fmt.Sprint(i + 1)).waits(time.Second).presses(keys)
		if i != right {
			u.waitsFor("This fix does not work")
		}
	}
	return u
}

func TestALearnerFinishesTheCoreLessonsByTheirPrompts(t *testing.T) {
	u := open(t, "orphans", Flags{})
	next := func() *user {
		return u.waitsFor("What to take away").presses("g").sees("In plain Go").presses("g n")
	}
	u.presses("3").waitsFor("You were right").triesEveryFix("")
	next().presses("2").waitsFor("You were right").triesEveryFix("")
	next().sees("Stop one branch with c").presses("c").waitsFor("inject a failure").presses("down down down f")
	next().presses("3").waits(3 * time.Second).presses("c").waitsFor("You were right").triesEveryFix("c")
	next().presses("1").waitsFor("You were right").triesEveryFix("")
	next().presses("3").sees("Press 1").presses("1").waitsFor("You were right").waitsFor("press r").presses("r")
	u.sees("Press s").presses("s").sees("make one worker fail").presses("f")
	next().presses("1").waitsFor("You were right").triesEveryFix("").waitsFor("Cancel video").presses("c")
	u.sees("parts decides whether the others stop too").seesNo("No one else")
	next().presses("2").waitsFor("You were right").waitsFor("The import is stuck").presses("c").triesEveryFix("")
	next().sees("7 of 7 answers", "0 of 6 fixes")
}
