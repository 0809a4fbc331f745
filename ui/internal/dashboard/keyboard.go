package dashboard

import (
	"errors"
	"io"
	"os"
	"strings"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"
)

// A keyboard notices that the terminal has gone, where Bubble Tea would wait on.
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

// hangul maps the two-set Korean layout back to the keys that were pressed.
var hangul = strings.NewReplacer(strings.Split("ㅂqㅈwㄷeㄱrㅅtㅛyㅕuㅑiㅐoㅔpㅁaㄴsㅇdㄹfㅎgㅗhㅓjㅏkㅣlㅋzㅌxㅊcㅍvㅠbㅜnㅡm", "")...)

// keysOf splits a message into single keys: keys typed quickly arrive as one.
func keysOf(msg tea.KeyMsg) []tea.KeyMsg {
	if msg.Type != tea.KeyRunes || msg.Paste {
		return []tea.KeyMsg{msg}
	}
	var keys []tea.KeyMsg
	for i, r := range msg.Runes {
		if msg.Alt && i == 0 { // esc and a key in quick succession
			keys = append(keys, tea.KeyMsg{Type: tea.KeyEsc})
		}
		keys = append(keys, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
	return keys
}

// keyName is what actions are bound to. Pasted text is no key.
func keyName(msg tea.KeyMsg) string {
	if msg.Paste {
		return ""
	}
	return hangul.Replace(msg.String())
}
