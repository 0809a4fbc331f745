package report

import (
	"canopy/engine"
	"canopy/ui/internal/messages"
)

// Program is what the report of a plain Go program adds.
type Program struct {
	ExitStatus *int   `json:"exit_status,omitempty"`
	Signal     string `json:"signal,omitempty"`
	Leaked     int    `json:"leaked"`
	Sites      []Site `json:"sites"`
}

// A Site counts the contexts that one line has made, and who ended them.
type Site struct {
	Name       string `json:"name"`
	Location   string `json:"location"`
	Made       int    `json:"made"`
	ByOwner    int    `json:"by_owner"`
	ByDeadline int    `json:"by_deadline"`
	ByParent   int    `json:"by_parent"`
	ByUser     int    `json:"by_user"`
}

// GoNode is what a context, a goroutine or a channel of a plain Go program adds.
type GoNode struct {
	Count       int    `json:"count"`
	Leaked      bool   `json:"leaked"`
	Started     string `json:"started,omitempty"`
	Guessed     bool   `json:"parent_guessed,omitempty"`
	Library     bool   `json:"library,omitempty"`
	DeadlineMS  int64  `json:"deadline_ms,omitempty"`
	CancelledAt string `json:"cancelled_at,omitempty"`
	Senders     int    `json:"senders_waiting,omitempty"`
	Receivers   int    `json:"receivers_waiting,omitempty"`
}

var goKinds = map[engine.Kind]string{engine.KindScope: "context", engine.KindCoroutine: "goroutine", engine.KindChannel: "channel"}

// addProgram puts the report into the terms of plain Go.
func (r *Report) addProgram(s *engine.Snapshot) {
	r.Program = &Program{Leaked: s.Program.Leaked, Sites: []Site{}}
	if exit := s.Program.Exit; exit != nil {
		r.ExitStatus, r.Signal = &exit.Status, exit.Signal
	}
	for _, site := range s.Program.Sites {
		r.Sites = append(r.Sites, Site{site.Name, site.At.Short(), site.Made, site.ByOwner, site.ByDeadline, site.ByParent, site.ByUser})
	}
	nodes := r.Nodes[:0]
	for i, node := range r.Nodes {
		if n := &s.Nodes[i]; n.Go.Site == nil {
			node.addGo(s, n)
			nodes = append(nodes, node)
		}
	}
	r.Nodes = nodes
}

func (r *Node) addGo(s *engine.Snapshot, n *engine.Node) {
	r.Kind, r.Strategy, r.Location = goKinds[n.Kind], "", new(n.Go.At.Short())
	r.GoNode = &GoNode{
		Count: n.Go.Count, Leaked: n.Go.Leaked, Started: n.Go.Started.Short(),
		Guessed: n.Go.Guessed, Library: n.Go.Library, CancelledAt: n.Go.CancelledAt.Short(),
	}
	if c := n.Channel; c != nil {
		r.Senders, r.Receivers = c.Senders.Waiting, c.Receivers.Waiting
		return
	}
	r.AgeMS = new(max(0, s.Now-n.Go.Born).Milliseconds())
	if n.Wait != nil {
		r.Waits = messages.Wait(n.Wait)
	}
	if n.Scope != nil {
		r.DeadlineMS = n.Scope.Deadline.Milliseconds()
	}
	if n.Cause != nil && n.Cause.Detail != "" {
		r.Cause += ": " + n.Cause.Detail
	}
}
