package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"graft/connectors"
	"graft/internal/xslices"
)

// CheckAccess says who the person is in an app, and fails with connectors.ErrRefused once it no longer lets them in.
// With Poll it goes by what is kept, and with Anew it asks the app. With Recent it proves their projects, unless that was
// done within the last minute, and puts away the notices and reviews of those that they have lost.
func (s Agent) CheckAccess(ctx context.Context, name string, freshness connectors.Freshness) (connectors.User, error) {
	app, err := s.findApp(name)
	if err != nil || app.Standing == nil || app.Access == nil {
		return connectors.User{}, cmp.Or(err, app.Unavailable)
	}
	if freshness != connectors.Recent {
		return app.Standing.User(ctx, freshness)
	}
	if err := s.dropLostSources(ctx); err != nil {
		return connectors.User{}, err
	}
	projects, err := app.Access.Projects(ctx)
	if err == nil {
		err = s.whenChanged("/proved/"+app.Catalog().App, projects, func() error { return s.dropLostProjectsOf(ctx, app, projects, true, freshness) })
	}
	if err == nil {
		err = s.proveClearance(ctx, app)
	}
	user, refusal := app.Standing.User(ctx, freshness)
	return user, cmp.Or(refusal, err, s.followClearance(ctx, app, user))
}

// CheckEachAccess is CheckAccess with Recent for every app that the person has an account in. It gives the failures by app.
func (s Agent) CheckEachAccess(ctx context.Context) map[string]error {
	apps := s.accountApps()
	results := make([]error, len(apps))
	var checks sync.WaitGroup // one app that hangs must not use up another's time
	for i, app := range apps {
		checks.Go(func() { _, results[i] = s.CheckAccess(ctx, app.Catalog().App, connectors.Recent) })
	}
	checks.Wait()
	failures := map[string]error{}
	for i, err := range results {
		if err != nil {
			failures[apps[i].Catalog().App] = err
		}
	}
	return failures
}

// InboxStamp changes whenever a notice comes or goes, so that an open inbox drops even the seen ones when access is lost.
func (s Owner) InboxStamp(ctx context.Context) (string, error) { return s.notices().Stamp(ctx) }

// closedApps names the team's apps that a member cannot use at present. Nothing that was read of them is shown meanwhile.
func (s *workspace) closedApps() []string {
	if s.config.Member == "" {
		return nil
	}
	closed := xslices.Filter(s.accountApps(), func(app connectors.App) bool { return app.Unavailable != nil })
	return xslices.Map(closed, func(app connectors.App) string { return app.Catalog().App })
}

// dropLostSources deletes a member's notices, and withholds their reviews, that hold rows of a source which they may no longer read.
func (s *workspace) dropLostSources(ctx context.Context) error {
	if s.config.Member == "" {
		return nil
	}
	usable, err := s.usable()
	if err != nil {
		return err
	}
	names := xslices.Map(usable, usedApp.name)
	return s.whenChanged("/sources", names, func() error {
		return errors.Join(s.notices().ForgetUnusable(ctx, names), s.noAccount.WithholdUnusable(ctx, names))
	})
}

// usedProjects gives each app and source that the feature reads beside its own, with the projects that the person has there.
func (f *Feature) usedProjects(ctx context.Context) map[string][]int64 {
	projects := map[string][]int64{}
	for _, read := range f.outsideReads().Reads {
		if projects[read.App] == nil {
			projects[read.App] = f.app.findUsed(read.App).projects(ctx)
		}
	}
	return projects
}

func (u usedApp) projects(ctx context.Context) []int64 {
	return append([]int64{}, wiredApp{App: u.App}.knownProjects(ctx)...)
}

// proveClearance has the app asked for the role of a member whose notices may quote what is restricted.
// That takes a login a minute, which everyone else is spared.
func (s *workspace) proveClearance(ctx context.Context, app wiredApp) error {
	user, err := app.Standing.User(ctx, connectors.Poll)
	if err != nil || user.Clearance == 0 || s.config.Member == "" {
		return err
	}
	noticed, err := s.notices().Projects(ctx, app.Catalog().App)
	if err == nil && len(noticed) > 0 {
		_, err = app.Access.IsAdministrator(ctx)
	}
	return err
}

