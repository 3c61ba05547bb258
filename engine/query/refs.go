package query

import (
	"fmt"
	"maps"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

func (c *Compiler) checkRefs() {
	for _, id := range slices.Sorted(maps.Keys(c.doc.Refs)) {
		path := blueprint.Pointer("refs", id)
		c.checkName(path, id)
		name := c.doc.Refs[id].Entity
		if entity, ok := c.catalog.Stored(name); !ok {
			c.problems.Add(path+"/entity", fmt.Sprintf("unknown entity %q", name), blueprint.Suggest(name, c.entityNames()))
		} else if isUsed(name) {
			c.problems.Add(path+"/entity", "a ref names a record of the blueprint's own app only", "compare a field of "+name+" with a value in where")
		} else if entity.Owned != nil {
			c.problems.Add(path+"/entity", name+" are read only on demand, so a ref cannot name one", "name its "+entity.Owned.Back+" instead")
		}
	}
}

// GoneError says that a record which a blueprint names is no longer in the app.
type GoneError struct {
	ID  string // in the blueprint's refs
	Ref blueprint.Ref
}

func (e *GoneError) Error() string {
	return fmt.Sprintf("%q is not among the %s that can be read: it was deleted, or access to it was lost. Revise the feature to name another (refs.%s)",
		e.Ref.Name, e.Ref.Entity, e.ID)
}

func (r *Run) ref(id string) table.Refs {
	ref := r.program.doc.Refs[id]
	entity, _ := r.program.catalog.Stored(ref.Entity)
	row := r.find(entity.Name, ref.ID)
	stored := r.table(entity.Name)
	if row == table.NoRow || int(row) >= stored.Len-stored.Former || slices.Contains(r.input.Snapshot.Replaced, id) {
		expr.Abort(r.gone(id))
	}
	return table.Refs{Entity: entity.Name, Rows: []int32{row}}
}

// gone words a ref's failure for whoever views the feature. Only its author can revise it.
func (r *Run) gone(id string) error {
	ref := r.program.doc.Refs[id]
	if r.input.SharedBy != "" {
		return blueprint.Say("It needs “{name}”, which you cannot see or which was deleted. Ask {author}, who shares it.", "name", ref.Name, "author", r.input.SharedBy).Err()
	}
	return blueprint.Explain(&GoneError{ID: id, Ref: ref},
		blueprint.Say("It needs “{name}”, which was deleted or which you can no longer see. Ask your agent to revise the feature.", "name", ref.Name))
}

// pageRecord gives the record that the page shows, or missing on another kind of page.
func (r *Run) pageRecord(key string) table.Refs {
	entity, row := r.program.catalog.Page[key], table.NoRow
	if id, known := r.input.Page[key]; known {
		row = r.find(entity, id)
		if row == table.NoRow {
			expr.Abort(blueprint.Explain(fmt.Errorf("%s %d is not among the %s that can be read", key, id, entity),
				blueprint.Say("What this page is about is not among the data that Graft can read.")))
		}
	}
	return table.Refs{Entity: entity, Rows: []int32{row}}
}
