// Package blueprint defines the document an agent writes to describe a feature,
// and the catalog of an app that the document refers to.
package blueprint

// Version is the blueprint format this build reads and writes.
const Version = 1

// NoApp is the app of a feature that reads only the rows in its own Data.
const NoApp = "none"

// Blueprint describes one feature. It is data only; its logic is CEL.
type Blueprint struct {
	Version     int            `json:"version" jsonschema:"enum=1" jsonschema_description:"Always 1."`
	Title       string         `json:"title" jsonschema_description:"The feature's name in menus and tabs."`
	Description string         `json:"description,omitempty" jsonschema_description:"One sentence under the title."`
	App         string         `json:"app" jsonschema_description:"The app whose data is read, or none."`
	Places      []string       `json:"places,omitempty" jsonschema_description:"Where the widgets appear. Default: the app's first place. Card widgets need none."`
	When        string         `json:"when,omitempty" jsonschema_description:"Condition on page and refs; the feature appears only where it is true."`
	Scope       Scope          `json:"scope,omitempty" jsonschema:"enum=page,enum=all" jsonschema_description:"page (default): in a project's page, entities hold that project's records. all: every record."`
	Refs        map[string]Ref `json:"refs,omitempty" jsonschema_description:"Particular records, each under the ID that expressions use: refs.ID."`
	Data        []Dataset      `json:"data,omitempty" jsonschema_description:"Rows you supply yourself. Only on Graft's own board."`
	Controls    []Control      `json:"controls,omitempty"`
	Queries     []Query        `json:"queries,omitempty"`
	Widgets     []Widget       `json:"widgets"`
	Site        string         `json:"site,omitempty" jsonschema_description:"Written by an export: a digest of the installation that the refs belong to."`
}

// Scope says whether entities narrow to the page that shows the feature.
type Scope string

// The scopes. The zero value means ScopePage.
const (
	ScopePage Scope = "page"
	ScopeAll  Scope = "all"
)

// Ref names one record, so that a vanished one is noticed and an import can rebind it.
type Ref struct {
	Entity string `json:"entity"`
	ID     any    `json:"id" jsonschema:"oneof_type=number;string" jsonschema_description:"The record's id in the app."`
	Name   string `json:"name" jsonschema_description:"The record's name in the app."`
	Within string `json:"within,omitempty" jsonschema_description:"Name of the record it belongs to, such as a column's project. An export fills it in."`
}

// Dataset is a table supplied by the agent instead of read from an app.
type Dataset struct {
	ID     string            `json:"id" jsonschema_description:"Queries read it by this name."`
	AsOf   string            `json:"as_of" jsonschema_description:"The date these rows describe, YYYY-MM-DD."`
	Fields map[string]string `json:"fields" jsonschema_description:"Each field's type: text, number, bool, date or time."`
	Rows   []map[string]any  `json:"rows"`
}

// Control is an input above the widgets. Expressions read it as controls.ID.
type Control struct {
	ID      string   `json:"id"`
	Type    string   `json:"type" jsonschema:"enum=select,enum=multi_select,enum=text,enum=toggle,enum=number,enum=date,enum=date_range"`
	Label   string   `json:"label"`
	From    string   `json:"from,omitempty" jsonschema_description:"Selects: the entity or query that supplies the options."`
	Field   string   `json:"field,omitempty" jsonschema_description:"Selects: the field whose distinct values are the options. Without it, the records themselves."`
	Options []any    `json:"options,omitempty" jsonschema_description:"Selects: fixed options, all text or all numbers."`
	Default any      `json:"default,omitempty" jsonschema_description:"A fixed first value."`
	Initial string   `json:"initial,omitempty" jsonschema_description:"An expression for the first value, such as me or today. A date_range takes [from, to]."`
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
}
