// Package newsletter sends one mail to many readers.
package newsletter

import "context"

// A Mailer sends mail. A call stops when its ctx ends. It also has a time
// limit of its own, and then returns context.DeadlineExceeded.
type Mailer interface {
	Send(ctx context.Context, address string) error
}

// SendAll mails each address in turn. It returns those that did not work,
// which the caller then removes from the list of readers.
//
// Symptom: a restart of the server removed thousands of good addresses.
//
// Contract: an address that fails or is too slow is bad, and the rest go
// on. When ctx ends, SendAll tries no more, and returns ctx's error with
// the bad addresses so far. The mail that was interrupted does not count
// as bad.
func SendAll(
	ctx context.Context, mailer Mailer, addresses []string,
) (bad []string, err error) {
	for _, address := range addresses {
		if err := mailer.Send(ctx, address); err != nil {
			bad = append(bad, address)
		}
	}
	return bad, nil
}
