package service

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine/enginetest"
	"graft/engine/view"
)

// fixedApp gives whatever reading the test has put in it.
type fixedApp struct{ reading connectors.Reading }

func (*fixedApp) Catalog() *blueprint.Catalog { return enginetest.Catalog() }

func (*fixedApp) Sync(context.Context, connectors.Need, connectors.Freshness) error { return nil }

func (a *fixedApp) Read(context.Context, connectors.Need) (*connectors.Reading, error) {
	return new(a.reading), nil
}

// poller views one feature again and again, and counts the evaluations: each makes widgets of its own.
type poller struct {
	*testing.T
	owner       Owner
	app         *fixedApp
	id          string
	request     ViewRequest
	evaluations map[*view.Widget]bool
}

func overdueTasks(title string) []byte {
	return fmt.Appendf(nil, `{"version": 1, "title": %q, "app": %q, "queries": [{"id": "late", "from": "tasks", "where": "overdue"}],
		"widgets": [{"id": "w", "type": "table", "query": "late", "columns": [{"field": "subtasks"}]}, {"id": "notes", "type": "notes"}]}`, title, enginetest.Catalog().App)
}

// withPoller runs a test on a clock of its own, which starts at enginetest.Now.
func withPoller(t *testing.T, test func(*poller)) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(enginetest.Now))
		home, err := OpenHome(t.Context(), t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		defer home.DB.Close()
		app := &fixedApp{connectors.Reading{Snapshot: enginetest.Snapshot(enginetest.Records()), Version: "1", AsOf: time.Now()}}
		p := &poller{T: t, owner: home.Workspace(Config{Apps: []connectors.App{{Source: app}}}).Owner(), app: app, evaluations: map[*view.Widget]bool{}}
		p.publish(Publication{Document: overdueTasks("Late")})
		test(p)
	})
}

func (p *poller) publish(publication Publication) {
	feature, _, err := p.owner.Publish(p.Context(), publication)
	if err != nil {
		p.Fatal(err)
	}
	p.id = feature.ID
}

// poll polls twice, and fails unless there have then been that many evaluations in all.
func (p *poller) poll(when string, evaluations int) (result *ViewResult) {
	p.Helper()
	for range 2 {
		feature, err := p.owner.Feature(p.Context(), p.id)
		if err != nil {
			p.Fatal(err)
		}
		result, err = feature.View(p.Context(), p.request)
		if err != nil {
			p.Fatal(err)
		}
		p.evaluations[&result.Widgets[0]] = true
	}
	if len(p.evaluations) != evaluations {
		p.Fatalf("%s: %d evaluations, want %d", when, len(p.evaluations), evaluations)
	}
	return result
}

func TestAViewIsEvaluatedAgainOnlyWhenAnInputChanges(t *testing.T) {
	withPoller(t, func(p *poller) {
		p.poll("at first", 1)
		for i, change := range []func(){
			func() { p.app.reading.Version = "2" },
			func() { p.app.reading.Snapshot.Locale = "de" },
			func() { p.app.reading.Snapshot.Zone = time.UTC },
			func() { p.request.Page = view.Page{"project": 1} },
			func() { p.request.Viewer.Widgets = map[string]view.WidgetState{"w": {Sort: "subtasks"}} },
			func() { p.request.Cards = []int64{} },
			func() { p.publish(Publication{Document: overdueTasks("Later"), ID: p.id, Base: 1}) },
			func() {
				if _, err := p.owner.Enter(p.Context(), p.id, view.Entry{Widget: "notes", Key: "text", Value: "Call Ann"}); err != nil {
					p.Fatal(err)
				}
			},
		} {
			change()
			p.poll(fmt.Sprint("after change ", i), i+2)
		}
	})
}

func TestACachedViewFollowsTheClock(t *testing.T) {
	withPoller(t, func(p *poller) {
		due := time.Date(2027, time.March, 19, 17, 0, 0, 0, enginetest.Zone)
		time.Sleep(time.Until(due.Add(-time.Hour)))
		late := p.poll("at first", 1).Widgets[0].Total
		time.Sleep(time.Hour - time.Second)
		p.poll("just before a task is due", 1)
		time.Sleep(2 * time.Second)
		if got := p.poll("just after", 2).Widgets[0].Total; got != late+1 {
			p.Errorf("%d tasks are overdue, want %d", got, late+1)
		}
		time.Sleep(7*time.Hour - 2*time.Second)
		p.poll("just before midnight", 2)
		time.Sleep(time.Second)
		if got := p.poll("at midnight", 3).Today; got != "2027-03-20" {
			p.Errorf("today is %s", got)
		}
	})
}

func TestACachedViewKeepsItsAgeAndTroubleLive(t *testing.T) {
	withPoller(t, func(p *poller) {
		version := func(result *ViewResult) string {
			version, _, _ := result.Version()
			return version
		}
		first := p.poll("at first", 1)
		time.Sleep(time.Minute)
		p.app.reading.AsOf = time.Now()
		if checked := p.poll("after a check", 1); !checked.AsOf.Equal(time.Now()) || version(checked) != version(first) {
			p.Errorf("as of %s, in version %s", checked.AsOf, version(checked))
		}
		time.Sleep(staleAfter + time.Second)
		stale := p.poll("with no check", 1)
		p.app.reading.Trouble = "no answer"
		troubled := p.poll("in trouble", 1)
		if !stale.Stale || version(stale) == version(first) || troubled.Trouble != "no answer" || version(troubled) == version(stale) {
			p.Errorf("got %+v, then %+v", stale.View, troubled.View)
		}
	})
}

func TestTheViewCacheDropsTheLeastRecentlyUsed(t *testing.T) {
	var cache viewCache
	has := func(key byte) bool {
		_, found := cache.get([32]byte{key})
		return found
	}
	put := func(key byte, size int) { cache.put(cachedView{key: [32]byte{key}, size: size}) }
	put(1, maxCachedBytes/2)
	put(2, maxCachedBytes/2)
	has(1)
	put(3, maxCachedBytes/2)
	put(4, maxCachedBytes+1)
	if !has(1) || has(2) || !has(3) || has(4) {
		t.Errorf("it holds 1: %t, 2: %t, 3: %t, 4: %t", has(1), has(2), has(3), has(4))
	}
	for key := range byte(maxCachedViews + 10) {
		put(key, 1)
	}
	if len(cache.recent) != maxCachedViews {
		t.Errorf("it holds %d views", len(cache.recent))
	}
	cache.recent[0].used = time.Now().Add(-2 * maxIdle)
	idle := cache.recent[0].key[0]
	put(255, 1)
	if has(idle) {
		t.Error("it holds a view that nobody polls")
	}
}
