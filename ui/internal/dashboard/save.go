package dashboard

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode"

	"canopy/ui/internal/play"
)

func (m *model) save() {
	m.withPlayer(func(p *play.Player) {
		name, err := saveScript(p.Scene())
		if err != nil {
			p.Announce("Not saved: " + err.Error())
			return
		}
		p.Announce("Saved. To play it: canopy run --script " + name)
	})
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
