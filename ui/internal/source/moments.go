package source

import (
	"bytes"
	"compress/flate"
	"encoding/gob"
	"slices"
	"sort"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
)

// The bounds of a live run's past.
const (
	pastTime  = 5 * time.Minute
	pastBytes = 16 << 20

	momentGap   = 100 * time.Millisecond // quick keys fetch more often than is worth keeping
	momentCost  = 64                     // bytes of a moment besides its data
	keptWindow  = 15 * time.Second       // of changes: the most that a timeline shows of a running tree
	keptChanges = 4096
	keptLines   = 100 // of output
	keptOutput  = 16 << 10
)

// A view is all of a State that changes with time.
type view struct {
	Snapshot  *engine.Snapshot
	Diagnoses []observe.Diagnosis
	Summary   []string
	Output    []string
	Changed   []uint64 // the nodes that differ from the moment before
}

// news says how much a moment differs from the one before it.
type news uint8

const (
	onlyTime news = iota
	aChange
	aStop // a failure, a cancellation or a leak
	aFirstLeak
)

// A moment is a compressed view. So its size is known exactly, and the garbage
// collector, which an import shares with the dashboard, need not look into it.
type moment struct {
	at   time.Duration
	news news
	data []byte // never changed
}

func (m moment) open() (v view) {
	if err := gob.NewDecoder(flate.NewReader(bytes.NewReader(m.data))).Decode(&v); err != nil {
		panic(err) // pack has written it
	}
	return v
}

// moments is the recent past of a run, oldest first.
type moments struct {
	list   []moment
	bytes  int
	newest view
	packer *flate.Writer
}

// add keeps a state that is no older than the last. While the run's clock stands
// still, what is new, such as output, waits for the next moment, unless none will come.
func (ms *moments) add(s State) {
	last := len(ms.list) - 1
	if last >= 0 && s.Now <= ms.list[last].at && s.Outcome == engine.OutcomeRunning {
		return
	}
	v := view{Snapshot: withLatestChanges(s.Snapshot), Diagnoses: s.Diagnoses, Summary: s.Summary, Output: latestOutput(s.Output)}
	m := moment{at: s.Now, news: aChange}
	if last >= 0 {
		m.news, v.Changed = compare(ms.newest, v)
		if old := ms.list[last]; m.at <= old.at || last > 0 && m.at-ms.list[last-1].at < momentGap {
			m.news, ms.list, ms.bytes = max(m.news, old.news), ms.list[:last], ms.bytes-old.size()
			v.Changed = slices.Compact(slices.Sorted(slices.Values(slices.Concat(ms.newest.Changed, v.Changed))))
		}
	}
	m.data = ms.pack(v)
	ms.list, ms.bytes, ms.newest = append(ms.list, m), ms.bytes+m.size(), v
	ms.forget()
}

func (m moment) size() int { return cap(m.data) + momentCost }

func (ms *moments) pack(v view) []byte {
	var data bytes.Buffer
	if ms.packer == nil {
		ms.packer, _ = flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	}
	ms.packer.Reset(&data)
	if err := gob.NewEncoder(ms.packer).Encode(v); err != nil {
		panic(err) // a snapshot is plain data
	}
	_ = ms.packer.Close() // into memory
	return bytes.Clone(data.Bytes())
}

// forget keeps the past within its bounds. If bytes run out first, the older half
// loses every second moment, so a busy run still reaches as far back.
func (ms *moments) forget() {
	now := ms.list[len(ms.list)-1].at
	for now-ms.list[0].at > pastTime {
		ms.drop(0)
	}
	for ms.bytes > pastBytes && len(ms.list) > 1 {
		for i := len(ms.list)/2 - 1; i > 1; i -= 2 {
			ms.drop(i)
		}
		ms.drop(min(1, len(ms.list)-2))
	}
}

// drop removes a moment other than the last. The next one then brings its news.
func (ms *moments) drop(i int) {
	ms.bytes -= ms.list[i].size()
	ms.list[i+1].news = max(ms.list[i+1].news, ms.list[i].news)
	ms.list = slices.Delete(ms.list, i, i+1)
}

// after returns the index of the first moment later than a time.
func (ms *moments) after(at time.Duration) int {
	return sort.Search(len(ms.list), func(i int) bool { return ms.list[i].at > at })
}

// find returns the nearest moment with at least that news, before a time (way -1) or after it (1), or -1.
func (ms *moments) find(from time.Duration, way int, least news) int {
	i := ms.after(from)
	if way < 0 {
		i = ms.after(from-1) - 1
	}
	for ; i >= 0 && i < len(ms.list); i += way {
		if ms.list[i].news >= least || i == 0 && least == aChange {
			return i
		}
	}
	return -1
}

func compare(before, after view) (news, []uint64) {
	a, b := before.Snapshot, after.Snapshot
	changed, seen := observe.Compare(a, b).Nodes, lastSeq(a)
	stops := func(e engine.Event) bool {
		return e.Seq > seen && (e.Kind == engine.EventCancel || e.Kind == engine.EventLeak)
	}
	switch {
	case a.Program != nil && a.Program.Leaked == 0 && b.Program.Leaked > 0:
		return aFirstLeak, changed
	case b.FailureCount > a.FailureCount, slices.ContainsFunc(b.Events, stops):
		return aStop, changed
	case len(changed) > 0, lastSeq(b) > seen, !slices.EqualFunc(a.Nodes, b.Nodes, sameCounts), !slices.Equal(a.Counters, b.Counters),
		!slices.Equal(before.Output, after.Output), len(before.Diagnoses) != len(after.Diagnoses):
		return aChange, changed
	}
	return onlyTime, nil
}

func lastSeq(s *engine.Snapshot) int {
	if len(s.Events) == 0 {
		return 0
	}
	return s.Events[len(s.Events)-1].Seq
}

// sameCounts compares what [observe.Compare] does not, since one step of a simulation cannot change it alone.
func sameCounts(a, b engine.Node) bool {
	switch {
	case a.ID != b.ID, a.State != b.State, a.Below != b.Below, a.Count() != b.Count():
		return false
	case a.Channel != nil && b.Channel != nil && a.Channel.Length != b.Channel.Length:
		return false
	case a.Go == nil || b.Go == nil:
		return true
	}
	return a.Go.Count == b.Go.Count && (a.Go.Site == nil || b.Go.Site == nil || *a.Go.Site == *b.Go.Site)
}

// withLatestChanges returns s with only the changes that its timeline can show.
func withLatestChanges(s *engine.Snapshot) *engine.Snapshot {
	first := sort.Search(len(s.Changes), func(i int) bool { return s.Changes[i].At > s.Now-keptWindow })
	first = max(first, len(s.Changes)-keptChanges)
	if first == 0 {
		return s
	}
	cut := *s
	cut.Changes, cut.ChangesFrom = nil, max(s.ChangesFrom, s.Changes[first-1].At)
	channels := map[uint64]bool{} // a channel's lane starts from the length that it last had
	for i := range s.Nodes {
		channels[s.Nodes[i].Traced()] = s.Nodes[i].Channel != nil
	}
	for _, c := range slices.Backward(s.Changes[:first]) {
		if channels[c.Node] {
			cut.Changes, channels[c.Node] = append(cut.Changes, c), false
		}
	}
	slices.Reverse(cut.Changes)
	cut.Changes = append(cut.Changes, s.Changes[first:]...)
	return &cut
}

func latestOutput(lines []string) []string {
	first := len(lines)
	for size := 0; first > 0 && len(lines)-first < keptLines && size < keptOutput; first-- {
		size += len(lines[first-1])
	}
	return lines[first:]
}
