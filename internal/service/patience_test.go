package service_test

import (
	"strings"
	"testing"
	"time"

	"graft/internal/service"
)

func TestARefreshIsWaitedForWhileTheAppKeepsAnswering(t *testing.T) {
	result, took := publish(t, &slowApp{takes: 50 * time.Second, answers: true}, 0, service.Refresh{})
	if took != 50*time.Second || result.Trouble != "" {
		t.Errorf("after %s: %+v", took, result)
	}
	result, took = publish(t, &slowApp{takes: time.Hour, answers: true}, 0, service.Refresh{})
	if took != time.Minute || !result.Stale || !strings.Contains(result.Trouble, "not time to read everything") {
		t.Errorf("after %s: %+v", took, result)
	}
}
