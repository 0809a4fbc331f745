// Package observe says what a snapshot means: the story of a run, why a node
// ended, what looks wrong and how far the work has come. It gives typed facts and
// no sentences. Everything here is a function of snapshots alone, so it serves a
// lesson, an import and another process alike.
package observe
