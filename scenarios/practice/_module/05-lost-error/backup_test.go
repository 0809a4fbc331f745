package backup

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"practice/internal/check"
)

type upload struct {
	takes time.Duration
	err   error
}

type fakeStorage struct {
	uploads map[string]upload
	ended   atomic.Int32 // without a cancel
}

func (s *fakeStorage) Upload(ctx context.Context, file string) error {
	if err := check.Work(ctx, s.uploads[file].takes); err != nil {
		return err
	}
	s.ended.Add(1)
	return s.uploads[file].err
}

func backUp(ctx context.Context, t *check.T, late string, uploads map[string]upload) (ended int, err error) {
	storage := &fakeStorage{uploads: uploads}
	t.Call(7*check.Step, late, func() { err = Backup(ctx, storage, slices.Sorted(maps.Keys(uploads))) })
	return int(storage.ended.Load()), err
}

const slow = "Backup did not return in the time of its slowest upload. The uploads must run at the same time."

func TestReportsEveryFailure(t *testing.T) {
	check.Run(t, func(t *check.T) {
		full, denied := errors.New("disk full"), errors.New("access denied")
		ended, err := backUp(check.Caller(check.Forever), t, slow, map[string]upload{
			"a.txt": {check.Step, nil}, "b.txt": {4 * check.Step, full}, "c.txt": {4 * check.Step, denied}, "d.txt": {5 * check.Step, nil},
		})
		t.Expect(err != nil || ended == 4, "Backup returned nil before all uploads had ended. Two of them fail, and nobody reads their errors.")
		t.Expect(ended == 4, "One upload failed, and Backup did not let the others finish.")
		t.Expect(errors.Is(err, full) && errors.Is(err, denied), "Two uploads failed, but errors.Is does not find both errors in Backup's result.")
	})
}

func TestSucceeds(t *testing.T) {
	check.Run(t, func(t *check.T) {
		ended, err := backUp(check.Caller(check.Forever), t, slow, map[string]upload{"a.txt": {check.Step, nil}, "b.txt": {2 * check.Step, nil}})
		t.Expect(err == nil, "Every upload works, but Backup returned the error %v.", err)
		t.Expect(ended == 2, "Backup returned before all uploads had ended.")
		_, err = backUp(check.Caller(check.Forever), t, "With no files, Backup did not return.", nil)
		t.Expect(err == nil, "With no files, Backup returned the error %q.", err)
	})
}

func TestStopsWhenCtxEnds(t *testing.T) {
	check.Run(t, func(t *check.T) {
		t.ExpectStop("Backup", func(ctx context.Context) error {
			uploads := map[string]upload{"a.txt": {check.Forever, nil}, "b.txt": {check.Forever, nil}}
			return Backup(ctx, &fakeStorage{uploads: uploads}, []string{"a.txt", "b.txt"})
		})
	})
}
