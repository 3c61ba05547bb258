package widget

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"graft/engine/query"
	"graft/engine/value"
	"graft/engine/view"
)

// MaxSeen is how many marks of "seen" a widget remembers.
const MaxSeen = 500

var seenKey = Key{Name: "seen", Doc: "An expression, such as a row's time of last change. The owner can mark a row as seen, " +
	"which hides it in this widget until that value changes. A feature with it and no places is on Graft's own board."}

// seenRows leaves out the rows that the owner has seen as they now are, before any search, total or page.
type seenRows struct {
	widget string
	sheet  *Sheet
	stamp  *query.Expr
}

func (b *Builder) hidingSeen(l *listing) Evaluator {
	if b.Spec.Seen == "" {
		return l.evaluate
	}
	if len(l.sheet.identity) == 0 {
		b.Problem("seen", "these rows have no id, so one cannot be told from another", "show records, or rows with an id field")
	}
	b.Accept(fitsSeen)
	rows := &seenRows{b.Spec.ID, l.sheet, b.Compiler.Expr(b.At("seen"), b.Query, b.Spec.Seen)}
	b.widget.seen = rows
	return func(c *Context, out *view.Widget) error {
		seen, tokens, err := rows.hide(c)
		if err != nil {
			return err
		}
		out.Seen, err = seen, l.evaluate(c, out)
		for i := range out.Marks {
			out.Marks[i].Seen = tokens[out.Marks[i].Key]
		}
		return err
	}
}

// hide narrows c.Rows, and gives the token of each row that is left, by its key.
func (s *seenRows) hide(c *Context) (*view.Seen, map[string]string, error) {
	keys, err := s.sheet.Keys(c, c.Rows)
	if err != nil {
		return nil, nil, err
	}
	stamps, err := c.Eval(c.Rows, s.stamp)
	if err != nil {
		return nil, nil, err
	}
	seen := &view.Seen{Kept: textsOf(c.Entries[s.widget][view.SeenKey]), Hidden: []string{}, Most: MaxSeen}
	kept := slices.Sorted(slices.Values(seen.Kept))
	unseen, tokens := []int32{}, map[string]string{}
	for i, key := range keys {
		token := fmt.Sprintf("%.6x", sha256.Sum256([]byte(key+"\x00"+value.Key(stamps[i]))))
		if _, found := slices.BinarySearch(kept, token); found {
			seen.Hidden = append(seen.Hidden, token)
		} else {
			unseen, tokens[key] = append(unseen, int32(i)), token
		}
	}
	c.Rows = c.Rows.Take(unseen)
	return seen, tokens, nil
}

func fitsSeen(entry view.Entry) bool {
	list, _ := entry.Value.([]any)
	return entry.Key == view.SeenKey && is[[]any](entry.Value) && len(list) <= MaxSeen && len(textsOf(list)) == len(list)
}

func textsOf(entered any) []string {
	list, _ := entered.([]any)
	texts := []string{}
	for _, item := range list {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}
