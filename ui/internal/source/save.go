package source

import (
	"bytes"

	"canopy/ui/internal/messages"
	"canopy/ui/internal/newfile"
	"canopy/ui/internal/play"
)

// save returns what to tell the user.
func save(scene play.Scene) string {
	name, err := saveScript(scene)
	if err != nil {
		return messages.Say("Not saved: %v", err)
	}
	return messages.Say("Saved. To play it: canopy run --script %s", name)
}

// saveScript writes a new file in the current folder, and never replaces one.
func saveScript(scene play.Scene) (name string, err error) {
	var script bytes.Buffer
	if err := play.WriteScript(&script, scene); err != nil {
		return "", err
	}
	return newfile.Numbered(scene.Lesson.ID, ".canopy", script.Bytes())
}
