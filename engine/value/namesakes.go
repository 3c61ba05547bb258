package value

import (
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/view"
	"graft/internal/xslices"
)

// Namesakes tells apart the records of one entity that share a name.
type Namesakes struct {
	detail *query.Expr // on the record; nil leaves only the id
	// everywhere looks for a namesake among all records, not only those shown: one Alex Kim alone is still unclear.
	everywhere bool
}

// NewNamesakes prepares to tell records apart by their handle, or by what they belong to.
func NewNamesakes(compiler *query.Compiler, entity *blueprint.Entity) *Namesakes {
	for _, field := range []string{entity.Handle, entity.Parent} {
		if field != "" {
			return &Namesakes{compiler.Expr("", compiler.Referred(entity.Name), field), field == entity.Handle}
		}
	}
	return &Namesakes{}
}

// Labels gives, row for row, a longer name to each reference whose name another record has too.
// The others get "", and the result is nil when no name is shared.
func (n *Namesakes) Labels(r Reader, refs table.Refs, values []any) ([]string, error) {
	shared, err := n.shared(r, refs)
	if len(shared) == 0 {
		return nil, err
	}
	details, err := n.details(r, table.Take(refs, shared).(table.Refs))
	if err != nil {
		return nil, err
	}
	labels := make([]string, len(values))
	for i, row := range shared {
		if detail := Text(details[i]); detail != "" {
			labels[row] = fmt.Sprintf("%s (%s)", Text(values[row]), detail)
		} else {
			labels[row] = withID(values[row])
		}
	}
	for _, row := range sharers(refs, table.Encode(labels)) {
		labels[row] = withID(values[row])
	}
	return labels, nil
}

// shared lists the rows of the references that have a namesake.
func (n *Namesakes) shared(r Reader, refs table.Refs) ([]int32, error) {
	among := refs
	if all := r.Snapshot.Tables[refs.Entity]; n.everywhere && all != nil {
		among.Rows = slices.Concat(refs.Rows, table.Sequence(all.Len))
	}
	records, err := r.Run.Describe(among)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(sharers(among, records.Names), func(row int32) bool { return int(row) >= refs.Len() }), nil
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
	return fmt.Sprintf("%s (%s)", ref.Name, blueprint.IDOf(ref.ID).Label())
}

// sharers lists the rows whose name is also that of a different record.
func sharers(refs table.Refs, names table.Texts) []int32 {
	codes, words := names.InUse()
	holders, shared := xslices.Repeat(table.NoRow, len(words)), make(table.Bools, len(words))
	for i, name := range codes {
		if name == table.NoCode || words[name] == "" {
			continue
		}
		if holder := holders[name]; holder == table.NoRow {
			holders[name] = refs.Rows[i]
		} else if holder != refs.Rows[i] {
			shared[name] = table.True
		}
	}
	return table.All(len(codes)).Where(table.Gather(shared, codes, table.False)).Rows()
}
