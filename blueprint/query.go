package blueprint

// Query derives a table. Its steps run in the order of the fields below.
type Query struct {
	ID        string      `json:"id"`
	From      string      `json:"from" jsonschema_description:"An entity, a dataset or an earlier query."`
	Scope     Scope       `json:"scope,omitempty" jsonschema:"enum=page,enum=all" jsonschema_description:"Overrides the blueprint's scope for the entities this query reads."`
	Union     []string    `json:"union,omitempty" jsonschema_description:"Appends these tables' rows. Fields that all have are kept."`
	Join      []Join      `json:"join,omitempty"`
	Expand    *Expand     `json:"expand,omitempty"`
	Follow    *Follow     `json:"follow,omitempty"`
	Spread    *Spread     `json:"spread,omitempty"`
	AsOf      *AsOf       `json:"as_of,omitempty"`
	Compute   []Compute   `json:"compute,omitempty" jsonschema_description:"New fields. Each sees the ones before it."`
	Where     string      `json:"where,omitempty" jsonschema_description:"Keeps the rows where this is true."`
	Group     []string    `json:"group,omitempty" jsonschema_description:"Fields or paths. A list field puts its row in one group per item, and in none when empty."`
	Aggregate []Aggregate `json:"aggregate,omitempty" jsonschema_description:"Figures per group; with no group, one row."`
	Fill      bool        `json:"fill,omitempty" jsonschema_description:"Keeps empty groups: the person with no tasks, the week with none closed."`
	FillRange *DateRange  `json:"fill_range,omitempty" jsonschema_description:"The dates to fill. Default: the first to the last that occur."`
	Having    string      `json:"having,omitempty" jsonschema_description:"Keeps the groups where this is true."`
	Sort      []string    `json:"sort,omitempty" jsonschema_description:"Fields or paths; a leading - sorts downward."`
	Window    []Window    `json:"window,omitempty" jsonschema_description:"Figures that look along the sorted rows."`
	Forecast  *Forecast   `json:"forecast,omitempty"`
	Limit     int         `json:"limit,omitempty" jsonschema:"minimum=1" jsonschema_description:"Keeps the first rows."`
	Per       []string    `json:"per,omitempty" jsonschema_description:"Applies limit within each value of these fields: top N per group."`
}

// Sources names the tables that the query reads.
func (q Query) Sources() []string {
	names := append([]string{q.From}, q.Union...)
	for _, join := range q.Join {
		names = append(names, join.From)
	}
	return names
}

// Join adds a field that holds the matching row of another table.
type Join struct {
	From     string            `json:"from" jsonschema_description:"An entity or an earlier query."`
	As       string            `json:"as" jsonschema_description:"The new field: the matching row, read as AS.FIELD, or null."`
	On       map[string]string `json:"on,omitempty" jsonschema_description:"Each path here with the path there that must equal it; self is a row's own record. Without it, every row matches."`
	Many     bool              `json:"many,omitempty" jsonschema_description:"The field is the list of all matches. Otherwise a row repeats once per match."`
	Required bool              `json:"required,omitempty" jsonschema_description:"Drops rows that have no match."`
}

// Expand repeats a row once for each item of a list.
type Expand struct {
	List string `json:"list" jsonschema_description:"An expression that gives a list. A row whose list is empty is dropped."`
	As   string `json:"as" jsonschema_description:"The new field: the item."`
}

// Follow repeats a row once for each record it reaches, directly or not.
type Follow struct {
	Along  string `json:"along" jsonschema_description:"An expression that gives the next record, or a list of them, of the same entity."`
	As     string `json:"as" jsonschema_description:"The new field: the record reached. Each is reached once and the row's own never, so cycles end."`
	Depth  string `json:"depth,omitempty" jsonschema_description:"A new field for the number of steps, from 1."`
	Weight string `json:"weight,omitempty" jsonschema_description:"A number expression on each record reached, such as estimated."`
	Total  string `json:"total,omitempty" jsonschema_description:"A new field for the sum of weight along the heaviest path to the record reached, itself included: a critical path. Missing in or beyond a cycle."`
}

// Spread repeats a row once per period between two dates and shares a value among them.
type Spread struct {
	Start    string `json:"start" jsonschema_description:"Expression: the first day."`
	End      string `json:"end" jsonschema_description:"Expression: the last day. A row with either missing, or ending before it starts, is dropped."`
	By       Unit   `json:"by,omitempty" jsonschema:"enum=day,enum=week,enum=month"`
	As       string `json:"as" jsonschema_description:"The new field: the period."`
	Value    string `json:"value,omitempty" jsonschema_description:"Expression: the number to share evenly among the days."`
	Share    string `json:"share,omitempty" jsonschema_description:"The new field: the period's part of value."`
	Weekdays bool   `json:"weekdays,omitempty" jsonschema_description:"Leaves out Saturdays and Sundays, unless a row has no other day."`
}

// AsOf repeats a row once for each period at whose end it had started and not ended.
type AsOf struct {
	Start string    `json:"start" jsonschema_description:"Expression: when a row starts to count."`
	End   string    `json:"end,omitempty" jsonschema_description:"Expression: when it stops; missing means never."`
	By    Unit      `json:"by,omitempty" jsonschema:"enum=day,enum=week,enum=month"`
	As    string    `json:"as" jsonschema_description:"The new field: the period. Group by it; empty periods are kept."`
	Range DateRange `json:"range,omitzero" jsonschema_description:"Default, also for an end that is missing: the first start, and today."`
}

// DateRange is two expressions that read no row, such as add_days(today, -30) and today.
type DateRange struct {
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// Compute adds a field.
type Compute struct {
	As   string `json:"as"`
	Expr string `json:"expr"`
}

// Aggregate reduces a group's rows to one figure.
type Aggregate struct {
	As    string `json:"as"`
	Op    string `json:"op" jsonschema:"enum=count,enum=sum,enum=avg,enum=min,enum=max,enum=median,enum=distinct"`
	Field string `json:"field,omitempty" jsonschema_description:"A field, path or expression; of a list, its items. count needs none."`
	Where string `json:"where,omitempty" jsonschema_description:"Takes only the rows where this is true."`
}

// Window adds a field worked out from neighbouring rows.
type Window struct {
	As    string   `json:"as"`
	Op    string   `json:"op" jsonschema:"enum=running_sum,enum=moving_avg,enum=previous,enum=share,enum=rank"`
	Field string   `json:"field,omitempty" jsonschema_description:"rank takes none: it follows sort, and ties share a rank."`
	Size  int      `json:"size,omitempty" jsonschema:"minimum=1" jsonschema_description:"moving_avg: how many rows."`
	Per   []string `json:"per,omitempty" jsonschema_description:"Starts again for each value of these fields."`
}

// Forecast fits a straight line to a series and appends future rows.
type Forecast struct {
	X         string `json:"x" jsonschema_description:"The date field."`
	Y         string `json:"y" jsonschema_description:"The number field."`
	As        string `json:"as" jsonschema_description:"The new field: a line from the last known value on, with the slope that best fits them all."`
	Periods   int    `json:"periods" jsonschema:"minimum=1" jsonschema_description:"The most rows to append."`
	UntilZero bool   `json:"until_zero,omitempty" jsonschema_description:"Stops at the row where the line reaches zero."`
}
