package view

// TableBody is the body of a table or a list.
type TableBody struct {
	// Columns counts the leading fields that are drawn as cells. Any further one heads groups or counts children.
	Columns int `json:"columns"`
	// Sort is the order in force, as WidgetState.Sort writes it.
	Sort string `json:"sort,omitempty"`
	// Lines is what paging runs over: the matching rows, with each closed group as one.
	Lines int `json:"lines"`
	// Totals holds a figure over every matching row for each of TotalFields.
	Totals      Row     `json:"totals,omitempty"`
	TotalFields []Total `json:"total_fields,omitempty"`

	GroupField *Field    `json:"group_field,omitempty"`
	Groups     []Group   `json:"groups,omitempty"`
	Children   *Children `json:"children,omitempty"`
}

// Total describes the figure under one column.
type Total struct {
	Op    string `json:"op"`
	Field Field  `json:"field"`
}

// Group heads the next Shown of a widget's rows. Count and Totals cover the whole group, on any page.
type Group struct {
	Key    string `json:"key"`
	Value  any    `json:"value"`
	Label  string `json:"label,omitempty"`
	Count  int    `json:"count"`
	Shown  int    `json:"shown"`
	Closed bool   `json:"closed,omitempty"`
	Totals Row    `json:"totals,omitempty"`
}

// Children holds the records that a table's rows open to show.
type Children struct {
	Label  string  `json:"label"`
	Open   bool    `json:"open,omitempty"`
	Fields []Field `json:"fields"`
	// Of runs beside the table's rows.
	Of []Brood `json:"of"`
}

// Brood is the children of one row. Total counts them all.
type Brood struct {
	Rows  []Row  `json:"rows"`
	Marks []Mark `json:"marks"`
	Total int    `json:"total"`
}

// PivotBody is the body of a pivot. Its fields are the row heading, one for each of Columns, and the row's total.
type PivotBody struct {
	ColumnField Field         `json:"column_field"`
	Columns     []PivotColumn `json:"columns"`
	Totals      Row           `json:"totals"`
}

// PivotColumn is one value of the field that runs across a pivot.
type PivotColumn struct {
	Key   string `json:"key"`
	Value any    `json:"value"`
	Label string `json:"label,omitempty"`
}

// MetricsBody is the body of a metrics widget.
type MetricsBody struct {
	// Keys counts the leading fields that name a row instead of being a figure.
	Keys int `json:"keys"`
}
