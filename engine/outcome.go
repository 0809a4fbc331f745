package engine

// conclude is called when the scope is empty, and reports whether it has ended.
func (s *Scope) conclude() bool {
	n := s.node
	ends := s.sealed || n.cause != nil || !n.parent.running
	if s.tasks != nil {
		ends = s.tasks.idle(ends)
	}
	if !ends {
		n.answerWaiters(nil)
		return false
	}
	if s.tasks != nil {
		s.endedGroup, s.tasks = s.tasks.freeze(), nil
	}
	switch {
	case s.failed:
		n.more().carries = s.faults
		n.settle(Failed, s.failure())
	case s.stopped() != nil:
		n.settle(Cancelled, n.cause)
	default:
		n.settle(Done, nil)
	}
	return true
}

// stopped returns the scope's cancellation, unless that only ended a race.
func (s *Scope) stopped() *Cancellation {
	if n := s.node; n.cause != nil && (n.cause.Reason != ByRace || n.cause.origin != n) {
		return n.cause
	}
	return nil
}

func (s *Scope) failure() error {
	if len(s.faults) == 0 {
		return s.node.cause
	}
	if len(s.faults) == 1 && s.bodyErr != nil && s.bodyErr.Stack == "" && s.node.parent == nil {
		return s.bodyErr.Err
	}
	return combine(s.faults).err
}
