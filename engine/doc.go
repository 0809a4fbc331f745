// Package engine runs goroutines as a tree that can be waited on, cancelled
// and watched as a whole.
//
// Most programs need only [Run], [NewPool], [Spawn], [Async], [NewGroup], [NewScope],
// [NewChannel], [Sleep], [Work], [Shield], [Limit] and [Deadline].
//
// A coroutine is a goroutine with a name and a place in the tree. A scope
// holds coroutines, and hangs under the coroutine that opened it, its opener.
// [Run] makes the root scope and returns only when everything below has ended.
// A coroutine's ctx is an ordinary [context.Context], and also says where in
// the tree the caller stands.
//
// A wait point is any call here that can block: [Sleep], [Work], a [Channel]
// operation, an await. Cancellation goes down a branch and is seen at wait
// points, as a [*Cancellation] that says who asked. A coroutine that returns
// any other error has failed, and the [*Failure] meets its scope's [Strategy].
// No failure is dropped: one that nobody collects goes up the tree.
//
// A ctx keeps the contract of package context. It ends when its coroutine and all
// below it have ended, and reports the earliest deadline. Only the ctx behind a
// result, from [Async] or a group, lasts longer, so that a response body can be read.
//
// A [Group] is a scope whose tasks have typed results, with an optional limit
// on how many run at once. A [TaskSet] is a group that forgets each result
// once it has been taken, and a [Pool] is one whose tasks have no results.
//
// The same code runs on two clocks. Under [Run], coroutines are parallel and
// time is the wall clock. Under [Simulate] they take turns in a seeded order
// and time is virtual, so a run can be repeated exactly. [TreeOf] gives
// snapshots of either, and takes commands.
//
// [Spawn], [Async] and the New functions need a ctx that comes from Run or
// Simulate, and panic on any other. Everything else accepts any context.
//
// docs/rules.md states the rules in full.
package engine
