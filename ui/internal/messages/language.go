package messages

import (
	"embed"
	"encoding/json"
	"io/fs"
	"sync"
	"sync/atomic"
)

// A Catalogue maps English texts to those of another language. A nil one is English.
type Catalogue map[string]string

var inUse atomic.Pointer[Catalogue]

// Use chooses the language of the whole process. What c lacks stays English.
func Use(c Catalogue) { inUse.Store(&c) }

// Tag names the language in use, as a web page does.
func Tag() string {
	if c := inUse.Load(); c != nil && *c != nil {
		return "ko"
	}
	return "en"
}

// InEnglish makes the process speak English until restore is called. It is for
// output that programs read, which is written while no screen is drawn.
func InEnglish() (restore func()) {
	before := inUse.Swap(nil)
	return func() { inUse.Store(before) }
}

//go:embed ko/*.json
var koreanFiles embed.FS

// Korean is read on first use, so English pays nothing for it.
var Korean = sync.OnceValue(func() Catalogue { return read("ko/*.json") })

func read(pattern string) Catalogue {
	all := Catalogue{}
	names, _ := fs.Glob(koreanFiles, pattern)
	for _, name := range names {
		data, _ := koreanFiles.ReadFile(name)
		if err := json.Unmarshal(data, &all); err != nil {
			panic(name + ": " + err.Error())
		}
	}
	return all
}
