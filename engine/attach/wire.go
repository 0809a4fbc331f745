package attach

import (
	"bufio"
	"encoding/json"
	"io"
	"time"

	"canopy/engine"
)

// The protocol is one JSON value a line. The program opens with a hello, then
// gives one reply to each request. When the tree ends it sends one more reply,
// unasked and marked Final, and hangs up.
//
// Both ends ignore fields that they do not know, so a new field that may be missing
// needs no new version. Any other change here or in engine.Snapshot does.
const version = 1

const (
	maxViewers = 8
	maxRequest = 256 << 10 // bytes
	maxReply   = 8 << 20   // bytes
	maxValues  = 1 << 18   // in one reply; see valuesIn
)

// A hello keeps Version in every version of the protocol.
type hello struct {
	Version    int
	Name       string
	Executable string
	Started    time.Time
	Control    bool
	Full       bool `json:",omitempty"` // it has no room for this viewer
}

// A request has one of its fields set.
type request struct {
	Query   *engine.Query   `json:",omitempty"`
	Command *engine.Command `json:",omitempty"`
}

type reply struct {
	Snapshot *engine.Snapshot `json:",omitempty"`
	Final    bool             `json:",omitempty"`

	// Why a command was refused.
	ReadOnly bool            `json:",omitempty"`
	TooLate  bool            `json:",omitempty"`
	Refusal  string          `json:",omitempty"`
	Template engine.Template `json:",omitzero"` // of Refusal
}

func send(w io.Writer, message any) error { return json.NewEncoder(w).Encode(message) }

// lines reads whole lines of up to limit bytes. It drops a last line that has
// no end, which is what a peer leaves when it dies in the middle of a write.
func lines(r io.Reader, limit int) *bufio.Scanner {
	s := bufio.NewScanner(r)
	s.Buffer(nil, limit)
	s.Split(func(data []byte, _ bool) (int, []byte, error) { return bufio.ScanLines(data, false) })
	return s
}

// valuesIn counts the commas outside strings. A limit on bytes alone would not
// bound the viewer's memory: the three bytes of "{}," decode to a whole Node.
func valuesIn(line []byte) (count int) {
	quoted := false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == ',' && !quoted:
			count++
		}
	}
	return count
}
