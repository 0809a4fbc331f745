package play

// CountPauses returns how many pauses the scenes have.
func CountPauses(scenes ...Scene) (count int) {
	for i := range scenes {
		count += len(pausesOf(scenes[i].Marks))
	}
	return count
}

// pausesOf returns the indexes of the pauses among marks.
func pausesOf(marks []Mark) (pauses []int) {
	for i, mark := range marks {
		if mark.Kind == MarkPause {
			pauses = append(pauses, i)
		}
	}
	return pauses
}

// StartAt opens the scene at an index, and skips to its pause of that number.
// Pause 0 is the scene's start.
func (p *Player) StartAt(index, pause int) {
	switch {
	case pause > 0:
		p.returnTo(index, pausesOf(p.script.scenes[index].Marks)[pause-1])
	case index != p.script.index:
		p.open(index)
	}
}
