// Package progress keeps what a learner has done in the course, from one launch to the next.
package progress

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/adrg/xdg"

	"canopy/scenarios"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/newfile"
)

const formatVersion = 1

// A Record is what the learner has done in one lesson. Only first tries count.
type Record struct {
	Finished bool `json:"finished,omitempty"`
	Answer   *Try `json:"answer,omitempty"` // to the question
	Fix      *Try `json:"fix,omitempty"`
}

// A Try is a choice that has been marked.
type Try struct {
	Choice string `json:"choice"` // the answer's English text, or the fix's version
	Right  bool   `json:"right"`
}

type contents struct {
	Version int               `json:"version"`
	Lessons map[string]Record `json:"lessons"`
}

// A Book holds a record for each lesson. The zero Book keeps them in memory only.
// Its errors are sentences for the learner, and the course goes on after them.
type Book struct {
	path    string // "" if nothing is to be saved
	lessons map[string]Record
}

// Path returns the file in the user's state folder.
func Path() string { return filepath.Join(xdg.StateHome, "canopy", "progress.json") }

// Open returns a book that works even if there is an error too.
func Open(path string) (*Book, error) {
	b := &Book{path: path}
	return b, b.read()
}

// Reset forgets what the file at path holds.
func Reset(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// read adds the file's records. It leaves a file that it cannot use unharmed.
func (b *Book) read() error {
	data, err := os.ReadFile(b.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return b.stopSaving(err)
	}
	var saved contents
	damage := json.Unmarshal(data, &saved)
	switch {
	case saved.Version > formatVersion:
		b.path = ""
		return errors.New(messages.Say("A newer canopy saved your progress. This one cannot read it, and will not change it."))
	case damage != nil || saved.Version != formatVersion:
		if err := os.Rename(b.path, b.path+".damaged"); err != nil {
			return b.stopSaving(err)
		}
		return errors.New(messages.Say("Your progress file was damaged, so canopy starts a new one. The old one is %s.", b.path+".damaged"))
	}
	for id, record := range saved.Lessons {
		b.add(id, record)
	}
	return nil
}

func (b *Book) stopSaving(cause error) error {
	b.path = ""
	return errors.New(messages.Say("Your progress will not be saved: %v", cause))
}

func (b *Book) add(id string, more Record) {
	r := b.lessons[id]
	if !r.Finished { // after that, the learner has seen the answers
		r = Record{more.Finished, cmp.Or(r.Answer, more.Answer), cmp.Or(r.Fix, more.Fix)}
	}
	if b.lessons == nil {
		b.lessons = map[string]Record{}
	}
	b.lessons[id] = r
}

// Note adds to a lesson's record and saves the book, with what another canopy has saved meanwhile.
func (b *Book) Note(lesson *scenarios.Lesson, more Record) (err error) {
	if b.path != "" {
		err = b.read()
	}
	b.add(lesson.ID, more)
	if b.path == "" {
		return err
	}
	if err := b.write(); err != nil {
		return b.stopSaving(err)
	}
	return err
}

func (b *Book) write() error {
	data, err := json.MarshalIndent(contents{formatVersion, b.lessons}, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(b.path), 0o700); err != nil {
		return err
	}
	return newfile.Replace(b.path, append(data, '\n'))
}

// Of returns a lesson's record.
func (b *Book) Of(lesson *scenarios.Lesson) Record { return b.lessons[lesson.ID] }

// Steps returns the lessons that are steps of the course. The sandbox is none.
func Steps(course []*scenarios.Lesson) []*scenarios.Lesson {
	return slices.DeleteFunc(slices.Clone(course), func(l *scenarios.Lesson) bool { return l.Tree != nil })
}

// Next returns the first step that is not finished, or nil.
func (b *Book) Next(course []*scenarios.Lesson) *scenarios.Lesson {
	for _, lesson := range Steps(course) {
		if !b.Of(lesson).Finished {
			return lesson
		}
	}
	return nil
}
