package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/xslices"
)

// recordHistory is the step of a pass that keeps history going while no view is open.
func (s Owner) recordHistory(ctx context.Context, freshness connectors.Freshness) error {
	var failures []error
	for _, app := range s.apps {
		if app.History == nil {
			continue
		}
		if err := app.History.Refresh(ctx, connectors.Need{}, freshness); err != nil && !s.watchesTellOfTrouble(ctx, app) {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

// withHistory finds an app whose history is recorded. No name means the main one.
func (s *workspace) withHistory(name string) (wiredApp, error) {
	app, err := s.findApp(name)
	if err == nil && app.Unavailable == nil && app.History == nil {
		err = fmt.Errorf("no history is recorded for %s", app.Catalog().Title)
	}
	return app, cmp.Or(err, app.Unavailable)
}

// historyToChange is withHistory for someone who may change it. Unless it is their account's own, a team has one for all its members.
func (s *workspace) historyToChange(ctx context.Context, name string) (wiredApp, error) {
	app, err := s.withHistory(name)
	if err != nil || app.HasOwnHistory() {
		return app, err
	}
	return app, s.checkAdministratorOf(ctx, app.App)
}

// HistoryStatus says what is recorded of an app.
func (s Owner) HistoryStatus(ctx context.Context, name string) (connectors.HistoryStatus, error) {
	app, err := s.withHistory(name)
	if err != nil {
		return connectors.HistoryStatus{}, err
	}
	return app.History.Status(ctx)
}

// SetRecording turns the recording of an app's history on or off.
func (s Owner) SetRecording(ctx context.Context, name string, on bool) error {
	app, err := s.historyToChange(ctx, name)
	if err != nil {
		return err
	}
	return app.History.SetRecording(ctx, on)
}

// Forgettable is some history that the owner may be asked to confirm forgetting.
type Forgettable struct {
	connectors.Forgetting
	// App is the name of the app whose history it is.
	App string
	// ProjectName is empty unless it is one project's.
	ProjectName string
}

// FindForgettable reads what the owner wants forgotten of an app: a project by its id or name, and a date in their time zone. Either may be empty.
func (s Owner) FindForgettable(ctx context.Context, app, project, before string) (found Forgettable, err error) {
	found.App = app
	if _, err := s.historyToChange(ctx, app); err != nil {
		return found, err
	}
	if before != "" {
		zone, _ := s.zoneAndLocale(ctx)
		found.Before, err = time.ParseInLocation(time.DateOnly, before, zone)
		if err != nil || found.Before.Unix() <= 0 {
			return found, blueprint.Say("Give the date as year, month and day, such as 2027-03-01.").Err()
		}
	}
	if project != "" {
		status, err := s.HistoryStatus(ctx, app)
		if err != nil {
			return found, err
		}
		named, err := findProjectHistory(status, project)
		if err != nil {
			return found, err
		}
		found.Project, found.ProjectName = named.ID, named.Name
	}
	return found, nil
}

// findProjectHistory takes a project that the account can no longer read by its number alone.
func findProjectHistory(status connectors.HistoryStatus, given string) (connectors.ProjectHistory, error) {
	found := xslices.Filter(status.Projects, func(p connectors.ProjectHistory) bool { return p.ID.String() == given })
	if len(found) == 0 {
		found = xslices.Filter(status.Projects, func(p connectors.ProjectHistory) bool { return strings.EqualFold(p.Name, given) })
	}
	number, _ := strconv.ParseInt(given, 10, 64) // 0 unless it is a number
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return found[0], blueprint.Say("Several projects are called {name}. Give the id of one.", "name", given).Err()
	case number > 0 && status.Hidden > 0:
		id := blueprint.NumberID(number)
		return connectors.ProjectHistory{ID: id, Name: id.Label()}, nil
	default:
		return connectors.ProjectHistory{}, blueprint.Say("No history is recorded for the project {name}.", "name", given).Err()
	}
}

// ForgetHistory deletes history for good, and says how many events that was.
func (s Owner) ForgetHistory(ctx context.Context, what Forgettable) (int, error) {
	app, err := s.historyToChange(ctx, what.App)
	if err != nil {
		return 0, err
	}
	return app.History.Forget(ctx, what.Forgetting)
}
