package workbook

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"

	"canopy/ui/internal/messages"
	"canopy/ui/internal/newfile"
)

const (
	progressFile   = "canopy-practice.json"
	progressFormat = 1
)

// Progress is what canopy remembers in the folder, by the exercises' IDs.
type Progress struct {
	Format int               `json:"format"`
	Passed map[string]string `json:"passed"` // the Sum of the last work that passed
	Hints  map[string]int    `json:"hints"`  // how many the learner has asked for
}

// Passes reports whether exactly this work has passed.
func (p Progress) Passes(w Work) bool { return p.Passed[w.ID] == w.Sum }

// Record takes note of a verdict.
func (p Progress) Record(v Verdict) {
	if v.Outcome == Passed {
		p.Passed[v.ID] = v.Sum
	} else if p.Passes(v.Work) { // it has passed only by chance
		delete(p.Passed, v.ID)
	}
}

// readProgress starts afresh after a damaged file, as the tests can tell again what passes.
func readProgress(dir string) (Progress, error) {
	var stored Progress
	data, _ := os.ReadFile(filepath.Join(dir, progressFile))
	_ = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &stored)
	if stored.Format > progressFormat {
		return stored, Refusal(messages.Say("A newer canopy wrote the exercises in %s. Use that one, or name another folder.", dir))
	}
	p := Progress{progressFormat, map[string]string{}, map[string]int{}}
	maps.Copy(p.Passed, stored.Passed)
	for id, count := range stored.Hints {
		p.Hints[id] = max(0, count)
	}
	return p, nil
}

func (p Progress) encode() []byte {
	data, _ := json.MarshalIndent(p, "", "  ") // it has only strings and numbers
	return append(data, '\n')
}

// Save writes the progress into the folder.
func (b *Book) Save() error {
	return newfile.Replace(filepath.Join(b.Dir, progressFile), b.Progress.encode())
}
