package widget

import (
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/query"
	"graft/engine/value"
)

// dependencies is what each row comes after: records of the rows' own entity, or the ids of other rows.
type dependencies struct {
	field *Field
	id    *Field
}

func (b *Builder) dependencies() *dependencies {
	field := b.Field("after", b.Spec.After)
	if field == nil || !b.namesRows("after", field) {
		return &dependencies{}
	}
	return &dependencies{field, b.Field("after", "id")}
}

// namesRows reports a field that holds neither records like the rows nor their ids.
func (b *Builder) namesRows(key string, field *Field) bool {
	own, item := b.try(query.Self), expr.ItemOf(field.Expr.Type)
	if own == nil || item.Kind != blueprint.KindRef {
		own = b.try("id")
	}
	switch {
	case own == nil:
		b.Problem(key, "these rows are not records and have no id, so nothing can come after one", "show a query that is not grouped")
	case own.Type.String() != item.String():
		b.Problem(key, fmt.Sprintf("%q is %s, but must name rows like these", field.Name, field.Expr.Type), b.dependencyHint())
	default:
		return true
	}
	return false
}

func (b *Builder) dependencyHint() string {
	fields := b.Query.Fields()
	i := slices.IndexFunc(fields, func(f query.Field) bool {
		return f.Type.Kind == blueprint.KindList && f.Type.Item.Kind == blueprint.KindRef && f.Type.Item.Entity == b.Query.Entity()
	})
	if i < 0 {
		return "give the id of another row, or a list of them"
	}
	return fmt.Sprintf("try %q", fields[i].Name)
}

// itemsOf reads a value as a list.
func itemsOf(v any) []any {
	if items, isList := v.([]any); isList || v == nil {
		return items
	}
	return []any{v}
}

// firstPositions gives where each id first occurs, by its key.
func firstPositions(ids []any) map[string]int {
	positions := make(map[string]int, len(ids))
	for i, id := range slices.Backward(ids) {
		if id != nil {
			positions[value.Key(id)] = i
		}
	}
	return positions
}
