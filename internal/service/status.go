package service

import (
	"context"
	"slices"
	"sync"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/xslices"
)

// Status is the state of the connection to one app.
type Status struct {
	// App is what people call it, and Name what blueprints do.
	App       string `json:"app"`
	Name      string `json:"name"`
	Connected bool   `json:"connected"`
	Account   string `json:"account,omitempty"`
	Sample    bool   `json:"sample,omitempty"`
	// Address is the app's own. Link is where the user opens it, which an adapter may know better.
	Address string `json:"address,omitempty"`
	Link    string `json:"link,omitempty"`
	// Zone and Locale are the app user's, once known.
	Zone   string     `json:"zone,omitempty"`
	Locale string     `json:"locale,omitempty"`
	AsOf   *time.Time `json:"as_of,omitempty"`
	// Trouble is what to do before Graft can read, or why the last read failed.
	Trouble string `json:"trouble,omitempty"`
	// Warning is a fault in the set-up that does not keep Graft from reading.
	Warning *blueprint.Message `json:"warning,omitempty"`
	// HasColumns and HasHistory say that the owner can choose done columns there, and that its past is recorded.
	HasColumns bool `json:"has_columns,omitempty"`
	HasHistory bool `json:"has_history,omitempty"`
	// OwnHistory says that it is not a whole team's. Imports says that history can be brought in from a file.
	OwnHistory bool `json:"own_history,omitempty"`
	Imports    bool `json:"imports,omitempty"`
}

// Status is that of the main app. It answers from what is kept, without calling the app.
func (s Agent) Status(ctx context.Context) Status { return s.statusOf(ctx, s.main()) }

// Statuses is Status for each app that the person has an account in, or is meant to. The main one is first.
func (s Agent) Statuses(ctx context.Context) []Status {
	return xslices.Map(s.accountApps(), func(app connectors.App) Status { return s.statusOf(ctx, app) })
}

func (s *workspace) accountApps() []connectors.App {
	main := s.main()
	others := xslices.Filter(s.config.Apps, func(app connectors.App) bool {
		name := app.Catalog().App
		return name != main.Catalog().App && (app.Account != "" || slices.Contains(s.config.Expected, name))
	})
	return append([]connectors.App{main}, others...)
}

func (s Agent) statusOf(ctx context.Context, app connectors.App) Status {
	catalog := app.Catalog()
	status := Status{App: catalog.Title, Name: catalog.App, Account: app.Account, Address: app.Address, Link: app.Address, Sample: s.config.Sample}
	if public := s.config.Links.Apps[catalog.App]; public != "" {
		status.Address, status.Link = public, public
	}
	if app.Unavailable != nil {
		status.Trouble = InWords(ctx, app.Unavailable)
		return status
	}
	status.Connected, status.HasColumns, status.Imports = true, app.DoneColumns != nil, app.Importer != nil
	status.HasHistory, status.OwnHistory = app.History != nil, app.HasOwnHistory()
	reading, err := app.Read(ctx, connectors.Need{})
	if err != nil {
		status.Trouble = InWords(ctx, s.Explain(err))
		return status
	}
	status.Trouble, status.Warning, status.Locale = WordingFor(ctx).Message(s.withoutPaths(reading.Trouble)), reading.Warning, reading.Snapshot.Locale
	if reading.Snapshot.Zone != nil {
		status.Zone = reading.Snapshot.Zone.String()
	}
	status.AsOf = instant(reading.AsOf, time.UTC)
	return status
}

// Introduce learns the user's zone and language in each app, unless they are known. A failure shows in Statuses.
func (s Owner) Introduce(ctx context.Context) {
	var asking sync.WaitGroup // one app that hangs must not hold up another
	for _, app := range s.accountApps() {
		if status := s.statusOf(ctx, app); status.Connected && status.AsOf == nil {
			asking.Go(func() { _ = app.Sync(ctx, connectors.Need{}, connectors.Recent) })
		}
	}
	asking.Wait()
}
