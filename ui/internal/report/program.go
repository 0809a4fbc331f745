package report

import (
	"canopy/engine"
	"canopy/ui/internal/messages"
)

// Program is what the report of a plain Go program adds.
type Program struct {
	ExitStatus   *int   `json:"exit_status,omitempty"`
	Signal       string `json:"signal,omitempty"`
	LateStatus   *int   `json:"late_exit_status,omitempty"`
	Leaked       int    `json:"leaked"`
	StillRunning int    `json:"still_running"`
	LastLook     bool   `json:"last_look"`
	BuildFailed  bool   `json:"build_failed,omitempty"`
	Sites        []Site `json:"sites"`
}

// OfFailedBuild returns the report of a program that never ran.
func OfFailedBuild(pkg string, err error) Report {
	defer messages.InEnglish()()
	return Report{
		Outcome: engine.OutcomeFailed, Nodes: []Node{}, Errors: []Error{{Path: pkg, Message: err.Error()}},
		Program: &Program{BuildFailed: true, Sites: []Site{}},
	}
}

// A Suite is the report of the tests of several packages.
type Suite struct {
	Outcome      engine.Outcome `json:"outcome"`
	Leaked       int            `json:"leaked"`
	StillRunning int            `json:"still_running"`
	Failed       []string       `json:"failed,omitempty"`
	Packages     []Package      `json:"packages"`
}

// A Package is one part of a [Suite].
type Package struct {
	Package string `json:"package"`
	Passed  bool   `json:"passed"` // false also if only --strict fails it
	Report
}

// Add appends the report of a package.
func (s *Suite) Add(pkg string, r Report, passed bool) {
	s.Packages = append(s.Packages, Package{pkg, passed, r})
	s.Leaked, s.StillRunning = s.Leaked+r.Leaked, s.StillRunning+r.StillRunning
	if !passed {
		s.Failed = append(s.Failed, pkg)
	}
}

// End sets the outcome.
func (s *Suite) End(interrupted bool) {
	switch {
	case interrupted:
		s.Outcome = engine.OutcomeCancelled
	case len(s.Failed) > 0:
		s.Outcome = engine.OutcomeFailed
	default:
		s.Outcome = engine.OutcomeDone
	}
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
	Count        int    `json:"count"`
	Leaked       bool   `json:"leaked"`
	StillRunning bool   `json:"still_running,omitempty"`
	Started      string `json:"started,omitempty"`
	Guessed      bool   `json:"parent_guessed,omitempty"`
	Library      bool   `json:"library,omitempty"`
	DeadlineMS   int64  `json:"deadline_ms,omitempty"`
	CancelledAt  string `json:"cancelled_at,omitempty"`
	Senders      int    `json:"senders_waiting,omitempty"`
	Receivers    int    `json:"receivers_waiting,omitempty"`
}

var goKinds = map[engine.Kind]string{engine.KindScope: "context", engine.KindCoroutine: "goroutine", engine.KindChannel: "channel"}

// addProgram puts the report into the terms of plain Go.
func (r *Report) addProgram(s *engine.Snapshot) {
	r.Program = &Program{Leaked: s.Program.Leaked, StillRunning: s.Program.Unfinished, LastLook: s.Program.Checked, Sites: []Site{}}
	if exit := s.Program.Exit; exit != nil {
		r.ExitStatus, r.Signal = &exit.Status, exit.Signal
	}
	if late := s.Program.LateExit; late != nil {
		r.LateStatus = &late.Status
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
		Count: n.Go.Count, Leaked: n.Go.Leaked, StillRunning: n.Go.Unfinished, Started: n.Go.Started.Short(),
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
