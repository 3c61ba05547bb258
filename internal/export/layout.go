package export

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/xslices"
)

// Layout is a view as a terminal words it, in parts that a program such as Emacs can draw and act on.
// It is the same for every type of widget, and each of its texts is one inert line. docs/emacs.md describes its JSON.
type Layout struct {
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	App         string `json:"app"`
	// Pages holds the entity of each kind of page that the feature has a place in, such as project.
	Pages map[string]string `json:"pages,omitempty"`
	// Revision is what a proposal names.
	Revision int        `json:"revision"`
	AsOf     *time.Time `json:"as_of"`
	// Caveats say what keeps the view from being current and whole.
	Caveats  []string        `json:"caveats,omitempty"`
	Controls []LayoutControl `json:"controls,omitempty"`
	Widgets  []LayoutWidget  `json:"widgets"`
}

// LayoutControl is a control with its value in words.
type LayoutControl struct {
	view.Control
	Text string `json:"text"`
}

// LayoutWidget is one widget, or the table behind one of its figures.
type LayoutWidget struct {
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
	// Sort is the order in force, as view.WidgetState writes it.
	Sort       string        `json:"sort,omitempty"`
	Searchable bool          `json:"searchable,omitempty"`
	Actions    []view.Action `json:"actions,omitempty"`
	Blocks     []Block       `json:"blocks"`
	Drill      *LayoutWidget `json:"drill,omitempty"`
}

// Block is a table, or lines of the kind text, note or error.
type Block struct {
	Kind    string         `json:"kind"`
	Lines   []string       `json:"lines,omitempty"`
	Columns []LayoutColumn `json:"columns,omitempty"`
	Rows    []LayoutRow    `json:"rows,omitempty"`
}

// LayoutColumn heads a table's column. Sort is the field that orders the rows by it, if any does.
type LayoutColumn struct {
	Label string `json:"label"`
	Right bool   `json:"right,omitempty"`
	Sort  string `json:"sort,omitempty"`
}

// LayoutRow is a line of a table. The cells of a group's heading and of a child do not stand in the columns.
type LayoutRow struct {
	Kind string    `json:"kind"`
	Key  string    `json:"key,omitempty"`
	Tone view.Tone `json:"tone,omitempty"`
	// URL is the address of the row's own record.
	URL string `json:"url,omitempty"`
	// Actions holds the ids of the widget's actions that this row offers.
	Actions []string     `json:"actions,omitempty"`
	Cells   []LayoutCell `json:"cells"`
}

// LayoutCell is one value. Drill is the view.WidgetState.Drill that opens the rows behind it.
type LayoutCell struct {
	Text  string    `json:"text"`
	Tone  view.Tone `json:"tone,omitempty"`
	URL   string    `json:"url,omitempty"`
	Drill string    `json:"drill,omitempty"`
}

var lineKinds = map[lineKind]string{rowLine: "row", groupLine: "group", childLine: "child", totalLine: "total"}

// LayOut gives the layout of a view that was evaluated for a viewer.
func LayOut(v view.View, viewer view.Viewer) Layout {
	out := Layout{Title: Inert(v.Title), Description: Inert(v.Description), AsOf: v.AsOf, Caveats: xslices.Map(Caveats(v), Inert), Widgets: []LayoutWidget{}}
	for _, control := range v.Controls {
		out.Controls = append(out.Controls, LayoutControl{control, Inert(Wording{}.chosen(control, control.Value))})
	}
	for _, w := range shownWidgets(v) {
		out.Widgets = append(out.Widgets, layOutWidget(w, viewer))
	}
	if v.Card != nil && v.Card.Receipt != nil {
		receipt := &blocks{}
		layout{out: receipt}.receipt(v.Card.Receipt)
		out.Widgets = append(out.Widgets, LayoutWidget{ID: v.Card.Widget, Blocks: receipt.all})
	}
	return out
}

