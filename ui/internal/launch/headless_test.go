package launch

import (
	"strings"
	"testing"
)

func TestAReportHoldsNothingThatATerminalObeys(t *testing.T) {
	var out strings.Builder
	if err := PrintReport(&out, "a\x1b\u009b\u202e<서울>"); err != nil || out.String() != `"a\u001b\u009b\u202e<서울>"`+"\n" {
		t.Errorf("got %q, %v", &out, err)
	}
}
