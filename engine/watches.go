package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/schedule"
	"graft/engine/table"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/xslices"
)

// MaxWatches bounds the watches of one feature.
const MaxWatches = 100

// WatchPlan is the plan of a feature's watches. It reads only what they do, and so costs the feature's pages nothing.
type WatchPlan struct {
	*Plan
	Watches []*Watch
	// pageKey is set if the feature appears only in pages of that kind, such as a project's. It is then watched in each of them.
	pageKey string
}

// Watch is one watch that has passed every check.
type Watch struct {
	blueprint.Watch
	// Times is nil without a schedule.
	Times *schedule.Schedule
	// Signature differs whenever the blueprint gives the watch other rows.
	Signature string

	rows *widget.Watched // nil without a query
	// byPage says that the rows differ from page to page.
	byPage bool
}

// IsRule says that the watch proposes a change for its new rows.
func (w *Watch) IsRule() bool { return w.Change != nil }

// IsDigest says that the watch sends the feature at its times.
func (w *Watch) IsDigest() bool { return w.Times != nil && !w.IsRule() }

// Watches is nil for a feature that has none.
func (p *Plan) Watches() *WatchPlan { return p.watches }

// compileWatches adds their problems to those of the plan that shows the feature.
func compileWatches(shown *Plan, problems *blueprint.Problems) *WatchPlan {
	doc, catalog := shown.doc, shown.catalog
	checkIDs("watches", xslices.Map(doc.Watches, func(w blueprint.Watch) string { return w.ID }), widgetID, MaxWatches, problems)
	if len(doc.Watches) == 0 || len(doc.Watches) > MaxWatches {
		return nil
	}
	watched := &WatchPlan{pageKey: shown.onlyPage()}
	plan, err := compile(doc, catalog, nil, func(p *Plan, scope widget.Scope) {
		for i, spec := range doc.Watches {
			watched.Watches = append(watched.Watches, watched.compileWatch(scope, fmt.Sprintf("/watches/%d", i), spec))
		}
		if watched.pageKey != "" {
			scope.Compiler.Referred(catalog.Page[watched.pageKey])
		}
		p.places = shown.Places()
	})
	found, _ := errors.AsType[blueprint.Problems](err)
	*problems, watched.Plan = append(*problems, found...), plan
	return watched
}

// onlyPage gives the catalog's outer page if the feature appears in it, and nowhere outside it.
func (p *Plan) onlyPage() string {
	outer, inOuter := p.catalog.OuterPage(), false
	for _, name := range p.Places() {
		at := slices.IndexFunc(p.catalog.Places, func(place blueprint.Place) bool { return place.Name == name })
		if at < 0 || len(p.catalog.Places[at].Page) == 0 {
			return ""
		}
		inOuter = inOuter || len(p.catalog.Places[at].Page) == 1
	}
	if !inOuter {
		return ""
	}
	return outer
}

func (p *WatchPlan) compileWatch(scope widget.Scope, path string, spec blueprint.Watch) *Watch {
	w, problems := &Watch{Watch: spec}, scope.Problems
	if strings.TrimSpace(spec.Title) == "" || utf8.RuneCountInString(spec.Title) > MaxTitleCharacters {
		problems.Add(path+"/title", fmt.Sprintf("the title must have from 1 to %d characters", MaxTitleCharacters), "say in a few words what the news is")
	}
	if spec.Schedule != "" {
		var err error
		if w.Times, err = schedule.Parse(spec.Schedule); err != nil {
			problems.Add(path+"/schedule", fmt.Sprintf("%.60q cannot be used: %.200s", spec.Schedule, err),
				`write minute, hour, day, month and weekday, as in "0 9 * * 1" for Mondays at nine`)
		}
	}
	switch {
	case spec.Query != "":
		w.rows = widget.CompileWatched(scope, path, spec)
		var paging []any
		if p.pageKey != "" {
			paging = []any{p.pageKey, scope.Doc.When, scope.Doc.Scope}
		}
		w.Signature = fmt.Sprintf("%.8x", sha256.Sum256([]byte(definition(scope.Doc, spec, paging...))))
		w.byPage = w.rows.Query != nil && w.rows.Query.Narrowed() || readsPage(scope.Doc.QueriesBehind(spec.Query))
	case spec.Change != nil || len(spec.Key) > 0:
		problems.Add(path+"/query", "a watch with a change or a key needs a query", "name the query whose rows it is for")
	case spec.Schedule == "":
		problems.Add(path, "a watch needs a query or a schedule", "with a query it tells of new rows, and with a schedule it sends the feature")
	}
	return w
}

var pageRead = regexp.MustCompile(`\bpage\.\w`)

