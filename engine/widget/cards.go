package widget

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/value"
	"graft/engine/view"
	"graft/internal/xslices"
)

// MaxCardRows bounds what one widget draws on the app's own board.
const MaxCardRows = 10_000

// Keys that the widgets on cards share.
var (
	cardQueryKey = Key{Name: "query", Doc: "Rows that are cards, or that belong to one, such as subtasks.", Required: true}
	cardKey      = Key{Name: "card", Doc: "The field that holds each row's card. Default: the row itself, or what it belongs to."}
)

var placeholder = regexp.MustCompile(`\{[^{}]+\}`)

// CardsBody is the body of a widget that decorates the cards of the app's own board.
type CardsBody struct {
	// Cards runs beside the rows: the record on whose card each belongs.
	Cards []int64 `json:"cards"`
	// Shows names the fields that are drawn. The others serve the text form.
	Shows []string `json:"shows,omitempty"`
	Text  string   `json:"text,omitempty"`
	Style string   `json:"style,omitempty"`
	// More counts, by card, the rows left out of a long list.
	More map[int64]int `json:"more,omitempty"`
	// Hidden lists the cards that a filter takes off the board.
	Hidden []int64 `json:"hidden,omitempty"`
}

// fixedWords gives the text that stands beside a value. Unlike a text widget's, it is shown as it is.
func (b *Builder) fixedWords() string {
	if found := placeholder.FindString(b.Spec.Text); found != "" {
		b.Problem("text", fmt.Sprintf("text is fixed words here, so %s would show as it is", found), "name the field in another key, such as value, and leave it out of text")
	}
	return b.Spec.Text
}

// cards ties a widget's rows to the cards of the app's own board.
type cards struct {
	record *query.Expr
	// name says which card a row is on, where there is no board to show it.
	name *Field
}

// cards is nil, with a problem recorded, when the rows are on no card or the app has no board.
func (b *Builder) cards() *cards {
	if b.Catalog.Cards == nil {
		return nil
	}
	entity := b.Catalog.Cards.Entity
	if own, ok := b.entity(); ok && own.Name == entity && b.Spec.Card == "" {
		return &cards{record: b.try(query.Self), name: b.Naming()}
	}
	source := b.Spec.Card
	if own, ok := b.entity(); ok && own.Owned != nil && source == "" {
		source = own.Owned.Back
	}
	field := b.reference("card", source, entity)
	if field == nil {
		return nil
	}
	return &cards{record: field.Expr, name: field}
}

// reference compiles a field that refers to an entity. With no source, it takes the rows' only such field.
func (b *Builder) reference(key, source, entity string) *Field {
	candidates := b.referencesTo(entity)
	hint := fmt.Sprintf("use rows that have a field referring to %s", entity)
	if len(candidates) > 0 {
		hint = fmt.Sprintf("set %s to one of: %s", key, strings.Join(candidates, ", "))
	}
	if source == "" && len(candidates) != 1 {
		b.Problem(key, fmt.Sprintf("it is not clear which %s each row of %q belongs to", key, b.Spec.Query), hint)
		return nil
	} else if source == "" {
		source = candidates[0]
	}
	field := b.Field(key, source)
	if field != nil && !refersTo(field.Expr.Type, entity) {
		b.Problem(key, fmt.Sprintf("%q is %s, but must refer to %s", source, field.Expr.Type, entity), hint)
		return nil
	}
	return field
}

func (b *Builder) referencesTo(entity string) (names []string) {
	for _, field := range b.Query.Fields() {
		if refersTo(field.Type, entity) {
			names = append(names, field.Name)
		}
	}
	return names
}

func refersTo(t blueprint.Type, entity string) bool {
	return t.Kind == blueprint.KindRef && t.Entity == entity
}

// sheet shows fields after the card's name.
func (cs *cards) sheet(b *Builder, fields ...*Field) *Sheet {
	if cs == nil {
		return b.Sheet(fields...)
	}
	return b.Sheet(append([]*Field{cs.name}, fields...)...)
}

// onBoard keeps, in their order, the rows whose card is on the board and that keep accepts. It gives each one's card.
func (cs *cards) onBoard(c *Context, keep func(card int64) bool) (*query.Rows, []int64, error) {
	ids, err := idsOf(c, c.Rows, cs.record)
	if err != nil {
		return nil, nil, err
	}
	present := setOf(c.Cards)
	positions, kept := []int32{}, []int64{}
	for i, id := range ids {
		if id != 0 && (c.Cards == nil || present[id]) && (keep == nil || keep(id)) {
			positions, kept = append(positions, int32(i)), append(kept, id)
		}
	}
	return c.Rows.Take(positions), kept, nil
}

// evaluator fills a widget with every row that is on the board.
func (cs *cards) evaluator(sheet *Sheet, body CardsBody) Evaluator {
	return func(c *Context, out *view.Widget) error {
		rows, ids, err := cs.onBoard(c, nil)
		if err != nil {
			return err
		}
		return fillCards(c, sheet, rows, ids, body, out)
	}
}

// fillCards gives a board all its rows, and anyone else a page of them.
func fillCards(c *Context, sheet *Sheet, rows *query.Rows, ids []int64, body CardsBody, out *view.Widget) (err error) {
	switch {
	case c.Cards == nil:
		err = sheet.FillPage(c, rows, DefaultPageSize, out)
	case rows.Len() > MaxCardRows && c.Limit >= 0:
		err = fmt.Errorf("that is %d rows on this board; the limit is %d", rows.Len(), MaxCardRows)
	default:
		err = sheet.Fill(c, rows, out)
	}
	if err != nil {
		return err
	}
	body.Cards = ids[out.Offset : out.Offset+len(out.Rows)]
	out.Body = body
	return nil
}

// idsOf gives the id of each row's reference, or 0 where it is missing.
func idsOf(c *Context, rows *query.Rows, reference *query.Expr) ([]int64, error) {
	records, err := c.Eval(rows, reference)
	ids := make([]int64, len(records))
	for i, record := range records {
		id, _ := value.Wire(record).(float64)
		ids[i] = int64(id)
	}
	return ids, err
}

func setOf(ids []int64) map[int64]bool {
	set := make(map[int64]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

func shownNames(fields ...*Field) []string {
	present := slices.DeleteFunc(slices.Clone(fields), func(f *Field) bool { return f == nil })
	return xslices.Map(present, func(f *Field) string { return f.Name })
}
