package blueprint

// Widget shows one query. Each type takes its own few of these keys and refuses the rest.
type Widget struct {
	ID    string `json:"id"`
	Type  string `json:"type"`
	Title string `json:"title,omitempty"`
	Query string `json:"query,omitempty" jsonschema_description:"The query or entity to show."`
	Tab   string `json:"tab,omitempty" jsonschema_description:"Widgets with the same tab title share a tab; those with none stand above the tabs."`
	Step  string `json:"step,omitempty" jsonschema_description:"Like tab, but the steps are gone through in order."`
	Width string `json:"width,omitempty" jsonschema:"enum=full,enum=two_thirds,enum=half,enum=third"`
	When  string `json:"when,omitempty" jsonschema_description:"Condition on controls, answers and page; the widget appears only while it is true."`
	Empty string `json:"empty,omitempty" jsonschema_description:"What to say when there are no rows."`

	Cards    []Card   `json:"cards,omitempty"`
	Columns  []Column `json:"columns,omitempty"`
	Group    string   `json:"group,omitempty"`
	Children *Nested  `json:"children,omitempty"`
	Seen     string   `json:"seen,omitempty"`
	PageSize int      `json:"page_size,omitempty" jsonschema:"minimum=1,maximum=200"`

	X       string   `json:"x,omitempty"`
	Y       []string `json:"y,omitempty"`
	Series  string   `json:"series,omitempty"`
	Panel   string   `json:"panel,omitempty"`
	Stacked bool     `json:"stacked,omitempty"`
	Target  string   `json:"target,omitempty"`

	Bucket      *float64  `json:"bucket,omitempty"`
	Percentiles []float64 `json:"percentiles,omitempty"`
	Lines       []Line    `json:"lines,omitempty"`

	Row    string `json:"row,omitempty"`
	Column string `json:"column,omitempty"`
	Op     string `json:"op,omitempty"`

	Card   string `json:"card,omitempty"`
	Label  string `json:"label,omitempty"`
	Value  string `json:"value,omitempty"`
	Max    string `json:"max,omitempty"`
	Format string `json:"format,omitempty"`
	Lane   string `json:"lane,omitempty"`
	Date   string `json:"date,omitempty"`
	Start  string `json:"start,omitempty"`
	End    string `json:"end,omitempty"`
	Zoom   string `json:"zoom,omitempty"`
	After  string `json:"after,omitempty"`
	Before string `json:"before,omitempty"`
	Text   string `json:"text,omitempty"`
	Style  string `json:"style,omitempty"`

	Table   string   `json:"table,omitempty"`
	Options []string `json:"options,omitempty"`
	Inputs  []Input  `json:"inputs,omitempty"`

	Required      bool `json:"required,omitempty"`
	Consequential bool `json:"consequential,omitempty"`

	Tones   []ToneRule `json:"tones,omitempty"`
	Actions []Action   `json:"actions,omitempty"`
}

// Column is one value shown of each row.
type Column struct {
	Field  string     `json:"field" jsonschema_description:"The field or path to show."`
	Label  string     `json:"label,omitempty" jsonschema_description:"The heading. Default: the field's own."`
	Format string     `json:"format,omitempty" jsonschema_description:"How to write the value, such as 'percent' or 'date'. Default: the field's own."`
	Total  string     `json:"total,omitempty" jsonschema:"enum=count,enum=sum,enum=avg,enum=min,enum=max,enum=median,enum=distinct" jsonschema_description:"In a table, a figure under the column and for each group."`
	Tones  []ToneRule `json:"tones,omitempty" jsonschema_description:"Colours the value by the first rule that holds."`
}

// Card is one figure of a metrics widget.
type Card struct {
	Column
	Compare   *Compare   `json:"compare,omitempty" jsonschema_description:"Shows how the figure has changed since an earlier value."`
	Sparkline *Sparkline `json:"sparkline,omitempty" jsonschema_description:"Draws a small line chart under the figure."`
}

// Compare names the earlier value of a card's figure.
type Compare struct {
	Field  string `json:"field" jsonschema_description:"The field or path that holds the earlier value."`
	Label  string `json:"label,omitempty" jsonschema_description:"What to call that value, such as 'Last week'. Default: 'Before'."`
	Better string `json:"better,omitempty" jsonschema:"enum=up,enum=down" jsonschema_description:"The good direction, which colours the change green and its opposite red. Default: neither."`
}

// Sparkline is the small line chart of a card.
type Sparkline struct {
	Query string `json:"query" jsonschema_description:"A query with one row for each point. If the cards are of groups, group it by their keys too."`
	X     string `json:"x" jsonschema_description:"The field along the axis."`
	Y     string `json:"y" jsonschema_description:"The number field to draw."`
}

// Line is a level drawn across a scatter chart.
type Line struct {
	Field string `json:"field" jsonschema_description:"The field, path or expression that gives its value, which all rows must share."`
	Label string `json:"label,omitempty" jsonschema_description:"Its name. Default: the field's own."`
}

// Nested is the list of records that a table row opens to show.
type Nested struct {
	Field   string   `json:"field" jsonschema_description:"A field that lists records, such as 'subtasks'."`
	Columns []Column `json:"columns,omitempty" jsonschema_description:"What to show of each record."`
	Open    bool     `json:"open,omitempty" jsonschema_description:"Shows the rows opened from the start."`
}

// ToneRule colours what it is true of. The first rule that holds wins.
type ToneRule struct {
	When string `json:"when,omitempty" jsonschema_description:"A condition on the row. Default: always."`
	Tone string `json:"tone" jsonschema:"enum=danger,enum=warning,enum=success,enum=info,enum=accent,enum=muted" jsonschema_description:"The colour, named by its meaning."`
}

// Action lets the viewer propose a change to a row. A value neither set nor computed is asked for.
type Action struct {
	Type    string            `json:"type" jsonschema_description:"The name of one of the app's actions."`
	Label   string            `json:"label,omitempty" jsonschema_description:"The words on the button. Default: the action's own."`
	On      string            `json:"on,omitempty" jsonschema_description:"The path to the record to change. Default: the row itself."`
	When    string            `json:"when,omitempty" jsonschema_description:"Offers the action only on rows for which this condition is true."`
	Set     map[string]any    `json:"set,omitempty" jsonschema_description:"Fixed values, by the parameter's name."`
	Compute map[string]string `json:"compute,omitempty" jsonschema_description:"Expressions on the row that give values, by the parameter's name."`
	Then    []Step            `json:"then,omitempty" jsonschema_description:"[{type, on?, when?, set?, compute?}]: further changes that the same button makes, in order."`
}

// Step is a further change of an action.
type Step struct {
	Type    string            `json:"type" jsonschema_description:"The name of one of the app's actions."`
	On      string            `json:"on,omitempty" jsonschema_description:"The path to the record to change. Default: the row itself."`
	When    string            `json:"when,omitempty" jsonschema_description:"Makes this change only on rows for which this condition is true."`
	Set     map[string]any    `json:"set,omitempty" jsonschema_description:"Fixed values, by the parameter's name."`
	Compute map[string]string `json:"compute,omitempty" jsonschema_description:"Expressions on the row that give values, by the parameter's name."`
}

// Action is the step as an action of its own.
func (s Step) Action() Action {
	return Action{Type: s.Type, On: s.On, When: s.When, Set: s.Set, Compute: s.Compute}
}