func readsPage(parts ...any) bool { return pageRead.MatchString(jsonText(parts)) }

// jsonText is for parts of a blueprint, which came from JSON.
func jsonText(parts ...any) string {
	encoded, _ := json.Marshal(parts)
	return string(encoded)
}

// definition writes out a watch's queries and some more parts of the blueprint, with the controls and refs that they read.
// The rows of a dataset are data, and not part of it.
func definition(doc *blueprint.Blueprint, spec blueprint.Watch, more ...any) string {
	text := jsonText(doc.App, spec.Query, spec.Key, doc.QueriesBehind(spec.Query), more)
	for _, control := range doc.Controls {
		if strings.Contains(text, "controls."+control.ID) {
			text += jsonText(control.ID, control.Type, control.Default, control.Initial)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(doc.Refs)) {
		if strings.Contains(text, "refs."+name) {
			text += jsonText(name, doc.Refs[name].Entity, doc.Refs[name].ID)
		}
	}
	return text
}

// RuleDefinition writes out all of a blueprint that decides what a rule proposes. It is empty if there is no such watch.
func RuleDefinition(doc *blueprint.Blueprint, id string) string {
	at := slices.IndexFunc(doc.Watches, func(w blueprint.Watch) bool { return w.ID == id })
	if at < 0 {
		return ""
	}
	return definition(doc, doc.Watches[at], doc.When, doc.Scope, doc.Watches[at].Change)
}

// Observed is what some watches found in one snapshot.
type Observed struct {
	// Rows and Errors are by the watch's id.
	Rows   map[string]*widget.Observation
	Errors map[string]error
	// Demand is what was touched of the fields that are read on demand.
	Demand table.Demand
}

// Observe evaluates the queries of the watches that are asked, with each control at its default.
// A watch that met unread data has the error query.ErrLoading.
func (p *WatchPlan) Observe(ctx context.Context, in Input, asked map[string]widget.Question) (Observed, error) {
	out := Observed{Rows: map[string]*widget.Observation{}, Errors: map[string]error{}}
	for id := range asked {
		out.Rows[id] = &widget.Observation{Keys: map[widget.RowKey]bool{}, Targets: map[blueprint.ID]string{}}
	}
	pages, err := p.Pages(ctx, in, &out.Demand)
	for id := range asked {
		out.Errors[id] = err
	}
	for _, w := range p.Watches {
		if question, isAsked := asked[w.ID]; isAsked && err == nil {
			out.Errors[w.ID] = p.observe(ctx, in, pages, w, question, &out)
		}
	}
	return out, ctx.Err()
}

// observe gives a watch a run of its own on each page, so that a costly one does not use up the limits of the others.
// It goes on after an error, to learn of all the details that it needs.
func (p *WatchPlan) observe(ctx context.Context, in Input, pages []view.Page, w *Watch, question widget.Question, out *Observed) (err error) {
	if !w.byPage && len(pages) > 0 {
		pages = []view.Page{nil}
	}
	for _, in.Page = range pages {
		scratch := table.BorrowScratch()
		e := p.start(ctx, in, scratch)
		err = cmp.Or(err, w.rows.Observe(e.Env, in.Page, question, out.Rows[w.ID]))
		out.Demand = out.Demand.With(e.Run.Demand())
		scratch.Return()
	}
	return err
}

// IsLoading says that an error of Observe or Pages means only that some data is not read yet.
func IsLoading(err error) bool { return errors.Is(err, query.ErrLoading) }

// Pages lists the pages in which the feature is watched, and adds to demand what that touched.
// For a feature that also appears outside such pages, it gives one page that is nil.
func (p *WatchPlan) Pages(ctx context.Context, in Input, demand *table.Demand) (pages []view.Page, err error) {
	if p.pageKey == "" {
		return []view.Page{nil}, nil
	}
	if len(in.Snapshot.Loading) > 0 {
		return nil, query.ErrLoading
	}
	records := in.Snapshot.Tables[p.catalog.Page[p.pageKey]]
	for row := range records.Len {
		in.Page = view.Page{p.pageKey: table.IDAt(records.Columns["id"], row).Number()}
		e := p.start(ctx, in, nil)
		holds, failure := widget.Holds(e.Run, p.when)
		*demand, err = demand.With(e.Run.Demand()), cmp.Or(err, failure)
		if holds {
			pages = append(pages, in.Page)
		}
	}
	return pages, err
}

// DependsOnPage says that the feature means nothing outside the pages in which it is watched.
func (p *WatchPlan) DependsOnPage() bool {
	return p.pageKey != "" && (p.doc.When != "" || readsPage(p.doc.Queries, p.doc.Widgets, p.doc.Controls))
}
