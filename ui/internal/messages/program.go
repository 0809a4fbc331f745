package messages

import (
	"cmp"
	"errors"
	"strings"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/engine/watch"
)

// This file speaks of a plain Go program: of contexts and goroutines, not scopes and coroutines.

// GuessMark stands before a goroutine whose context is a guess.
const GuessMark = "~"

// Label is a node's name, with its count and the mark of a guess if it has those.
func Label(n *engine.Node) string {
	if n.Go != nil && n.Go.Guessed {
		return GuessMark + counted(n)
	}
	return counted(n)
}

// members is how many alike siblings a node stands for.
func members(n *engine.Node) int {
	if n.Go != nil {
		return n.Go.Count
	}
	return n.Count()
}

func counted(n *engine.Node) string { return n.Name + Times(n) }

// Times is the end of a [Label] that counts alike siblings, or "".
func Times(n *engine.Node) string {
	if count := members(n); count > 1 {
		return " ×" + Number(count)
	}
	return ""
}

// GoStatus is the state of a context or a goroutine, in a word or two.
func GoStatus(n *engine.Node) string {
	switch {
	case n.Go.Leaked:
		return Say("leaked")
	case n.Go.Site != nil:
		return Say("%d made", n.Go.Site.Made)
	case n.Depth == 0 && n.State == engine.Running:
		return Say("program")
	case n.Kind == engine.KindScope && n.State == engine.Running:
		return Say("context")
	case n.State == engine.Working:
		return Say("waiting")
	}
	return State(n.State)
}

// GoFacts are the short facts that stand beside GoStatus, the most important first.
func GoFacts(s *engine.Snapshot, n *engine.Node) []string {
	at := n.Go.At.Short()
	var facts []string
	switch {
	case n.Depth == 0:
		facts = []string{Count(n.Below.Alive, "%d goroutine", "%d goroutines")}
	case n.Go.Site != nil:
		facts = append(SiteEndings(*n.Go.Site), at)
	case n.Cause != nil && n.Cause.Origin == n.Path:
		facts = []string{Blame(n), cmp.Or(n.Go.CancelledAt.Short(), at), n.Cause.Detail}
	case n.Cause != nil, n.Failure != nil:
		facts = []string{Blame(n), at}
	case n.Scope != nil && n.Scope.Deadline > s.Now:
		facts = []string{Say("deadline in %s", Span(n.Scope.Deadline-s.Now)), at}
	case n.Scope != nil:
		facts = []string{n.Go.Call, at}
	case n.Wait != nil && n.State == engine.Sleeping:
		facts = []string{Say("%s left", Span(max(0, n.Wait.Until-s.Now))), at}
	case n.Wait != nil:
		facts = []string{Wait(n.Wait), at}
	default:
		facts = []string{at}
	}
	return present(facts)
}

func present(facts []string) (kept []string) {
	for _, fact := range facts {
		if fact != "" {
			kept = append(kept, fact)
		}
	}
	return kept
}

// SiteEndings says who has ended the contexts of a site.
func SiteEndings(site engine.Site) (facts []string) {
	add := func(count int, fact string) {
		if count > 0 {
			facts = append(facts, fact)
		}
	}
	add(site.ByDeadline, Say("%d timed out", site.ByDeadline))
	add(site.ByOwner, Say("%d cancelled", site.ByOwner))
	add(site.ByParent, Say("%d by a parent", site.ByParent))
	add(site.ByUser, Say("%d by you", site.ByUser))
	return facts
}

// goWait returns "" for a kind of wait that coroutines have too.
func goWait(w *engine.Wait) string {
	switch w.Kind {
	case engine.WaitLock:
		return Say("waiting to lock %s", w.On)
	case engine.WaitCond:
		return Say("waiting for a signal on %s", w.On)
	case engine.WaitIO:
		return Say("waiting for I/O")
	case engine.WaitSyscall:
		return Say("in a system call")
	case engine.WaitNothing:
		return Say("waiting forever")
	case engine.WaitCall:
		return Say("waiting in %s", w.Label)
	case engine.WaitRuntime:
		return Say("parked by Go (%s)", w.Label)
	}
	return ""
}

func leak(d observe.Diagnosis) string {
	n := d.Node
	if n.Go.Started.File == "" {
		return Say("Leak: %s can never wake. It is %s at %s.", n.Name, Wait(n.Wait), n.Go.At.Short())
	}
	return Count(d.Count, "Leak: %[2]s can never wake. It is %[3]s at %[4]s, and was started at %[5]s.",
		"Leak: %[2]s can never wake. They are %[3]s at %[4]s, and were started at %[5]s.",
		counted(n), Wait(n.Wait), n.Go.At.Short(), n.Go.Started.Short())
}

func tellGo(e *engine.Event, name string) string {
	switch c, at := e.Cause, e.Go.CancelledAt.Short(); {
	case e.Kind == engine.EventLeak:
		return Count(e.Count, "%d goroutine has leaked: %s at %s.", "%d goroutines have leaked: %s at %s.", name, e.Go.At.Short())
	case c == nil:
		return Say("You cancelled %s.", name)
	case c.Reason == engine.ByDeadline:
		return Say("The deadline of %s has passed.", name)
	case at == "":
		return period(wasCancelled(name, c))
	case c.Detail == "":
		return Say("%s was cancelled by %s at %s.", name, c.By, at)
	default:
		return period(Say("%s was cancelled by %s at %s: %s", name, c.By, at, c.Detail))
	}
}

