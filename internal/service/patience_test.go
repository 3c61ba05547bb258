package service_test

import (
	"strings"
	"testing"
	"time"

	"graft/internal/service"
)

func TestARefreshIsWaitedForWhileTheAppKeepsAnswering(t *testing.T) {
	sight, took := publish(t, &slowApp{takes: 50 * time.Second, answers: true}, 0, service.Refresh{})
	if took != 50*time.Second || sight.Trouble != "" {
		t.Errorf("after %s: %+v", took, sight)
	}
	sight, took = publish(t, &slowApp{takes: time.Hour, answers: true}, 0, service.Refresh{})
	if took != time.Minute || !sight.Stale || !strings.Contains(sight.Trouble, "not time to read everything") {
		t.Errorf("after %s: %+v", took, sight)
	}
}
