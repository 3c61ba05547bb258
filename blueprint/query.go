package blueprint

// Query derives a table. Its steps run in the order of the fields below.
type Query struct {
	ID        string      `json:"id" jsonschema_description:"The name by which widgets and later queries read it."`
	From      string      `json:"from" jsonschema_description:"The entity, dataset or earlier query whose rows it starts with."`
	At        string      `json:"at,omitempty" jsonschema_description:"An expression for a time, which reads no row. The query reads its tasks as they stood then. A date means its start, and a missing value means now."`
	Scope     Scope       `json:"scope,omitempty" jsonschema:"enum=page,enum=all" jsonschema_description:"Overrides the blueprint's scope for the entities that this query reads."`
	Union     []string    `json:"union,omitempty" jsonschema_description:"Appends the rows of these tables. Only the fields that they all have are kept."`
	Join      []Join      `json:"join,omitempty" jsonschema_description:"Gives each row the matching row of another table."`
	Expand    *Expand     `json:"expand,omitempty" jsonschema_description:"Repeats each row once for every item of a list."`
	Follow    *Follow     `json:"follow,omitempty" jsonschema_description:"Repeats each row once for every record that it leads to, directly or not."`
	Spread    *Spread     `json:"spread,omitempty" jsonschema_description:"Repeats each row once for every period between two dates, and can share a value among them."`
	AsOf      *AsOf       `json:"as_of,omitempty" jsonschema_description:"Repeats each row once for every period at whose end it had started and not ended."`
	Compute   []Compute   `json:"compute,omitempty" jsonschema_description:"Adds fields. Each can read the ones before it."`
	Where     string      `json:"where,omitempty" jsonschema_description:"Keeps the rows for which this condition is true."`
	Group     []string    `json:"group,omitempty" jsonschema_description:"Makes one row for each value of these fields or paths. A list field puts its row in one group for each item, and in none if it is empty."`
	Aggregate []Aggregate `json:"aggregate,omitempty" jsonschema_description:"Works out figures for each group. Without 'group', the result is one row."`
	Fill      bool        `json:"fill,omitempty" jsonschema_description:"Keeps empty groups, such as a person with no tasks or a week in which none was closed."`
	FillRange *DateRange  `json:"fill_range,omitempty" jsonschema_description:"The dates to fill. Default: the first to the last that occur."`
	Simulate  *Simulate   `json:"simulate,omitempty" jsonschema_description:"Forecasts when the unfinished rows will be done, from the pace of the finished ones. Like 'aggregate', it gives one row for each group."`
	Having    string      `json:"having,omitempty" jsonschema_description:"Keeps the groups for which this condition is true."`
	Sort      []string    `json:"sort,omitempty" jsonschema_description:"Sorts by these fields or paths. A leading '-' sorts downward. Missing values come last."`
	Window    []Window    `json:"window,omitempty" jsonschema_description:"Adds figures that depend on the other sorted rows, such as a running total."`
	Forecast  *Forecast   `json:"forecast,omitempty" jsonschema_description:"Fits a straight line to a series, and appends future rows. To say when work will be done, use 'simulate'."`
	Limit     int         `json:"limit,omitempty" jsonschema:"minimum=1" jsonschema_description:"Keeps this many rows from the top."`
	Per       []string    `json:"per,omitempty" jsonschema_description:"Applies 'limit' separately for each value of these fields, which gives the top rows of each."`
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
	From     string            `json:"from" jsonschema_description:"The entity or earlier query to look in."`
	As       string            `json:"as" jsonschema_description:"The name of the new field, which holds the matching row or null. Read it as 'AS.FIELD'."`
	On       map[string]string `json:"on,omitempty" jsonschema_description:"Pairs each path of this row with the path of the other row that must equal it. 'self' is a row's own record. Default: every row matches."`
	Many     bool              `json:"many,omitempty" jsonschema_description:"Makes the new field a list of all matches. Otherwise a row repeats once for each match."`
	Required bool              `json:"required,omitempty" jsonschema_description:"Drops the rows that have no match."`
}

// Expand repeats a row once for each item of a list.
type Expand struct {
	List string `json:"list" jsonschema_description:"An expression that gives a list. A row whose list is empty is dropped."`
	As   string `json:"as" jsonschema_description:"The name of the new field, which holds the item."`
}

// Follow repeats a row once for each record it reaches, directly or not.
type Follow struct {
	Along  string `json:"along" jsonschema_description:"An expression that gives the next record, or a list of them, of the same entity."`
	As     string `json:"as" jsonschema_description:"The name of the new field, which holds the record reached. Each is reached once and the row's own never, so cycles end."`
	Depth  string `json:"depth,omitempty" jsonschema_description:"The name of a new field for the number of steps, counted from 1."`
	Weight string `json:"weight,omitempty" jsonschema_description:"An expression that gives a number for each record reached, such as 'estimated'."`
	Total  string `json:"total,omitempty" jsonschema_description:"The name of a new field for the critical path: the sum of 'weight' along the heaviest path to the record reached, itself included. It is missing in or beyond a cycle."`
}

