// Leak is the program of docs/watch.md. It has a bug on purpose.
package main

import (
	"context"
	"fmt"
	"time"
)

func main() {
	for range 5 {
		fmt.Println(search(context.Background()))
	}
}

func search(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	answer := make(chan string)
	go func() { answer <- query() }()
	select {
	case text := <-answer:
		return text, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func query() string {
	time.Sleep(1500 * time.Millisecond)
	return "found"
}