func layOutWidget(w view.Widget, viewer view.Viewer) LayoutWidget {
	state := viewer.Widgets[w.ID]
	out := LayoutWidget{ID: w.ID, Title: Inert(strings.TrimSuffix(inTab(w, w.Title), ": ")), Sort: state.Sort, Searchable: widget.Searches(w.Type)}
	if body, isTable := w.Body.(widget.TableBody); isTable {
		out.Sort = body.Sort
	}
	// An action that is made only by dragging has no form to fill in.
	out.Actions = xslices.Filter(w.Actions, func(a view.Action) bool { return a.Drag == nil || len(a.Asks) > 0 })
	w.Actions, w.Search = out.Actions, ""
	if out.Searchable {
		w.Search = state.Search
	}
	laid := &blocks{widget: w, all: []Block{}}
	layout{out: laid}.widget(w)
	out.Blocks = laid.all
	if w.Drill != nil {
		out.Drill = new(layOutWidget(*w.Drill, viewer))
	}
	return out
}

// blocks is the document that keeps one widget's parts apart.
type blocks struct {
	widget view.Widget
	all    []Block
}

func (b *blocks) add(kind string, lines ...string) {
	b.all = append(b.all, Block{Kind: kind, Lines: xslices.Map(lines, Inert)})
}

func (b *blocks) paragraph(lines ...string) { b.add("text", lines...) }

func (b *blocks) note(text string) { b.add("note", text) }

func (b *blocks) failure(text string) { b.add("error", text) }

func (b *blocks) drawing(view.Widget) bool { return false }

func (b *blocks) verbatim(text string) {
	b.paragraph(strings.Split(strings.TrimRight(InertLines(text), "\n"), "\n")...)
}

func (b *blocks) list(items []listItem) { b.verbatim(bullets(items, Inert)) }

func (b *blocks) prose(nodes []view.Node, value func(view.Node) cell) {
	b.verbatim(proseWriter{escape: Inert, value: value}.blocks(nodes))
}

func (b *blocks) table(t table) {
	block := Block{Kind: "table"}
	for i, heading := range t.headings {
		column := LayoutColumn{Label: Inert(heading), Right: t.right[i]}
		if i < len(t.fields) && sortable(b.widget, t.fields[i]) {
			column.Sort = t.fields[i].Name
		}
		block.Columns = append(block.Columns, column)
	}
	for _, line := range t.lines {
		block.Rows = append(block.Rows, b.row(line))
	}
	b.all = append(b.all, block)
}

func (b *blocks) row(l line) LayoutRow {
	row := LayoutRow{Kind: lineKinds[l.kind], Key: l.mark.Key, Tone: l.tone}
	for i, c := range l.cells {
		laid := LayoutCell{Text: Inert(c.text()), Tone: c.tone, Drill: drillOf(b.widget, l, i)}
		for _, p := range c.parts {
			laid.URL = cmp.Or(laid.URL, p.link)
		}
		if c.field.Format == "id" || c.value == l.mark.Name {
			row.URL = cmp.Or(row.URL, laid.URL)
		}
		row.Cells = append(row.Cells, laid)
	}
	for _, action := range b.widget.Actions {
		if _, offered := l.mark.Targets[action.ID]; offered && l.kind == rowLine {
			row.Actions = append(row.Actions, action.ID)
		}
	}
	return row
}

// drillOf names the figure in one cell of a line as the page does. It is empty if no rows stand behind that cell.
func drillOf(w view.Widget, l line, column int) string {
	if !w.Drills {
		return ""
	}
	field, key := l.cells[column].field, l.mark.Key
	isFigure := l.cells[column].value != nil
	switch body := w.Body.(type) {
	case widget.PivotBody:
		at := column - (len(l.cells) - 1 - len(body.Columns))
		if at < 0 {
			return ""
		}
		across := append(xslices.Map(body.Columns, func(c widget.PivotColumn) string { return c.Key }), "") // the last is the total
		return drillKey("", key, across[at])
	case widget.MetricsBody:
		isFigure = isFigure && slices.ContainsFunc(body.Cards, func(card widget.MetricCard) bool { return w.Fields[card.Field].Name == field.Name })
	case widget.ProgressBody:
		isFigure = isFigure && field.Name == body.Value
	case widget.ChartBody:
		isFigure = isFigure && slices.ContainsFunc(body.Series, func(s widget.Series) bool { return s.Role == widget.Figures && s.Field.Name == field.Name })
	default:
		isFigure = isFigure && field.Kind == "number" && field.Format != "id"
	}
	if !isFigure {
		return ""
	}
	return drillKey(field.Name, key)
}

func drillKey(names ...string) string {
	key, _ := JSON(names, "") // a list of texts is always JSON
	return key
}
