// Package engine compiles a blueprint into a plan, and evaluates a plan over a snapshot into a view.
// It does no I/O, reads no clock and names no app.
package engine

import (
	"slices"
	"time"

	"graft/blueprint"
	"graft/engine/control"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/view"
	"graft/engine/widget"
)

// Plan is a blueprint that has passed every check. Goroutines share it.
type Plan struct {
	doc       *blueprint.Blueprint
	catalog   *blueprint.Catalog
	program   *query.Program
	when      *query.Expr
	controls  *control.Set
	widgets   []*widget.Widget
	result    *widget.QueryResult // in place of widgets, for an ad hoc query
	questions *widget.Questions
	watches   *WatchPlan
	tables    *TablePlan
	places    []string // where the widgets other than card widgets stand
}

// Input is all that a view depends on beside its plan.
type Input struct {
	// Snapshot may be nil for a feature with no app.
	Snapshot *table.Snapshot
	// WhatIf, if set, is that data after a draft.
	WhatIf *WhatIf
	Now    time.Time
	Page   view.Page
	// Place keeps the widgets that belong there; empty keeps all.
	Place  string
	Viewer view.Viewer
	// Entries is what the owner has entered in the input widgets.
	Entries view.Entries
	// Unsaved holds entries that the viewer has just made, which stand in for those in Entries. Null removes one.
	Unsaved view.Entries
	// Locked and Receipt are a card's answer. Outdated says that the feature has a newer revision.
	Locked   *Locked
	Receipt  *view.Receipt
	Outdated bool
	// Tables is what people have entered in the blueprint's own tables, by id.
	Tables map[string]view.Table
	// Audiences says who can see what was entered, by a widget's id or a view.TableName.
	Audiences map[string]view.Audience
	// SharedBy names the feature's author, unless that is the viewer.
	SharedBy string
	// Reviews are those that wait for the owner, if the plan ShowsReviews.
	Reviews []view.Review
	// Cards lists the records on the app's board; nil means all.
	Cards []int64
	// Hidden lists those of them that some feature has hidden.
	Hidden []int64
	// Only keeps one widget, by id. It may be that of the table behind a figure.
	Only string
	// Limit replaces every widget's page size unless it is zero; -1 asks for all rows.
	Limit int
	// Offset is where the rows of an ad hoc query start.
	Offset int

	// Strict is for values that somebody just typed: any that does not fit is an error.
	// Otherwise they are a page's remembered choices, and the view says what is wrong with them.
	Strict bool
	// Warn asks for Output.Warnings and Errors, which cost further evaluation.
	Warn bool
	// TrackClock asks for Output.Expires, which costs a pass over the times that are compared with now.
	TrackClock bool
	// Outgrown, if set, is called once the evaluation needs more than a small share of its limits, and maybe again.
	// It may end the context, which stops the evaluation there.
	Outgrown func() `json:"-"`
	// Asker is whose evaluation this is, for a caller that shares its time among people. It changes no result.
	Asker string `json:"-"`
}

// shownCards is nil when there is no board.
func (in Input) shownCards() []int64 {
	hidden := slices.Sorted(slices.Values(in.Hidden))
	return slices.DeleteFunc(slices.Clone(in.Cards), func(card int64) bool {
		_, found := slices.BinarySearch(hidden, card)
		return found
	})
}

// Output is the result of one evaluation.
type Output struct {
	View view.View
	// Rows is the answer to an ad hoc query: its state, one page of its rows, and their total.
	Rows view.Widget
	// Demand is what the view touched of the fields that are read on demand.
	Demand table.Demand
	// Expires is the first time at which the clock alone may change the view. It is zero if only a new day can.
	Expires time.Time
	// Warnings lists what is probably a mistake in the blueprint.
	Warnings blueprint.Problems
	// Errors lists the widgets that show an error, or will once a control makes them appear.
	Errors blueprint.Problems
}

// NoAppCatalog is the catalog of a feature that reads only its own datasets.
func NoAppCatalog() *blueprint.Catalog { return &blueprint.Catalog{App: blueprint.NoApp} }

// ControlDocs describes each type of control.
func ControlDocs() []query.Doc { return control.Docs() }

// Catalog is the one that the plan was compiled against.
func (p *Plan) Catalog() *blueprint.Catalog { return p.catalog }

// Fields lists what the plan reads, so that only that is fetched.
func (p *Plan) Fields() []table.FieldName { return p.program.Fields() }

// PageOnly says that no record outside the page's scope is read.
func (p *Plan) PageOnly() bool { return p.program.PageOnly() }
