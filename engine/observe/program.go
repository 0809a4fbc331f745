package observe

import "canopy/engine"

// diagnoseProgram gives only what is certain about a plain Go program, also once it has ended.
func diagnoseProgram(s *engine.Snapshot) []Diagnosis {
	var found []Diagnosis
	deadlock := Diagnosis{Kind: AllWait, Count: s.Nodes[0].Below.Alive}
	for i := range s.Nodes {
		n := &s.Nodes[i]
		if n.Go.Leaked {
			found = append(found, Diagnosis{Kind: Leak, Node: n, Count: n.Go.Count})
		}
		if n.Wait != nil && len(deadlock.Others) < 3 {
			deadlock.Others = append(deadlock.Others, n)
		}
	}
	if s.Outcome == engine.OutcomeDeadlock && len(deadlock.Others) > 0 {
		deadlock.Node = deadlock.Others[0]
		return []Diagnosis{deadlock}
	}
	return found
}
