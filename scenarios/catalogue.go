package scenarios

import (
	"fmt"
	"strings"
)

// All returns the built-in lessons in the order of the course, and then the sandbox.
func All() []*Lesson {
	return []*Lesson{
		orphansLesson,
		scopeLesson,
		cancelTreeLesson,
		cooperativeLesson,
		deadlineLesson,
		failTogetherLesson,
		neededLesson,
		isolateLesson,
		backpressureLesson,
		timeoutLesson,
		cleanupLesson,
		causeLesson,
		restartLesson,
		ownerLesson,
		allLesson,
		raceLesson,
		anyLesson,
		limitLesson,
		memoryLesson,
		deadlockLesson,
		serviceLesson,
		importLesson,
		sandboxLesson,
	}
}

// Find returns the lesson with that ID among lessons, in any letter case.
func Find(lessons []*Lesson, id string) (*Lesson, error) {
	var ids []string
	for _, lesson := range lessons {
		ids = append(ids, lesson.ID)
	}
	if i := indexOf(ids, id); i >= 0 {
		return lessons[i], nil
	}
	return nil, fmt.Errorf("there is no lesson %q; choose from %s", id, strings.Join(ids, ", "))
}