// Spread repeats a row once per period between two dates and shares a value among them.
type Spread struct {
	Start    string `json:"start" jsonschema_description:"An expression for the first day."`
	End      string `json:"end" jsonschema_description:"An expression for the last day. A row is dropped if either day is missing, or if it ends before it starts."`
	By       Unit   `json:"by,omitempty" jsonschema:"enum=day,enum=week,enum=local_week,enum=month,enum=quarter" jsonschema_description:"The length of a period. Default: 'day'."`
	As       string `json:"as" jsonschema_description:"The name of the new field, which holds the period."`
	Value    string `json:"value,omitempty" jsonschema_description:"An expression for the number to share evenly among the days."`
	Share    string `json:"share,omitempty" jsonschema_description:"The name of a new field for the period's part of 'value'. Give both keys or neither."`
	Weekdays bool   `json:"weekdays,omitempty" jsonschema_description:"Leaves out Saturdays and Sundays, unless a row has no other day."`
	Weekend  []int  `json:"weekend,omitempty" jsonschema_description:"Leaves out these days of the week instead, from 1 for Monday to 7 for Sunday."`
	Holidays string `json:"holidays,omitempty" jsonschema_description:"An expression for a list of dates that are left out too. It may differ from row to row."`
}

// AsOf repeats a row once for each period at whose end it had started and not ended.
type AsOf struct {
	Start string    `json:"start" jsonschema_description:"An expression for when a row starts to count."`
	End   string    `json:"end,omitempty" jsonschema_description:"An expression for when it stops counting. A missing value means never."`
	By    Unit      `json:"by,omitempty" jsonschema:"enum=day,enum=week,enum=local_week,enum=month,enum=quarter" jsonschema_description:"The length of a period. Default: 'day'."`
	As    string    `json:"as" jsonschema_description:"The name of the new field, which holds the period. If you group by it, empty periods are kept."`
	Range DateRange `json:"range,omitzero" jsonschema_description:"The dates to cover. An end that is left out or missing takes its default. Default: from the first start to today."`
}

// DateRange is two expressions that read no row, such as add_days(today, -30) and today.
type DateRange struct {
	From string `json:"from,omitempty" jsonschema_description:"An expression for the first day, which reads no row."`
	To   string `json:"to,omitempty" jsonschema_description:"An expression for the last day, which reads no row."`
}

// Compute adds a field.
type Compute struct {
	As   string `json:"as" jsonschema_description:"The name of the new field."`
	Expr string `json:"expr" jsonschema_description:"The expression that gives its value."`
}

// Aggregate reduces a group's rows to one figure.
type Aggregate struct {
	As        string   `json:"as" jsonschema_description:"The name of the figure."`
	Op        string   `json:"op" jsonschema:"enum=count,enum=sum,enum=avg,enum=min,enum=max,enum=median,enum=percentile,enum=distinct,enum=join" jsonschema_description:"How the figure is worked out. 'distinct' counts different values. 'join' writes the values as one text, in sorted order."`
	Field     string   `json:"field,omitempty" jsonschema_description:"The field, path or expression to aggregate. Of a list, the items are taken. 'count' needs none."`
	P         *float64 `json:"p,omitempty" jsonschema:"minimum=0,maximum=100" jsonschema_description:"For 'percentile', which needs it, a number from 0 to 100. At 85, the figure is the value that 85% of the values lie below, going in proportion between the nearest two. At 50 it is the median."`
	Separator *string  `json:"separator,omitempty" jsonschema_description:"For 'join', what stands between two values. Default: ', '."`
	Unique    bool     `json:"unique,omitempty" jsonschema_description:"For 'join', writes each value once."`
	Where     string   `json:"where,omitempty" jsonschema_description:"Takes only the rows for which this condition is true."`
}

// Window adds a field worked out from neighbouring rows.
type Window struct {
	As    string   `json:"as" jsonschema_description:"The name of the new field."`
	Op    string   `json:"op" jsonschema:"enum=running_sum,enum=moving_avg,enum=previous,enum=share,enum=rank" jsonschema_description:"How the figure is worked out."`
	Field string   `json:"field,omitempty" jsonschema_description:"The field to work on. 'rank' takes none: it follows 'sort', and ties share a rank."`
	Size  int      `json:"size,omitempty" jsonschema:"minimum=1" jsonschema_description:"For moving_avg, which needs it, how many rows are averaged."`
	Per   []string `json:"per,omitempty" jsonschema_description:"Starts again for each value of these fields."`
}

// Simulate forecasts when the unfinished rows will be done.
type Simulate struct {
	Finished  string `json:"finished" jsonschema_description:"An expression for when a row was finished. A row that lacks it is unfinished."`
	Remaining string `json:"remaining,omitempty" jsonschema_description:"A condition that picks the unfinished rows to forecast, such as those of one release. Default: all of them."`
	Start     string `json:"start,omitempty" jsonschema_description:"An expression such as 'created'. The history begins no earlier than its first value. Default: the first finish."`
	Weeks     string `json:"weeks,omitempty" jsonschema_description:"An expression for the most weeks of history to go by, from 1 to 104, which reads no row. Default: 12."`
	Target    string `json:"target,omitempty" jsonschema_description:"An expression for the date to meet. If it differs among the rows of a group, the earliest counts."`
	Size      string `json:"size,omitempty" jsonschema_description:"An expression for each row's amount of work, such as 'score'. Default: 1, so that rows are counted."`
}

// Forecast fits a straight line to a series and appends future rows.
type Forecast struct {
	X         string `json:"x" jsonschema_description:"The field that holds the date."`
	Y         string `json:"y" jsonschema_description:"The field that holds the number."`
	As        string `json:"as" jsonschema_description:"The name of the new field. It holds a line that starts at the last known value, with the slope that best fits them all."`
	Periods   int    `json:"periods" jsonschema:"minimum=1" jsonschema_description:"The most rows to append."`
	UntilZero bool   `json:"until_zero,omitempty" jsonschema_description:"Stops at the row where the line reaches zero."`
}
