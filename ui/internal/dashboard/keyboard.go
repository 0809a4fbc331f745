package dashboard

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"canopy/ui/internal/source"
	"canopy/ui/internal/widget"
)

// A keyboard notices that the terminal has gone, where Bubble Tea would wait forever.
type keyboard struct {
	*os.File
	gone func()
}

func (k keyboard) Read(p []byte) (int, error) {
	n, err := k.File.Read(p)
	if errors.Is(err, io.EOF) || errors.Is(err, syscall.EIO) {
		k.gone()
	}
	return n, err
}

// hangul maps the two-set Korean layout, with and without Shift, back to the keys that were pressed.
var hangul = strings.NewReplacer(strings.Split("ㅂqㅈwㄷeㄱrㅅtㅛyㅕuㅑiㅐoㅔpㅁaㄴsㅇdㄹfㅎgㅗhㅓjㅏkㅣlㅋzㅌxㅊcㅍvㅠbㅜnㅡmㅃqㅉwㄸeㄲrㅆtㅒoㅖp", "")...)

// keysOf splits a message into single keys: keys typed quickly arrive as one.
func keysOf(msg tea.KeyMsg) []tea.KeyMsg {
	if msg.Type != tea.KeyRunes || msg.Paste {
		return []tea.KeyMsg{msg}
	}
	var keys []tea.KeyMsg
	for i, r := range msg.Runes {
		if r == 0 { // Windows reports Alt and Caps Lock by themselves so
			continue
		}
		if msg.Alt && i == 0 { // esc and a key in quick succession
			keys = append(keys, tea.KeyMsg{Type: tea.KeyEsc})
		}
		keys = append(keys, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
	return keys
}

// keyName is what keys are declared by. It ignores Caps Lock. Pasted text is no key.
func keyName(msg tea.KeyMsg) string {
	switch name := msg.String(); {
	case msg.Paste:
		return ""
	case name == " ":
		return "space"
	default:
		return hangul.Replace(strings.ToLower(name))
	}
}

// pressEach carries out the keys in a message, until one of them sets *leave.
func pressEach(msg tea.KeyMsg, keys func() widget.Keys, leave *tea.Cmd) {
	for _, pressed := range keysOf(msg) {
		if key := keys().Find(keyName(pressed)); key != nil && *leave == nil {
			key.Do()
		}
	}
}

// keyPatience is how long a key that only moves or leaves waits for the one before
// it to show. Any other would act on a stale state, so it waits until the run has stalled.
const keyPatience = 30 * time.Millisecond

func isLeaveKey(msg tea.KeyMsg) bool {
	return slices.Contains([]string{"q", "ctrl+c", "ctrl+z"}, keyName(msg))
}

func isMoveKey(msg tea.KeyMsg) bool {
	return slices.Contains([]string{"up", "down", "j", "k", "home", "end", "tab"}, keyName(msg))
}

// heldKeys are taken one at a time, each after the last has had its effect, so
// that "r", "up", "c" typed quickly mean what they do typed slowly.
type heldKeys struct {
	keys  []tea.KeyMsg
	since time.Time // when the first began to wait
}

func (h *heldKeys) add(msg tea.KeyMsg, now time.Time) {
	if len(h.keys) == 0 {
		h.since = now
	}
	h.keys = append(h.keys, keysOf(msg)...)
}

// due returns when the first key stops waiting, or the zero time.
func (h *heldKeys) due(run *feed) time.Time {
	if len(h.keys) == 0 {
		return time.Time{}
	}
	if run.seeking != nil || run.Seeking || run.stalled != "" || isMoveKey(h.keys[0]) || slices.ContainsFunc(h.keys, isLeaveKey) {
		return h.since.Add(keyPatience)
	}
	return h.since.Add(source.StallAfter)
}

func (h *heldKeys) ready(run *feed, now time.Time) bool {
	return len(h.keys) > 0 && (run.settled() || !now.Before(h.due(run)))
}

func (h *heldKeys) next(now time.Time) tea.KeyMsg {
	key := h.keys[0]
	h.keys, h.since = h.keys[1:], now
	return key
}