// ProgramEnding sums up a plain Go program that has ended, or that was stopped while it ran.
func ProgramEnding(s *engine.Snapshot) Sentence {
	end := Sentence{At: s.Now, Tone: observe.OutcomeTone(s)}
	switch exit := s.Program.Exit; {
	case s.Outcome == engine.OutcomeDeadlock:
		end.Text = deadlockEnding(s)
		return end
	case exit == nil:
		end.Text = Count(s.Nodes[0].Below.Alive, "Stopped here, with %d goroutine.", "Stopped here, with %d goroutines.")
	case exit.Signal != "":
		end.Text = Say("Ended by a signal: %s.", exit.Signal)
	case len(s.Failures) > 0:
		end.Text = period(Say("Exit status %d, after %s", exit.Status, s.Failures[0].Message))
	default:
		end.Text = Say("Exit status %d.", exit.Status)
	}
	end.More = leftBehind(s.Program.Leaked, s.Program.Unfinished)
	if end.More == "" && s.Outcome == engine.OutcomeDone && !s.Program.Checked {
		end.More = Say("It ended before the last check for leaks.")
	}
	switch {
	case s.Program.Leaked > 0 && end.Tone != observe.Failure:
		end.Tone = observe.Warning
	case end.More != "" && end.Tone == observe.Success:
		end.Tone = observe.Plain
	}
	return end
}

func deadlockEnding(s *engine.Snapshot) string {
	switch {
	case !s.Program.Goexit:
		return Say("Deadlock: every goroutine is blocked, and nothing can wake one.")
	case s.Nodes[0].Below.Alive == 0:
		return Say("Deadlock: main called runtime.Goexit, and no goroutine is left.")
	}
	return Say("Deadlock: main called runtime.Goexit, and the other goroutines are blocked.")
}

func leftBehind(leaked, unfinished int) string {
	switch {
	case leaked > 0 && unfinished > 0:
		return Count(unfinished, "Goroutines: %[2]d leaked, and %[1]d more was still running.", "Goroutines: %[2]d leaked, and %[1]d more were still running.", leaked)
	case leaked > 0:
		return Count(leaked, "%d goroutine leaked.", "%d goroutines leaked.")
	case unfinished > 0:
		return Count(unfinished, "%d goroutine was still running.", "%d goroutines were still running.")
	}
	return ""
}

// Unfinished names the user's goroutines that the program's exit cut short.
func Unfinished(s *engine.Snapshot) (sentences []string) {
	for i := range s.Nodes {
		if n := &s.Nodes[i]; n.Go.Unfinished {
			sentences = append(sentences, Say("Still running at the exit, but no proven leak: %s at %s, started at %s.",
				counted(n), n.Go.At.Short(), n.Go.Started.Short()))
		}
	}
	return sentences
}

// LateCrash tells of a crash that came only because canopy put the program's exit off.
func LateCrash(exit engine.Exit) string {
	return Say("While canopy delayed the exit to check for leaks, the program crashed with status %d. That does not change its exit status.", exit.Status)
}

// TooLeaky says why --strict fails a program that has succeeded.
func TooLeaky(leaked int) string {
	return Count(leaked, "--strict: failed, because %d goroutine leaked.", "--strict: failed, because %d goroutines leaked.")
}

// Unchecked says why --strict fails with no leak.
func Unchecked() string {
	return Say("--strict: the program ended before the last check for leaks, so a leak may have been missed.")
}

// SuiteEnding sums up the tests of several packages.
func SuiteEnding(packages int, failed []string, leaked, unfinished int) string {
	ending := Count(packages, "%d package passed.", "%d packages passed.")
	if len(failed) > 0 {
		ending = Count(packages, "%[2]d of %[1]d package failed: %[3]s.", "%[2]d of %[1]d packages failed: %[3]s.", len(failed), strings.Join(failed, ", "))
	}
	return strings.Join(present([]string{ending, leftBehind(leaked, unfinished)}), " ")
}

// ChoosePackage refuses a pattern that offers no package, or several.
func ChoosePackage(pattern string, packages []string, tests bool) string {
	switch list := strings.Join(packages, "\n"); {
	case len(packages) == 0 && tests:
		return Say("%s names no package with tests.", pattern)
	case len(packages) == 0:
		return Say("%s names no main package. To watch its tests: canopy watch --test %[1]s", pattern)
	case tests:
		return Say("--do takes one package, and %s names several. Choose one:\n%s", pattern, list)
	default:
		return Say("%s names several programs. Choose one:\n%s", pattern, list)
	}
}

// NotCancelled refuses a --do command, and lists the paths that would have worked.
func NotCancelled(path string, live []string) string {
	const most = 12
	if len(live) == 0 {
		return Say("--do: cannot cancel %s: the program has no live context at that time.", path)
	}
	return Say("--do: cannot cancel %s: it is not a live context. The choices at that time: %s.", path, List(live[:min(most, len(live))], len(live)))
}

// NotBuilt says why a package cannot be watched. It returns "" for an error that speaks for itself.
func NotBuilt(err error, pkg string) string {
	if release, ok := errors.AsType[*watch.ReleaseError](err); ok {
		return Say("canopy watch supports %s, and your go is %s. This works:\nGOTOOLCHAIN=%s canopy watch %s\nOr add --any-go to try your release anyway.",
			strings.Join(release.Supported, ", "), release.Found, release.Toolchain, pkg)
	}
	switch {
	case errors.Is(err, watch.ErrSystem):
		return Say("canopy watch works only on Linux and macOS. On Windows, run it inside WSL.")
	case errors.Is(err, watch.ErrNoGo):
		return Say("canopy watch builds your program, so it needs the go command on the PATH.")
	case errors.Is(err, watch.ErrNotMain):
		return Say("%s is not a main package. To watch its tests: canopy watch --test %[1]s", pkg)
	case errors.Is(err, watch.ErrNoTests):
		return Say("%s has no tests.", pkg)
	case errors.Is(err, watch.ErrNotAlone):
		return Say("%s does not name exactly one package.", pkg)
	}
	return ""
}
