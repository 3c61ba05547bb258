package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine"
	"graft/internal/xslices"
	"graft/review"
)

// usedApp is an app or a declared source that a blueprint lists in uses.
type usedApp struct {
	connectors.App
	// declared says that it is a source.
	declared bool
}

func (u usedApp) name() string { return u.Catalog().App }

func (u usedApp) title() string { return cmp.Or(u.Catalog().Title, u.name()) }

// usable lists all that a blueprint may name in uses. An app that is not set up is among them, and says so when it is read.
func (s *workspace) usable() (all []usedApp, _ error) {
	for _, app := range s.apps {
		if len(app.Catalog().Entities) > 0 {
			all = append(all, usedApp{App: app.App})
		}
	}
	list := s.sources
	if s.config.Sources != nil {
		list = s.config.Sources
	}
	sources, err := list(context.Background()) // it calls nothing, so there is no wait to cancel
	for _, source := range sources {
		all = append(all, usedApp{App: source, declared: true})
	}
	return all, err
}

// Sources lists the person's sources, for another workspace's Config.
func (w Workspace) Sources(ctx context.Context) ([]connectors.App, error) {
	return w.shared.sources(ctx)
}

// Usable describes the apps that are set up, and the sources that the person may read.
func (s Agent) Usable() ([]*blueprint.Catalog, error) {
	all, err := s.usable()
	return xslices.Map(xslices.Filter(all, func(u usedApp) bool { return u.Unavailable == nil }), usedApp.Catalog), err
}

// findUses finds what a blueprint of an app uses.
func (s *workspace) findUses(own wiredApp, names []string) (used []usedApp, _ error) {
	if len(names) == 0 {
		return nil, nil
	}
	if len(names) > blueprint.MaxUses {
		return nil, blueprint.Problems{{Path: "/uses", Message: fmt.Sprintf("it uses %d apps and sources; the limit is %d", len(names), blueprint.MaxUses)}}
	}
	all, err := s.usable()
	if err != nil {
		return nil, err
	}
	var problems blueprint.Problems
	known := xslices.Map(all, usedApp.name)
	for i, name := range names {
		path, at := fmt.Sprintf("/uses/%d", i), slices.Index(known, name)
		switch {
		case name == own.Catalog().App:
			problems.Add(path, fmt.Sprintf("%q is the blueprint's own app", name), "leave it out, and name its entities without a prefix")
		case slices.Index(names, name) < i:
			problems.Add(path, fmt.Sprintf("%q is listed twice", name), "leave one out")
		case at < 0:
			problems.AddSentence(path, s.notUsable(fmt.Sprintf("%.64s", name)), blueprint.Suggest(name, known))
		default:
			used = append(used, all[at])
		}
	}
	return used, problems.Err()
}

// notUsable is the same for a source that does not exist and one that a member may not read.
func (s *workspace) notUsable(name string) blueprint.Message {
	if s.config.Remote {
		return blueprint.Say("It reads “{name}”, and you have no app or source of that name. An administrator chooses who may read a source.", "name", name)
	}
	return blueprint.Say("It reads “{name}”, and you have no app or source of that name. Add the source, or ask your agent to revise the feature.", "name", name)
}

// sourceCatalogs gives those of the catalogs that can change while a process runs.
func sourceCatalogs(used []usedApp) []*blueprint.Catalog {
	return xslices.Map(xslices.Filter(used, func(u usedApp) bool { return u.declared }), usedApp.Catalog)
}

// catalogUsing is the catalog against which a blueprint of the app is compiled.
func (a wiredApp) catalogUsing(used []usedApp) *blueprint.Catalog {
	if len(used) == 0 {
		return a.Catalog()
	}
	return a.Catalog().Using(xslices.Map(used, usedApp.Catalog)...)
}

// join gives an app that also reads the used ones. catalog is the plan's.
func (s *workspace) join(app wiredApp, used []usedApp, catalog *blueprint.Catalog) wiredApp {
	if len(used) > 0 {
		app.Source, app.used = &joinedSource{own: app.Source, used: used, catalog: catalog, service: s}, used
	}
	return app
}

// unlistedUses names the apps and sources that some queries read, and that are not in uses. Any name that the blueprint or its app has is not one.
func (s *workspace) unlistedUses(own wiredApp, spec *blueprint.Blueprint) (names []string) {
	all, _ := s.usable() // without the sources, the queries are told that they name nothing
	known := xslices.Map(all, usedApp.name)
	for _, query := range spec.Queries {
		for _, from := range query.Sources() {
			_, isEntity := own.Catalog().Entity(from)
			isQuery := from != query.ID && slices.ContainsFunc(spec.Queries, func(other blueprint.Query) bool { return other.ID == from })
			app, _ := blueprint.SplitUsed(from)
			name := cmp.Or(app, from)
			if !isEntity && !isQuery && slices.Contains(known, name) && name != own.Catalog().App && !slices.Contains(spec.Uses, name) {
				names = withNew(names, name)
			}
		}
	}
	return names
}

// hintAtUses adds to a blueprint's problems the reason why a name in another app or a source is not known.
func (s *workspace) hintAtUses(own wiredApp, used []usedApp, spec *blueprint.Blueprint, err error) error {
	problems, isProblems := errors.AsType[blueprint.Problems](err)
	if !isProblems {
		return err
	}
	for _, name := range s.unlistedUses(own, spec) {
		problems.Add("/uses", fmt.Sprintf("a query reads %q, which is not in uses", name), fmt.Sprintf("add %q to uses", name))
	}
	for _, app := range used {
		for _, entity := range app.Catalog().Entities {
			name := blueprint.UsedName(app.name(), entity.Name)
			if entity.Recorded != nil && slices.ContainsFunc(spec.Queries, func(q blueprint.Query) bool { return slices.Contains(q.Sources(), name) }) {
				problems.Add("/uses", name+" comes from history, which is read only for the blueprint's own app", fmt.Sprintf("make %q the app", app.name()))
			}
		}
	}
	return problems
}

// findUsed finds one that the app was joined with.
func (a wiredApp) findUsed(name string) usedApp {
	return a.used[slices.IndexFunc(a.used, func(u usedApp) bool { return u.name() == name })]
}

// explainMisfit words for a person why a saved feature that uses other data no longer compiles.
func explainMisfit(spec *blueprint.Blueprint, err error) error {
	if len(spec.Uses) == 0 || blueprint.SentenceOf(err) != nil {
		return err
	}
	return blueprint.Explain(err, blueprint.Say("It no longer fits what it reads from {sources}, whose tables or fields have changed. Ask your agent to revise the feature.",
		"sources", strings.Join(spec.Uses, ", ")))
}

// outsideData gives what a proposal rests on beside its own app, and tells the owner that it may copy that into the app.
func outsideData(ctx context.Context, app wiredApp, plan *engine.Plan) (uses review.Uses, caveats []review.Message) {
	uses = review.Uses{}
	for _, used := range app.used {
		if len(used.need(connectors.Need{Fields: plan.Fields()}).Fields) > 0 {
			uses[used.name()] = used.projects(ctx)
			caveats = append(caveats, review.Say("These changes were worked out with data from {source}. Whatever they copy from there, other people may then see in {app}.",
				"source", used.title(), "app", app.Catalog().Title))
		}
	}
	return uses, caveats
}
