// Package blueprint defines the document an agent writes to describe a feature,
// and the catalog of an app that the document refers to.
package blueprint

// Version is the blueprint format this build reads and writes.
const Version = 1

// NoApp is the app of a feature that reads only the rows in its own Data.
const NoApp = "none"

// Blueprint describes one feature. It is data only; its logic is CEL.
type Blueprint struct {
	Version     int                         `json:"version" jsonschema:"enum=1" jsonschema_description:"The blueprint format."`
	Title       string                      `json:"title" jsonschema_description:"The feature's name in menus and tabs."`
	Description string                      `json:"description,omitempty" jsonschema_description:"One sentence under the title."`
	App         string                      `json:"app" jsonschema_description:"The app whose data is read, or 'none' for a feature that reads only its own 'data' and what it 'uses'."`
	Uses        []string                    `json:"uses,omitempty" jsonschema_description:"Other apps and sources that it reads. A source of one table is read as 'NAME', and anything else as 'NAME.ENTITY'."`
	Places      []string                    `json:"places,omitempty" jsonschema_description:"Where the widgets appear. Card widgets need no place. Default: the app's first place."`
	When        string                      `json:"when,omitempty" jsonschema_description:"A condition on 'page' and 'refs'. The feature appears only where it is true."`
	Scope       Scope                       `json:"scope,omitempty" jsonschema:"enum=page,enum=all" jsonschema_description:"With 'page', entities hold only a project's records while the feature is in that project's page. With 'all', they hold every record. Default: 'page'."`
	Refs        map[string]Ref              `json:"refs,omitempty" jsonschema_description:"Particular records, each under an ID of your choice. Expressions read one as 'refs.ID'."`
	Data        []Dataset                   `json:"data,omitempty" jsonschema_description:"Tables that you supply yourself. They show only on Graft's own board."`
	Tables      []Table                     `json:"tables,omitempty" jsonschema_description:"Small tables that people fill in, such as capacities or holidays."`
	Controls    []Control                   `json:"controls,omitempty" jsonschema_description:"The inputs above the widgets."`
	Queries     []Query                     `json:"queries,omitempty" jsonschema_description:"The tables that are worked out from the data."`
	Widgets     []Widget                    `json:"widgets" jsonschema_description:"What is shown, in this order."`
	Watches     []Watch                     `json:"watches,omitempty" jsonschema_description:"What the feature tells the user of, sends or proposes while nobody is looking."`
	Site        string                      `json:"site,omitempty" jsonschema_description:"An export writes this to identify the installation that the refs belong to."`
	Entered     map[string][]map[string]any `json:"entered,omitempty" jsonschema_description:"On request, an export writes the rows of the tables here. Only an import takes them."`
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
	Entity string `json:"entity" jsonschema_description:"The kind of record, such as 'projects'."`
	ID     any    `json:"id" jsonschema:"oneof_type=number;string" jsonschema_description:"The record's id in the app."`
	Name   string `json:"name" jsonschema_description:"The record's name in the app."`
	Within string `json:"within,omitempty" jsonschema_description:"The name of the record that it belongs to, such as a column's project. An export fills it in."`
}

// Dataset is a table supplied by the agent instead of read from an app.
type Dataset struct {
	ID     string            `json:"id" jsonschema_description:"The name by which queries read it."`
	AsOf   string            `json:"as_of" jsonschema_description:"The date that these rows describe, as YYYY-MM-DD."`
	Fields map[string]string `json:"fields" jsonschema_description:"Each field's name with its type, which is 'text', 'number', 'bool', 'date' or 'time'."`
	Rows   []map[string]any  `json:"rows" jsonschema_description:"The rows, each an object with a value for each field."`
}

// Control is an input above the widgets. Expressions read it as controls.ID.
type Control struct {
	ID      string   `json:"id" jsonschema_description:"Expressions read the control's value as 'controls.ID'."`
	Type    string   `json:"type" jsonschema:"enum=select,enum=multi_select,enum=text,enum=toggle,enum=number,enum=slider,enum=date,enum=date_range" jsonschema_description:"The kind of input."`
	Label   string   `json:"label" jsonschema_description:"The words beside the input."`
	From    string   `json:"from,omitempty" jsonschema_description:"For a select, the entity or query that supplies the options."`
	Field   string   `json:"field,omitempty" jsonschema_description:"For a select, the field of 'from' whose distinct values are the options. Default: the records themselves."`
	Options []any    `json:"options,omitempty" jsonschema_description:"For a select, fixed options, which are all text or all numbers."`
	Default any      `json:"default,omitempty" jsonschema_description:"A fixed value to start with."`
	Initial string   `json:"initial,omitempty" jsonschema_description:"An expression for the value to start with, such as 'me' or 'today'. For a date_range it gives '[from, to]'."`
	Min     *float64 `json:"min,omitempty" jsonschema_description:"For a number or a slider, the lowest value allowed."`
	Max     *float64 `json:"max,omitempty" jsonschema_description:"For a number or a slider, the highest value allowed."`
	Step    *float64 `json:"step,omitempty" jsonschema_description:"For a slider, the distance between two of its values."`
}
