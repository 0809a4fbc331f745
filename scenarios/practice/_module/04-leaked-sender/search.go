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
// Symptom: the server's memory grows with every search that times out.
//
// Contract: when ctx ends, Search returns ctx's error at once. It does
// not wait for its goroutine, because nothing can stop the query. When
// the query has ended too, no goroutine is left.
func Search(
	ctx context.Context, index Index, words string,
) ([]string, error) {
	answer := make(chan result)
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
