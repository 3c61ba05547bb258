package service

import (
	"context"
	"time"

	"graft/blueprint"
	"graft/connectors"
)

// Status is the state of the connection to the main app.
type Status struct {
	App       string `json:"app"`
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
}

// Status answers from what is kept, without calling the app.
func (s Agent) Status(ctx context.Context) Status {
	app := s.main()
	status := Status{App: app.Catalog().Title, Account: app.Account, Address: app.Address, Link: app.Address, Sample: s.config.Sample}
	if public := s.config.Links.App; public != "" {
		status.Address, status.Link = public, public
	}
	if app.Unavailable != nil {
		status.Trouble = app.Unavailable.Error()
		return status
	}
	status.Connected = true
	reading, err := app.Read(ctx, connectors.Need{})
	if err != nil {
		status.Trouble = s.Explain(err).Error()
		return status
	}
	status.Trouble, status.Warning, status.Locale = s.withoutPaths(reading.Trouble), reading.Warning, reading.Snapshot.Locale
	if reading.Snapshot.Zone != nil {
		status.Zone = reading.Snapshot.Zone.String()
	}
	status.AsOf = instant(reading.AsOf, time.UTC)
	return status
}

// Introduce learns the app user's zone and language, unless they are known. A failure shows in Status.
func (s Owner) Introduce(ctx context.Context) {
	if status := s.Status(ctx); status.Connected && status.AsOf == nil {
		_ = s.main().Sync(ctx, connectors.Need{}, connectors.Recent)
	}
}
