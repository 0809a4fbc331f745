// Package merge joins the logs of several servers.
package merge

// A Log is the lines of one server. Its channel is closed after the last.
type Log struct {
	Server string
	Lines  <-chan string
}

// Merge returns one channel with the lines of all logs, each after the
// name of its server. The caller reads that channel until it is closed.
//
// Symptom: the program crashes soon after one of the servers shuts down.
//
// Contract: Merge returns at once, and passes each line on as it comes.
// The channel is closed when every log has ended, also if there are none.
func Merge(logs []Log) <-chan string {
	merged := make(chan string)
	for _, log := range logs {
		go func() {
			for line := range log.Lines {
				merged <- log.Server + ": " + line
			}
			close(merged)
		}()
	}
	return merged
}