// followClearance deletes an app's notices when the person's clearance has dropped, since any of them may quote what is now restricted.
func (s *workspace) followClearance(ctx context.Context, app wiredApp, user connectors.User) error {
	if user.ID == 0 { // nothing has been read yet
		return nil
	}
	name := app.Catalog().App
	return s.whenChanged("/clearance/"+name, user.Clearance, func() error {
		return s.notices().SetClearance(ctx, s.config.Member, name, user.Clearance)
	})
}

// whenChanged does some work if a value differs from the last time that it succeeded, and otherwise now and then.
// The key begins with a slash, as no feature's id does.
func (s *workspace) whenChanged(key string, value any, work func() error) error {
	state := fmt.Sprint(time.Now().Truncate(clockEvery), value)
	if last, _ := s.polled.Load(key); last == state {
		return nil
	}
	if err := work(); err != nil {
		return err
	}
	s.polled.Store(key, state)
	return nil
}

// dropLostProjects is the part of a pass that goes by the kept data, and so costs nothing while no project is lost.
func (s *workspace) dropLostProjects(ctx context.Context, freshness connectors.Freshness) error {
	var failures []error
	for _, app := range xslices.Filter(s.apps, func(app wiredApp) bool { return app.Unavailable == nil && app.Catalog().OuterPage() != "" }) {
		// A member's every request and message does this first. Doing it all night too would take a login a minute for each.
		if s.config.Member == "" || freshness != connectors.Poll {
			inUse, _ := app.projectsIn(ctx, app.projectsNeed("id")) // the list of archived ones may be old
			failures = append(failures, s.dropLostProjectsOf(ctx, app, inUse, false, freshness))
		}
		if app.Standing != nil {
			user, _ := app.Standing.User(ctx, connectors.Poll) // the watches tell of a refusal
			failures = append(failures, s.followClearance(ctx, app, user))
		}
	}
	return errors.Join(failures...)
}

// dropLostProjectsOf deletes the notices, and withholds the reviews, that hold data of a project which an app no longer lists for the person.
// While the app cannot be read, none is lost unless the known ones are proved to be all.
func (s *workspace) dropLostProjectsOf(ctx context.Context, app wiredApp, known []int64, isProved bool, freshness connectors.Freshness) error {
	held, err := s.notices().Projects(ctx, app.Catalog().App)
	if err != nil {
		return err
	}
	var withheld []int64
	if app.ledger != nil {
		var shown []int64
		shown, withheld, err = app.ledger.Projects(ctx)
		if err != nil {
			return err
		}
		held = append(held, shown...)
	}
	copied, lostCopies, err := s.noAccount.UsedProjects(ctx, app.Catalog().App)
	if err != nil {
		return err
	}
	lost, listed, isSure := app.lostAmong(ctx, append(held, copied...), known, freshness)
	if !isSure && !isProved {
		lost = nil
	}
	if len(lost) > 0 {
		err = s.notices().Forget(ctx, app.Catalog().App, lost)
	}
	if app.ledger != nil && (len(lost) > 0 || len(withheld) > 0) {
		err = errors.Join(err, app.ledger.Withhold(ctx, lost, listed))
	}
	if len(lost) > 0 || len(lostCopies) > 0 {
		err = errors.Join(err, s.noAccount.WithholdUsed(ctx, app.Catalog().App, lost, listed))
	}
	return cmp.Or(err, ctx.Err())
}

// lostAmong gives those of some projects that the app no longer lists for the person, and those that it does list.
// It calls the app only when the kept data lacks one. If that fails, the answer is not sure.
func (a wiredApp) lostAmong(ctx context.Context, held, known []int64, freshness connectors.Freshness) (lost, listed []int64, isSure bool) {
	lost, listed = without(held, known), known
	// An archived project is not lost, and is listed only when all are asked for.
	all, e := a.projectsNeed(""), evaluation{app: a}
	for _, freshness := range []connectors.Freshness{min(freshness, connectors.Recent), connectors.Anew} {
		if len(lost) == 0 || e.syncWhileAnswering(ctx, all, freshness) != nil {
			return lost, listed, len(lost) == 0 // the watches tell of a failure
		}
		ids, whole := a.projectsIn(ctx, all)
		if !whole {
			return lost, listed, false
		}
		lost, listed = without(lost, ids), ids
	}
	return lost, listed, true
}

func without(ids, others []int64) []int64 {
	return xslices.Filter(ids, func(id int64) bool { return !slices.Contains(others, id) })
}
