package value

import (
	"fmt"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/view"
)

// Namesakes tells apart the records of one entity that share a name.
type Namesakes struct {
	detail *query.Expr // on the record; nil leaves only the id
}

// NewNamesakes prepares to tell records apart by their handle, or by what they belong to.
func NewNamesakes(compiler *query.Compiler, entity *blueprint.Entity) *Namesakes {
	for _, field := range []string{entity.Handle, entity.Parent} {
		if field != "" {
			return &Namesakes{compiler.Expr("", compiler.Referred(entity.Name), field)}
		}
	}
	return &Namesakes{}
}

// Labels gives, row for row, a longer name to each reference whose name another record has too.
// The others get "", and the result is nil when no name is shared.
func (n *Namesakes) Labels(r Reader, refs table.Refs, values []any) ([]string, error) {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = Text(v)
	}
	shared := sharers(refs, names)
	if len(shared) == 0 {
		return nil, nil
	}
	details, err := n.details(r, table.Take(refs, shared).(table.Refs))
	if err != nil {
		return nil, err
	}
	labels := make([]string, len(values))
	for i, row := range shared {
		if detail := Text(details[i]); detail != "" {
			labels[row] = fmt.Sprintf("%s (%s)", names[row], detail)
		} else {
			labels[row] = withID(values[row])
		}
	}
	for _, row := range sharers(refs, labels) {
		labels[row] = withID(values[row])
	}
	return labels, nil
}

func (n *Namesakes) details(r Reader, refs table.Refs) ([]any, error) {
	if n.detail == nil {
		return make([]any, refs.Len()), nil
	}
	records, err := r.Run.Referred(refs)
	if err != nil {
		return nil, err
	}
	return r.Eval(records, n.detail)
}

func withID(v any) string {
	ref := v.(view.Ref)
	return fmt.Sprintf("%s (#%s)", ref.Name, Text(ref.ID))
}

// sharers lists the rows whose name is also that of a different record.
func sharers(refs table.Refs, names []string) []int32 {
	first, shared := map[string]int32{}, map[string]bool{}
	for i, name := range names {
		if record, seen := first[name]; !seen {
			first[name] = refs.Rows[i]
		} else if record != refs.Rows[i] && name != "" {
			shared[name] = true
		}
	}
	var rows []int32
	for i, name := range names {
		if shared[name] {
			rows = append(rows, int32(i))
		}
	}
	return rows
}
