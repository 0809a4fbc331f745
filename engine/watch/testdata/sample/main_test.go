package main

import (
	"context"
	"os"
	"testing"
	"testing/synctest"
	"time"
)

func TestLeaks(*testing.T) { leak() }

func TestRunsInItsFolder(t *testing.T) {
	if _, err := os.Stat("main_test.go"); err != nil {
		t.Fatal(err)
	}
}

func TestBubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		<-ctx.Done()
	})
}
