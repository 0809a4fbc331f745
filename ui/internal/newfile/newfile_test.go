package newfile

import (
	"errors"
	"os"
	"testing"
)

func TestReplaceKeepsThePermissions(t *testing.T) {
	name := t.TempDir() + "/slide.svg"
	err := os.WriteFile(name, []byte("old"), 0o600)
	before, _ := os.Stat(name)
	if err := errors.Join(err, Replace(name, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	after, _ := os.Stat(name)
	if data, _ := os.ReadFile(name); string(data) != "new" || after.Mode() != before.Mode() {
		t.Errorf("it holds %q with mode %v, and had mode %v", data, after.Mode(), before.Mode())
	}
}
