package setup

import (
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"path/filepath"
	"time"

	"graft/connectors/kanboard"
	"graft/fixtures/redmine"
	redminesite "graft/fixtures/redmine/site"
	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/internal/store"
)

// Sample is a seeded app that runs inside the process.
type Sample struct {
	// App is its name; empty means Kanboard. Any other app's sample keeps its changes in memory only.
	App string
	// Tasks is its size; zero means the default.
	Tasks int
	// Forget keeps confirmed changes in memory only.
	Forget bool
}

// MaxSampleTasks is the largest sample.
const MaxSampleTasks = sample.MaxTasks

// The address is never dialled. It is the preview's, so that links to tasks lead somewhere.
var sampleAccount = kanboard.Account{URL: "http://127.0.0.1:8461/", User: standin.User, Token: standin.Token}

func (s *Sample) accounts() Accounts {
	if s.App == redmineName {
		return Accounts{redmineName: {URL: sampleAccount.URL, User: redmine.User, Token: redmine.Key, Zone: "UTC"}}
	}
	return Accounts{kanboardName: {URL: sampleAccount.URL, User: sampleAccount.User, Token: sampleAccount.Token}}
}

func (s *Sample) home(below string) string {
	if s.Tasks == 0 {
		return filepath.Join(below, "sample")
	}
	return filepath.Join(below, fmt.Sprint("sample-", s.Tasks))
}

// server seeds the data around the moment of its first use, so that every later process finds the same tasks.
func (s *Sample) server(ctx context.Context, db *sql.DB, home string, viewTime time.Time) (http.RoundTripper, error) {
	if viewTime.IsZero() {
		viewTime = time.Now()
	}
	seeded, err := store.SampleSeeded(ctx, db, viewTime)
	if err != nil {
		return nil, err
	}
	if s.App == redmineName { // its journals hold its past
		return redmine.New(redmine.Options{Guest: redmine.User, Data: func(time.Time) *redminesite.Site { return redmine.Sample(s.Tasks)(seeded) }}), nil
	}
	if err := s.addPast(ctx, db, home, seeded); err != nil {
		return nil, err
	}
	options := standin.Options{AutoLogin: true, Data: func(time.Time) *site.Site { return standin.Sample(s.Tasks)(seeded) }}
	if !s.Forget {
		options.Journal = filepath.Join(home, "changes.jsonl")
	}
	return standin.New(options), nil
}
