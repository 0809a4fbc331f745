package attach

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"time"

	"canopy/engine"
)

// After each request a viewer waits this long, or if more, restFactor times what
// its snapshot took. So no query holds the tree's lock for much of the time.
const (
	requestGap = 5 * time.Millisecond
	restFactor = 10
)

// serve answers one viewer. It reads no request until the last reply is written,
// so a viewer that stops reading holds one goroutine and one reply, and no lock.
func (p *publication) serve(ended context.Context, conn net.Conn) {
	defer conn.Close()
	defer context.AfterFunc(ended, func() {
		_ = conn.SetWriteDeadline(time.Now().Add(finalStateWait))
		_ = conn.SetReadDeadline(time.Now())
	})()

	var query engine.Query // the latest, which the final state answers too
	err := send(conn, p.hello)
	for requests := lines(conn, maxRequest); err == nil && requests.Scan(); {
		var r request
		var took time.Duration
		err = json.Unmarshal(requests.Bytes(), &r)
		switch {
		case err != nil:
		case r.Query != nil:
			query = *r.Query
			began := time.Now()
			s := p.snapshot(query)
			took = time.Since(began)
			err = sendSnapshot(conn, s, false)
		case r.Command != nil:
			err = send(conn, p.do(*r.Command))
		default:
			return
		}
		_ = engine.Sleep(ended, min(max(requestGap, restFactor*took), time.Second))
	}
	if err == nil && ended.Err() != nil {
		_ = sendSnapshot(conn, p.snapshot(query), true)
	}
}

func (p *publication) do(c engine.Command) (r reply) {
	if !p.hello.Control {
		return reply{ReadOnly: true}
	}
	defer func() { // an action runs here, outside any coroutine
		if value := recover(); value != nil {
			r.Refusal = clip(fmt.Sprintf("%v panicked: %v", c, value), maxText)
		}
	}()
	if err := p.tree.Do(c); err != nil {
		r = reply{Refusal: clip(err.Error(), maxText), TooLate: errors.Is(err, engine.ErrTooLate)}
		if refusal, ok := errors.AsType[*engine.Refusal](err); ok && r.Refusal == err.Error() {
			r.Template = refusal.Template
		}
		return r
	}
	return reply{}
}

func (p *publication) snapshot(q engine.Query) *engine.Snapshot {
	if q.Changes {
		p.tree.RecordHistory()
	}
	return p.tree.Snapshot(p.clamp(q))
}

func sendSnapshot(conn net.Conn, s *engine.Snapshot, final bool) error {
	for most := maxNodes; ; most /= 2 {
		trim(s, most)
		line, err := json.Marshal(reply{Snapshot: s, Final: final})
		if err != nil {
			return err
		}
		if most == 1 || len(line) < maxReply && (len(line) < maxValues || valuesIn(line) <= maxValues) {
			_, err = conn.Write(append(line, '\n'))
			return err
		}
	}
}

// clamp bounds what q lists. Only a tree of few coroutines is listed without a budget.
func (p *publication) clamp(q engine.Query) engine.Query {
	if q.Budget < 0 || q.Budget > maxNodes || q.Budget == 0 && !p.small() {
		q.Budget = maxNodes
	}
	if q.Recent <= 0 || q.Recent > maxRecent {
		q.Recent = maxRecent
	}
	q.Filter = clip(q.Filter, maxName)

	asked := 0
	for _, count := range q.Show {
		asked += min(max(count, 0), maxNodes)
	}
	for id, count := range q.Show {
		count = min(max(count, 0), maxNodes)
		if asked > maxNodes && count > 0 {
			count = max(count*maxNodes/asked, 1)
		}
		q.Show[id] = count
	}
	return q
}

func (p *publication) small() bool {
	all := p.tree.Snapshot(engine.Query{Budget: 1, Recent: 1}).Nodes[0].Below
	return all.Alive+all.Done+all.Cancelled+all.Failed < maxNodes
}
