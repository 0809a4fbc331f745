package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode"

	"canopy/ui/internal/messages"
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
	stem := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '-'
	}, scene.Lesson.ID)
	for n := 1; ; n++ {
		name = fmt.Sprintf("%s-%d.canopy", stem, n)
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return "", err
		}
		if err := errors.Join(play.WriteScript(file, scene), file.Close()); err != nil {
			return "", errors.Join(err, os.Remove(name))
		}
		return name, nil
	}
}
