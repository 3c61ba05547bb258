package widget

import (
	"graft/engine/query"
	"graft/engine/view"
)

var groupKey = Key{Name: "group", Doc: "A field or path that heads groups of rows; a leading - orders them downward."}

var tableKind = Kind{
	Name: "table",
	Doc:  "Rows with sorting, search, paging, selection and links to records.",
	Keys: []Key{
		queryKey,
		{Name: "columns", Doc: "[{field, label?, format?, total?, tones?}]: what to show of each row. A total is count, sum, avg, min, max, median or distinct. Default: every field."},
		groupKey,
		{Name: "children", Doc: "{field, columns?, open?}: a list of records, such as subtasks, that each row opens to show."},
		pageSizeKey, tonesKey, actionsKey, seenKey, emptyKey,
	},
	Example: `{"id": "work", "type": "table", "query": "late", "group": "project", "columns": [{"field": "title"}, {"field": "owner"}, {"field": "score", "total": "sum"}], "actions": [{"type": "reassign"}]}`,
	Compile: compileTable,
}

// TableBody is the body of a table or a list.
type TableBody struct {
	// Columns counts the leading fields that are drawn as cells. Any further one heads groups or counts children.
	Columns int `json:"columns"`
	// Sort is the order in force, as WidgetState.Sort writes it.
	Sort string `json:"sort,omitempty"`
	// Lines is what paging runs over: the matching rows, with each closed group as one.
	Lines int `json:"lines"`
	// Totals holds a figure over every matching row for each of TotalFields.
	Totals      view.Row `json:"totals,omitempty"`
	TotalFields []Total  `json:"total_fields,omitempty"`

	GroupField *view.Field `json:"group_field,omitempty"`
	Groups     []Group     `json:"groups,omitempty"`
	Children   *Children   `json:"children,omitempty"`
}

func compileTable(b *Builder) Evaluator {
	columns := b.Columns("columns", b.Spec.Columns)
	switch entity, ok := b.entity(); {
	case len(b.Spec.Columns) > 0:
	case ok && entity.Recorded != nil: // most of its fields are for conditions, and not for reading
		columns = b.brief(nil)
	default:
		columns = b.cheapFields()
	}
	l := b.listing(columns)
	l.firstSort = b.querySort()
	return b.hidingSeen(l)
}

// cheapFields are all those of the rows that need no further call to the app.
func (b *Builder) cheapFields() (fields []*Field) {
	for _, field := range b.Query.Fields() {
		if !b.costsCalls(field) && !field.Recorded {
			fields = append(fields, b.Field("query", field.Name))
		}
	}
	return fields
}

// costsCalls holds for a record's own fields that are read on demand. One that the blueprint made was asked for.
func (b *Builder) costsCalls(field query.Field) bool {
	entity, ok := b.entity()
	if !ok || !field.OnDemand {
		return false
	}
	declared, ok := entity.Field(field.Name)
	return ok && declared.Label == field.Label
}

// listing is rows that the viewer searches, sorts and pages through: a table, a list, or the rows behind a figure.
type listing struct {
	sheet     *Sheet
	columns   int
	pageSize  int
	firstSort string
	totals    *totals
	groups    *grouping
	children  *children
	ranking   *ranking
}

func (b *Builder) listing(columns []*Field) *listing {
	l := &listing{pageSize: b.Spec.PageSize, totals: b.totals(), children: b.children()}
	l.groups = b.grouping(l.totals)
	shown := b.Plain(columns...)
	l.columns = len(shown.Fields)
	fields := shown.Fields
	for _, extra := range []*Field{l.groups.rowField(), l.children.rowField()} {
		if extra == nil {
			continue
		}
		if _, listed := shown.field(extra.Name); !listed {
			fields = append(fields, extra)
		}
	}
	l.sheet = b.Sheet(fields...)
	if l.groups != nil {
		l.sheet.nameWith(l.groups.field.Name)
	}
	if l.children != nil {
		list, _ := l.sheet.field(l.children.list.Name)
		list.alsoShows = l.children.onScreen
	}
	return l
}

// querySort is the first key that the blueprint sorted the rows by.
func (b *Builder) querySort() string {
	if queries := b.lineage(); len(queries) > 0 && len(queries[0].Sort) > 0 {
		return queries[0].Sort[0]
	}
	return ""
}

func (l *listing) evaluate(c *Context, out *view.Widget) error {
	rows, err := l.sheet.Search(c, c.Rows)
	if err != nil {
		return err
	}
	body := TableBody{Columns: l.columns, Sort: l.firstSort, Lines: rows.Len()}
	if _, sorted := l.sheet.order(c.State.Sort); sorted {
		body.Sort = c.State.Sort
	}
	overall, err := l.totals.over(c, rows)
	if err != nil {
		return err
	}
	body.Totals, body.TotalFields = l.totals.byColumn(overall), l.totals.fields
	if l.groups != nil {
		err = l.fillGroups(c, rows, out, &body)
	} else {
		err = l.fillRows(c, rows, out, &body)
	}
	out.Body = body
	return err
}

func (l *listing) fillRows(c *Context, rows *query.Rows, out *view.Widget, body *TableBody) error {
	rows, err := l.sheet.Sort(c, rows)
	if err != nil {
		return err
	}
	offset, count := c.page(rows.Len(), l.pageSize, out)
	err = l.fill(c, rows.Slice(offset, count), out, body)
	out.Total = rows.Len()
	return err
}

func (l *listing) fill(c *Context, page *query.Rows, out *view.Widget, body *TableBody) error {
	if err := l.sheet.Fill(c, page, out); err != nil {
		return err
	}
	if err := l.ranking.mark(c, page, out.Marks); err != nil {
		return err
	}
	return l.children.fill(c, page, body)
}

// fillGroups pages through the rows group by group. A closed group takes one line.
func (l *listing) fillGroups(c *Context, rows *query.Rows, out *view.Widget, body *TableBody) error {
	rows, err := l.sheet.Sort(c, rows)
	if err != nil {
		return err
	}
	groups, members, err := l.groups.of(c, rows)
	if err != nil {
		return err
	}
	total := 0
	body.Lines, body.GroupField = 0, &l.groups.key.Field
	for _, group := range groups {
		body.Lines, total = body.Lines+lines(group), total+group.Count
	}
	offset, count := c.page(body.Lines, l.pageSize, out)
	page := []int32{}
	for i, group := range groups {
		from, to := max(offset, 0), min(offset+count, lines(group))
		offset -= lines(group)
		if from >= to {
			continue
		}
		if !group.Closed {
			group.Shown, page = to-from, append(page, members[i][from:to]...)
		}
		body.Groups = append(body.Groups, group)
	}
	err = l.fill(c, rows.Take(page), out, body)
	out.Total = total
	return err
}

func lines(group Group) int {
	if group.Closed {
		return 1
	}
	return group.Count
}
