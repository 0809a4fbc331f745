// Package search puts a ctx in front of an old library.
package search

import "context"

// An Index is the old library. Nothing can stop a query, but each one
// ends.
type Index interface {
	Query(words string) ([]string, error)
}

type result struct {
	pages []string
	err   error
}

// Search returns the pages that hold some words.
//
// Contract: when ctx ends, Search returns ctx's error at once. It does
// not wait for its goroutine, because nothing can stop the query. When
// the query has ended too, no goroutine is left.
func Search(
	ctx context.Context, index Index, words string,
) ([]string, error) {
	// With room for the result, the send succeeds even if Search has left.
	answer := make(chan result, 1)
	go func() {
		pages, err := index.Query(words)
		answer <- result{pages, err}
	}()
	select {
	case r := <-answer:
		return r.pages, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
