package source

import (
	"errors"
	"testing"

	"canopy/engine"
	"canopy/engine/attach"
	"canopy/scenarios"
	"canopy/ui/internal/play"
)

func TestALiveTreeSaysWhatItCanDo(t *testing.T) {
	for want, live := range map[Ability]Live{Control: {}, Control | Confirm: {Foreign: true}, Confirm: {Foreign: true, ReadOnly: true}} {
		if got := live.Open().Can(); got != want|LookBack|History {
			t.Errorf("%+v can %07b, want %07b", live, got, want)
		}
	}
}

type endedFeed struct{ Feed }

func (endedFeed) Snapshot(engine.Query) (*engine.Snapshot, error) { return nil, attach.ErrEnded }

func TestALiveTreeRefusesWhatItCannotDo(t *testing.T) {
	r := Live{Feed: endedFeed{}}.Open().Fetch(Request{Commands: []Command{Undo}})
	if !errors.Is(r.Refusal, errors.ErrUnsupported) || !errors.Is(r.Trouble, attach.ErrEnded) {
		t.Errorf("refusal %v, trouble %v", r.Refusal, r.Trouble)
	}
}

func TestASimulationWaitsForTheEndOfItsQuestion(t *testing.T) {
	lesson, _ := scenarios.Find(scenarios.All(), "orphans")
	settings, _ := lesson.Configure(1)
	for _, paused := range []bool{false, true} {
		src := Plan{Scenes: []play.Scene{{Lesson: lesson, Settings: settings}}, Speed: 1, Paused: paused}.Open()
		defer src.Close()
		asked := src.Fetch(Request{})
		begun := src.Fetch(Request{Commands: []Command{Begin}})
		if !asked.Asks || asked.Moving || begun.Moving == paused {
			t.Errorf("with paused %v: asks %v, moves %v and then %v", paused, asked.Asks, asked.Moving, begun.Moving)
		}
	}
}
