// Package widget compiles and evaluates a blueprint's widgets.
//
// A type of widget is one file here and one entry in kinds; progress.go is a short one to start from. The file declares:
//   - a Kind, with the widget's documentation and the keys that it takes. Each key is a field of blueprint.Widget.
//   - a Compile function, which asks a Builder for fields and a Sheet, and returns the function that fills a view.Widget.
//   - if the renderer needs more than the rows, a body: an exported struct with JSON tags.
//     "make generate" writes its TypeScript type into renderer/src/generated/widget.ts.
//
// Its component is one file in renderer/src/widgets, with an entry in index.ts there. The text, CSV and Markdown
// forms are made from its fields and rows. A test asks for an example in fixtures/blueprints/gallery.
package widget

import (
	"slices"

	"graft/engine/view"
)

// Kind is one type of widget.
type Kind struct {
	Name string
	Doc  string
	// Keys lists what it takes beside CommonKeys. Any other key is refused.
	Keys []Key
	// Example is one widget, as JSON.
	Example string
	// OnCards says that it decorates the app's own board instead of standing in a place.
	OnCards bool
	// OwnBoard says that it may stand only on Graft's own board.
	OwnBoard bool
	// AlsoInApp lifts that where the blueprint names a place in the app.
	AlsoInApp bool
	// Compile is called once the required keys are there and the query, if named, has compiled.
	// It reports problems through the builder; what it returns is used only if there are none.
	Compile func(b *Builder) Evaluator
}

// Key is one key of a widget in a blueprint.
type Key struct {
	Name     string
	Doc      string
	Required bool
}

// Evaluator fills in a widget's fields, rows and body. After an error, none of them is shown.
type Evaluator func(c *Context, out *view.Widget) error

// Keys that several kinds take.
var (
	queryKey        = Key{Name: "query", Doc: "The query or entity to show.", Required: true}
	emptyKey        = Key{Name: "empty", Doc: "What to say when there are no rows."}
	tonesKey        = Key{Name: "tones", Doc: "[{when, tone}]: colours a row by the first rule that holds."}
	actionsKey      = Key{Name: "actions", Doc: "[{type, label?, when?, on?, set?, compute?}]: changes the viewer may propose."}
	requiredKey     = Key{Name: "required", Doc: "A card cannot be sent without it."}
	pageSizeKey     = Key{Name: "page_size", Doc: "Rows on a page. Default: 25."}
	drillColumnsKey = Key{Name: "columns", Doc: "Columns of the table that a click on a figure opens: the rows behind it."}
	drillActionsKey = Key{Name: "actions", Doc: "Actions on the rows behind a figure."}
)

func kinds() []Kind {
	return []Kind{
		metricsKind,
		tableKind,
		listKind,
		pivotKind,
		textKind,
		reviewsKind,
		archiveKind,
		notesKind,
		checklistKind,
		choiceKind,
		formKind,
		submitKind,
		tableEditorKind,
		barKind, lineKind, areaKind, histogramKind, scatterKind, coneKind, pieKind, donutKind, progressKind,
		boardKind, calendarKind, timelineKind, graphKind,
		badgeKind, cardProgressKind, highlightKind, cardListKind, columnFigureKind, cardFilterKind, cardOrderKind,
	}
}

// Docs describes every type of widget.
func Docs() []Kind { return kinds() }

// CommonKeys lists the keys that every type of widget takes.
func CommonKeys() []Key {
	return []Key{
		{Name: "id", Doc: "A name that no other widget has.", Required: true},
		{Name: "type", Doc: "One of the widget types.", Required: true},
		{Name: "title", Doc: "A heading."},
		{Name: "width", Doc: "Its share of the row: 'full', 'two_thirds', 'half' or 'third'. Default: 'full'."},
		{Name: "tab", Doc: "Widgets with the same tab title share a tab; those with none stand above the tabs."},
		{Name: "step", Doc: "Like 'tab', but the steps are gone through in order, with Next and Back."},
		{Name: "when", Doc: "A condition on 'controls', 'answers' and 'page'. The widget appears only while it is true."},
	}
}

func (k Kind) takes(name string) bool {
	return slices.ContainsFunc(slices.Concat(k.Keys, CommonKeys()), func(key Key) bool { return key.Name == name })
}

// Sorts says whether a type of widget orders its rows by WidgetState.Sort.
func Sorts(name string) bool {
	return slices.Contains([]string{tableKind.Name, listKind.Name, timelineKind.Name, tableEditorKind.Name}, name)
}

// Searches says whether a type of widget narrows its rows by WidgetState.Search.
func Searches(name string) bool { return Sorts(name) || name == boardKind.Name }
