package dashboard

import (
	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/play"
	"canopy/ui/internal/source"
	"canopy/ui/internal/widget"
)

// transport is the keys that move through time.
type transport struct {
	parts
	guide    *guide
	pageRows int
}

func (t transport) keys() widget.Keys {
	run := t.run
	spaceHint, space := t.space()
	return widget.Keys{
		{Names: "space", Help: messages.Say("pause or continue; on a live run, freeze the screen or return to now"), Hint: spaceHint, Do: space},
		{Names: "+ =", Label: "+ -", Help: messages.Say("faster or slower, from 1/16x to full speed (also =)"), Needs: source.Pace, Do: func() { t.setSpeed(run.Speed.Faster()) }},
		{Names: "-", Needs: source.Pace, Do: func() { t.setSpeed(run.Speed.Slower()) }},
		{Names: ".", Label: ". ,", Help: messages.Say("step forward or back, one visible change at a time"), Hint: when(!run.NoPast, messages.Say("step")), Needs: source.LookBack, Do: run.looks(source.StepOn)},
		{Names: ",", Hint: when(!run.NoPast, messages.Say("look back")), Needs: source.LookBack, Do: run.looks(source.StepBack)},
		{Names: "]", Label: "] [", Help: messages.Say("jump to the next or previous failure or cancellation"), Needs: source.LookBack, Do: run.looks(source.JumpOn)},
		{Names: "[", Needs: source.LookBack, Do: run.looks(source.JumpBack)},
		{Names: "u", Help: messages.Say("undo the last command or edit, and pause just before it"), Hint: when(run.Commands+run.Edits > 0, messages.Say("undo")), Needs: source.Rewind, Do: run.sends(source.Undo)},
		{Names: "r", Help: messages.Say("run again with the same seed and settings"), Hint: messages.Say("run again"), Needs: source.Lessons, NeedsPanes: true, Do: func() { t.guide.restart(source.Restart{}) }},
		{Names: "pgdown", Label: "pgdn pgup", Help: messages.Say("scroll by a page; in a script, go to the next or previous pause"), Do: func() { t.page(1) }},
		{Names: "pgup", Do: func() { t.page(-1) }},
		{Names: "v", Help: messages.Say("compare the three strategies for the selected scope"), Hint: messages.Say("compare"), Needs: source.Compare, Do: t.compare},
		{Names: "w", Help: messages.Say("save the run as a script, or a live run's past as a web page"), Hint: messages.Say("save"), Needs: source.LookBack, Do: run.sends(source.Save)},
	}
}

// space returns what the space key does now, and its hint.
func (t transport) space() (hint string, do func()) {
	run := t.run
	stopped := run.gone() || run.Outcome != engine.OutcomeRunning && (!run.Scripted || run.SceneOver) && run.Waiting == 0
	switch {
	case run.lookingBack():
		return messages.Say("return"), run.sends(source.Resume)
	case run.Scripted && run.SceneOver && run.Scene+1 < run.Scenes:
		return messages.Say("next scene"), run.sends(source.GoOn)
	case run.frozen:
		return messages.Say("continue"), func() { run.frozen, run.wanted = false, true }
	case stopped:
		return "", t.sayStopped
	case !run.can(source.Pace):
		return messages.Say("freeze"), func() { run.frozen, run.wanted = true, run.queued }
	case run.Paused && run.Scripted:
		return messages.Say("continue"), run.sends(source.GoOn)
	case run.Paused:
		return messages.Say("continue"), run.sends(source.Resume)
	}
	return messages.Say("pause"), run.sends(source.Pause)
}

func (t transport) sayStopped() {
	switch {
	case t.run.Scripted:
		t.notice.say(messages.ScriptOver())
	case t.run.can(source.Lessons):
		t.notice.refuse(messages.Say("The run has stopped: r runs it again, and , steps back."))
	default:
		t.notice.refuse(messages.Say("The run has ended. Press , to look back."))
	}
}

func (t transport) page(by int) {
	switch run := t.run; {
	case run.OffScript:
		run.send(source.GoOn)
	case !run.Scripted:
		t.board.Move(by * t.pageRows)
	case by < 0:
		run.send(source.GoBack)
	case run.SceneOver && run.Scene+1 == run.Scenes:
		t.notice.say(messages.ScriptOver())
	default:
		run.send(source.GoOn)
	}
}

func (t transport) setSpeed(speed play.Speed) {
	if speed == t.run.Speed {
		t.notice.refuse(messages.Say("The speed is %s, which is the limit.", speed.String()))
		return
	}
	t.run.send(source.SetSpeed(speed))
}

func (t transport) compare() {
	if scope := (commands{t.parts}).strategyScope(); scope != nil {
		openComparison(t.dialogs, scope.Path, observe.NameOf(t.run.Snapshot, scope))
	}
}
