// Package peers times the engine and other libraries on the same work. It is a
// module of its own, so that nobody who uses the engine downloads them.
//
//	go -C engine/peers test                           each work once, for its result
//	go -C engine/peers test -rounds 15                every ratio
//	go -C engine/peers test -run /tasks -rounds 51    one kind of work
//	go -C engine/peers test -run /tasks -rounds 15 -only canopy -cpuprofile cpu.out
//
// Contenders take turns within a round, and a ratio is the median of the
// rounds' own ratios, so a change in the machine's load touches both sides. A
// viewer takes thirty snapshots a second of every live tree meanwhile.
//
// These are tests and not benchmarks because testing/synctest needs a
// *testing.T. They fail on a wrong result, never on a time. They need a Unix.
package peers
