package setup

import (
	"context"
	"os"
	"path/filepath"
	"sync"

	"graft/connectors"
	"graft/internal/store"
)

// OwnSources lends the sources of a person's home to a preview, which has a home of its own.
// It opens that home only once a blueprint uses something, and never creates it.
type OwnSources struct {
	session Session
	once    sync.Once
	graft   *Graft
	err     error
}

func (o *OwnSources) list(ctx context.Context) ([]connectors.App, error) {
	o.once.Do(func() {
		var options Options
		if options, o.err = FromEnvironment(); o.err != nil {
			return
		}
		if _, missing := os.Stat(filepath.Join(options.Home, store.FileName)); missing == nil {
			o.graft, o.err = o.session.Open(ctx, options)
		}
	})
	if o.graft == nil {
		return nil, o.err
	}
	return o.graft.Workspace.Sources(ctx)
}

// Close releases the home, if it was opened.
func (o *OwnSources) Close() error { return o.session.Close() }
