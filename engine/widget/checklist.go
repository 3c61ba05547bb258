package widget

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"graft/engine/value"
	"graft/engine/view"
	"graft/internal/xslices"
)

// MaxOptions bounds the items of a checklist, and the options of a choice or of a form's select.
const MaxOptions = 200

var checklistKind = Kind{
	Name: "checklist",
	Doc: "Items that the owner ticks, and can add to. A tick follows its row's id, or else the item's text. " +
		"It changes nothing in an app.",
	Keys: []Key{
		{Name: "options", Doc: "Fixed items."},
		{Name: "query", Doc: "Rows that are items, after the fixed ones."},
		{Name: "label", Doc: "The field that is a row's text. Default: the record's name."},
		{Name: "required", Doc: "A card cannot be sent until every item is ticked."},
	},
	Example:  `{"id": "steps", "type": "checklist", "title": "Before launch", "options": ["Freeze the code", "Tell support"]}`,
	OwnBoard: true,
	Compile:  compileChecklist,
}

// A checklist's entries are keyed by one of these and an item's text or row key.
const (
	textTick = "done:"
	rowTick  = "row:"
	ownItem  = "own:" // its value orders the owner's items
)

// ChecklistBody is the body of a checklist. Its rows have the fields item and done, and a mark's key is that of its tick.
type ChecklistBody struct {
	// Own counts the last rows, which the owner added and may remove.
	Own int `json:"own"`
}

type checkItem struct{ tick, text string }

func compileChecklist(b *Builder) Evaluator {
	b.checkOptions(b.Spec.Options)
	rowItems, rowPrefix := b.checklistRows()
	b.Accept(fitsChecklist)
	b.widget.shows = func(entry view.Entry) bool {
		text, ticksText := strings.CutPrefix(entry.Key, textTick)
		ofRow := b.Query != nil && strings.HasPrefix(entry.Key, rowPrefix)
		return strings.HasPrefix(entry.Key, ownItem) || ofRow || ticksText && slices.Contains(b.Spec.Options, text)
	}
	return func(c *Context, out *view.Widget) error {
		fromRows, err := rowItems(c)
		if err != nil {
			return err
		}
		entered := c.Entries[b.Spec.ID]
		out.Fields = []view.Field{{Name: "item", Label: "Item", Kind: "text"}, {Name: "done", Label: "Done", Kind: "bool"}}
		listItems(out, entered, slices.Concat(textItems(b.Spec.Options), fromRows))
		given := len(out.Rows)
		listItems(out, entered, textItems(ownTexts(entered)))
		out.Total, out.Body = len(out.Rows), ChecklistBody{Own: len(out.Rows) - given}
		if b.Spec.Required && slices.ContainsFunc(out.Rows, func(row view.Row) bool { return row["done"] != true }) {
			out.Problems = []view.InputProblem{{Label: cmp.Or(b.Spec.Title, b.Spec.ID), Sentence: needsEveryTick, Missing: true}}
		}
		return nil
	}
}

func fitsChecklist(entry view.Entry) bool {
	if text, own := strings.CutPrefix(entry.Key, ownItem); own {
		return strings.TrimSpace(text) != "" && is[float64](entry.Value)
	}
	return (strings.HasPrefix(entry.Key, textTick) || strings.HasPrefix(entry.Key, rowTick)) && is[bool](entry.Value)
}

// listItems adds the items that are not listed yet.
func listItems(out *view.Widget, entered map[string]any, items []checkItem) {
	listed := map[string]bool{}
	for _, mark := range out.Marks {
		listed[mark.Key] = true
	}
	for _, item := range items {
		if !listed[item.tick] {
			listed[item.tick] = true
			out.Rows = append(out.Rows, view.Row{"item": item.text, "done": entered[item.tick] == true})
			out.Marks = append(out.Marks, view.Mark{Key: item.tick})
		}
	}
}

func textItems(texts []string) []checkItem {
	return xslices.Map(texts, func(text string) checkItem { return checkItem{textTick + text, text} })
}

func ownTexts(entered map[string]any) []string {
	order := map[string]float64{}
	for key, entry := range entered {
		if text, own := strings.CutPrefix(key, ownItem); own {
			order[text], _ = entry.(float64)
		}
	}
	return slices.SortedFunc(maps.Keys(order), func(a, b string) int { return cmp.Or(cmp.Compare(order[a], order[b]), cmp.Compare(a, b)) })
}

// checklistRows compiles the items that come from the widget's query, and says how their ticks' keys begin.
func (b *Builder) checklistRows() (_ func(*Context) ([]checkItem, error), prefix string) {
	if b.Query == nil {
		if b.Spec.Label != "" {
			b.Problem("label", "label names a field of the query, and there is no query", "for a heading, use title")
		}
		return func(*Context) ([]checkItem, error) { return nil, nil }, ""
	}
	label := b.rowLabel()
	sheet := b.Plain(label)
	prefix = rowTick
	if len(sheet.identity) == 0 {
		prefix = textTick
	}
	return func(c *Context) ([]checkItem, error) {
		if c.Rows.Len() > MaxOptions {
			return nil, fmt.Errorf("the query gives %d rows, and a checklist takes %d; narrow it or give it a limit", c.Rows.Len(), MaxOptions)
		}
		var filled view.Widget
		if err := sheet.Fill(c, c.Rows, &filled); err != nil {
			return nil, err
		}
		items := make([]checkItem, len(filled.Rows))
		for i, row := range filled.Rows {
			text := value.Text(row[label.Name])
			items[i] = (checkItem{rowTick + filled.Marks[i].Key, text})
			if len(sheet.identity) == 0 {
				items[i].tick = textTick + text
			}
		}
		return items, nil
	}, prefix
}

// rowLabel is the field that names each row of an input widget.
func (b *Builder) rowLabel() *Field {
	label := cmp.Or(b.Field("label", b.Spec.Label), b.Naming())
	if label == nil && b.Spec.Label == "" {
		b.Problem("label", "these rows are not records, so they have no name of their own", "set label to one of their fields")
	}
	return label
}
