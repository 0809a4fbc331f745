package practice

// Exercises returns the exercises in the order in which to do them.
func Exercises() []Exercise {
	return []Exercise{{
		ID: "01-deaf-loop", File: "poll.go", Title: "A loop that ignores its ctx",
		Hints: []string{
			"A cancel stops nothing by itself. Which line of Wait looks at ctx?",
			"time.Sleep cannot be interrupted. To check ctx.Err() before it is not enough, because the cancel may come during the sleep.",
			"Replace the sleep with a select on two channels: time.After(interval) and ctx.Done().",
		},
		Rule: "A cancel is only a request. Wherever a loop waits, it must also wait for ctx.Done().",
	}, {
		ID: "02-background", File: "quote.go", Title: "context.Background() in a request",
		Hints: []string{
			"A cancel goes down from a context to those that were made from it. What was lookup made from?",
			"context.Background() is never cancelled. The lookup needs both the request's cancel and its own limit.",
			"Pass ctx to unitPrice, and give it to context.WithTimeout as the parent.",
		},
		Rule: "Inside a request, make every context from the request's ctx. In net/http, that is r.Context().",
	}, {
		ID: "03-missing-cancel", File: "lease.go", Title: "A missing cancel",
		Hints: []string{
			"keepRenewing ends when its context does. Who cancels that context, and when?",
			"Hold has two return statements. Follow the one for a failed job.",
			"Defer both calls, so that they run on every way out. The last defer runs first: write defer renewer.Wait() before defer cancel().",
		},
		Rule: "Write defer cancel() as soon as you make a context, and wait for the goroutine that it stops. go vet finds many missing cancels.",
	}, {
		ID: "04-leaked-sender", File: "search.go", Title: "A leaked sender",
		Hints: []string{
			"Search has returned because of the cancel. Who receives from answer when the query ends?",
			"A send on an unbuffered channel waits for a receiver. Go never removes a goroutine that waits forever.",
			"Give the channel room for the one result, so that the send never waits.",
		},
		Rule: "If a receiver may leave, give the channel room for every send, or let the sender select on ctx.Done().",
	}, {
		ID: "05-lost-error", File: "backup.go", Title: "A lost error",
		Hints: []string{
			"How many results are sent, and how many are received?",
			"The fastest upload decides what Backup returns. It must receive one result for each file, also after an error.",
			"Receive len(files) results into a slice, and return errors.Join of them. errors.Join leaves out each nil.",
		},
		Rule: "An error in a goroutine reaches nobody by itself. Whoever starts goroutines collects the result of each one.",
	}, {
		ID: "06-wrong-close", File: "merge.go", Title: "A wrong close",
		Hints: []string{
			"A close means that nobody will send again. Can the goroutine of one log know that?",
			"The channel must be closed once, after all senders have ended. A sync.WaitGroup can tell when that is.",
			"Start the senders with a WaitGroup's Go. In one more goroutine, call Wait and then close the channel.",
		},
		Rule: "With several senders, none of them closes the channel. One goroutine waits for them all, and then closes it.",
	}, {
		ID: "07-unbounded-fan-out", File: "thumbnails.go", Title: "An unbounded fan-out",
		Hints: []string{
			"How many goroutines does the loop start for 40 photos? Where is limit used?",
			"The loop itself must wait for a free place, before it starts the next goroutine.",
			"Call the group's SetLimit before the loop. group.Go then blocks while that many goroutines run.",
		},
		Rule: "When the input decides how many goroutines start, set a limit, and wait before you start each one.",
	}, {
		ID: "08-reused-ctx", File: "checkout.go", Title: "A reused errgroup ctx",
		Hints: []string{
			"There are two contexts here, and both are called ctx. Which one does Save get?",
			"The ctx from errgroup.WithContext is cancelled when Wait returns, also after a success.",
			"Give the group's ctx a name of its own. Pass that to the checks, and the caller's ctx to Save.",
		},
		Rule: "The ctx of an errgroup ends when Wait returns. Give it its own name if any work follows the Wait.",
	}, {
		ID: "09-stuck-feeder", File: "load.go", Title: "A feeder behind dead workers",
		Hints: []string{
			"Each worker returns at its first error. Who receives from queue after that?",
			"The send must also wait for the group's ctx, which the first error cancels. A larger buffer only delays the hang.",
			"Run the feeding loop in group.Go too, with defer close(queue). Select on the send and on ctx.Done(), and there return ctx.Err().",
		},
		Rule: "Make the feeder a member of the group, and let each send select on ctx.Done(). Wait then returns the first error.",
	}, {
		ID: "10-swallowed-cancel", File: "newsletter.go", Title: "A swallowed cancel",
		Hints: []string{
			"What does Send return once ctx has ended, and what does the loop take that to mean?",
			"The error cannot tell you whose time ran out: the mailer's own limit gives context.DeadlineExceeded too. Ask ctx itself.",
			"When Send fails, look at ctx.Err() first. If it is not nil, return it with the bad addresses so far.",
		},
		Rule: "Before you skip or retry after an error, check ctx.Err(). A cancel is not a fault of the item.",
	}, {
		ID: "11-cleanup", File: "booking.go", Title: "Cleanup that is cut short",
		Hints: []string{
			"The payment failed because ctx had ended. What does Release do with the same ctx?",
			"The release needs a context with the values of ctx, but without its cancel. See context.WithoutCancel.",
			"After the payment has failed, make context.WithTimeout(context.WithoutCancel(ctx), releaseLimit), and release with that.",
		},
		Rule: "Cleanup gets context.WithoutCancel(ctx), and a time limit of its own that starts when the cleanup does.",
	}, {
		ID: "12-hedged-request", File: "hedge.go", Title: "A hedged request",
		Hints: []string{
			"There are three faults, and you have fixed each kind before. What stops the loser? Who receives its result? What if the first result is an error?",
			"Make a context for both calls. When Get returns, cancel it, and then wait for both goroutines. Give results room for both sends.",
			"After an error from first, ask second at once. Then receive until a result is good or both have failed, and join the errors.",
		},
		Rule: "When the first answer wins, cancel the losers and wait for them. Leave room for their results, and do not let a failure win.",
	}}
}
