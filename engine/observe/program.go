package observe

import "canopy/engine"

// diagnoseProgram gives only what is certain about a plain Go program, also once it has ended.
func diagnoseProgram(s *engine.Snapshot) []Diagnosis {
	var found []Diagnosis
	deadlock := Diagnosis{Kind: AllWait}
	for i := range s.Nodes {
		n := &s.Nodes[i]
		if n.Go.Leaked {
			found = append(found, Diagnosis{Kind: Leak, Node: n, Count: n.Go.Count})
		}
		if n.Wait != nil {
			deadlock.Count++
			if len(deadlock.Others) < 3 {
				deadlock.Others = append(deadlock.Others, n)
			}
		}
	}
	if s.Outcome == engine.OutcomeDeadlock && deadlock.Count > 0 {
		deadlock.Node = deadlock.Others[0]
		return []Diagnosis{deadlock}
	}
	return found
}
