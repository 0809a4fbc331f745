package launch

import (
	"testing"

	"canopy/engine/watch"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/report"
)

func TestAdviceIsKoreanButNotInAReport(t *testing.T) {
	messages.Use(messages.Korean())
	defer messages.Use(nil)
	err := NotBuilt(watch.ErrNoTests, "./app")
	reported := report.OfFailedBuild("./app", err).Errors[0].Message
	if reported != "./app has no tests." || err.Error() != "./app: 테스트가 없습니다." {
		t.Errorf("the report has %q, and the user reads %q", reported, err)
	}
}
