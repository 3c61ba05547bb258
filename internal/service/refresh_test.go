package service_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine/enginetest"
	"graft/engine/table"
	"graft/internal/service"
)

// slowApp has all its data kept, and takes long to refresh it.
type slowApp struct {
	takes time.Duration
	// reloads makes the tasks unread from the start of a refresh until one has ended.
	reloads bool
	unread  atomic.Bool
	// answers makes it busy, not silent.
	answers bool
}

func (*slowApp) Catalog() *blueprint.Catalog { return enginetest.Catalog() }

func (a *slowApp) Read(context.Context, connectors.Need) (*connectors.Reading, error) {
	snapshot := enginetest.Snapshot(enginetest.Records())
	if a.unread.Load() {
		snapshot.Loading = []table.FieldName{{Entity: "tasks"}}
	}
	reading := &connectors.Reading{Snapshot: snapshot, AsOf: time.Now().Add(-time.Hour)}
	if a.answers {
		reading.Answered = time.Now().Add(-time.Second)
	}
	return reading, nil
}

func (a *slowApp) Sync(ctx context.Context, _ connectors.Need, _ connectors.Freshness) error {
	a.unread.Store(a.reloads)
	select {
	case <-time.After(a.takes):
		a.unread.Store(false)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// publish tries a table of tasks with some refs, and says how long that took on the test's own clock.
func publish(t *testing.T, app *slowApp, refCount int, refresh service.Refresh) (result *service.ViewResult, took time.Duration) {
	refs := make([]string, refCount)
	for i := range refs {
		refs[i] = fmt.Sprintf(`"r%d": {"entity": "projects", "id": 2, "name": "Mobile"}`, i)
	}
	document := fmt.Appendf(nil, `{"version": 1, "title": "Tasks", "app": %q, "refs": {%s},
		"widgets": [{"id": "w", "type": "list", "query": "tasks"}]}`, app.Catalog().App, strings.Join(refs, ","))
	synctest.Test(t, func(t *testing.T) {
		home, err := service.OpenHome(t.Context(), t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		defer home.DB.Close()
		started := time.Now()
		s := home.Workspace(service.Config{Apps: []connectors.App{{Source: app}}}).Agent()
		if _, result, err = s.Publish(t.Context(), service.Publication{Document: document, Refresh: refresh}); err != nil {
			t.Fatal(err)
		}
		took = time.Since(started)
	})
	return result, took
}

func TestKeptDataIsShownWithItsAgeWhenTheAppIsSlow(t *testing.T) {
	result, took := publish(t, &slowApp{takes: time.Hour}, 0, service.Refresh{})
	if took != 15*time.Second || !result.Whole() || !result.Stale || !strings.Contains(result.Trouble, "in time") {
		t.Errorf("after %s: %+v", took, result)
	}
}

func TestTheViewsOfOneCallShareItsTime(t *testing.T) {
	if _, took := publish(t, &slowApp{takes: time.Hour}, 10, service.Refresh{Within: 40 * time.Second}); took != 40*time.Second {
		t.Errorf("it took %s", took)
	}
}

func TestARefreshThatLeavesTheViewPartialIsWaitedFor(t *testing.T) {
	if result, _ := publish(t, &slowApp{takes: time.Minute, reloads: true}, 0, service.Refresh{}); !result.Whole() || result.Trouble != "" {
		t.Errorf("got %+v", result)
	}
}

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
