package rest

import (
	"context"
	"net/url"
	"strings"
	"sync/atomic"
)

// On SQLite, a write that meets a read in the same Redmine process blocks that process until it times out. So a request that writes goes alone.
// Even a read writes if it is about one project or issue: Redmine puts that project first among the user's recently used ones, unless it is already.

// Visit remembers the project that some reads were last about, so that further ones about it can go side by side.
type Visit struct{ project atomic.Int64 }

// In gives a client for a visit's reads about one project.
func (c *Client) In(visit *Visit, project int64) *Client {
	within := *c
	within.visit, within.project = visit, project
	return &within
}

func isAboutOneProject(path string, query url.Values) bool {
	return strings.HasPrefix(path, "projects/") || strings.HasPrefix(path, "issues/") || query.Has("project_id")
}

func (c *Client) permitFor(ctx context.Context, path string, query url.Values) (release func(), err error) {
	if !isAboutOneProject(path, query) {
		return c.inFlight.Acquire(ctx)
	}
	if c.visit == nil {
		return c.inFlight.AcquireAll(ctx)
	}
	if release, err = c.inFlight.Acquire(ctx); err != nil || c.visit.project.Load() == c.project {
		return release, err
	}
	release()
	if release, err = c.inFlight.AcquireAll(ctx); err == nil {
		c.visit.project.Store(c.project)
	}
	return release, err
}
