package logs_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"strings"
	"syscall"
	"testing"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/internal/transport/logs"
)

func TestAValueIsLoggedAsItsKindAlone(t *testing.T) {
	const secret = "SECRET"
	for want, value := range map[string]any{
		"*errors.errorString":                  errors.New(secret),
		"Kanboard: refused":                    fmt.Errorf("%s: %w", secret, &rpc.Error{Cause: rpc.ErrRefused, Message: secret}),
		"context deadline exceeded":            &url.Error{URL: "https://hooks.example/" + secret, Err: context.DeadlineExceeded},
		"{task} is gone.; *errors.errorString": blueprint.Say("{task} is gone.", "task", secret).Err(),
		"no space left on device; EOF":         errors.Join(&fs.PathError{Path: secret, Err: syscall.ENOSPC}, io.EOF),
		"blueprint.Problems":                   blueprint.Problems{{Message: secret}},
		"[]string":                             []string{secret},
	} {
		var text strings.Builder
		log := logs.New(&text)
		log.Warn("failed", "error", value, "panic", secret, "count", 3)
		log.Flush()
		var line map[string]any
		if err := json.Unmarshal([]byte(text.String()), &line); err != nil || strings.Contains(text.String(), secret) || line["error"] != want || line["level"] != "WARN" || line["count"] != 3.0 {
			t.Errorf("want %q in %s", want, &text)
		}
	}
}

func TestAStalledStreamHoldsNobodyUp(t *testing.T) {
	unread, stream := io.Pipe()
	defer unread.Close()
	log := logs.New(stream)
	for range 2000 {
		log.Info("a line")
	}
	if log.Dropped() == 0 {
		t.Error("no line was counted as dropped")
	}
}
