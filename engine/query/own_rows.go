package query

import (
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/owntable"
	"graft/engine/table"
)

// maxMisfitExamples is how many of a column's unusable values a view quotes.
const maxMisfitExamples = 3

// OwnRows is an own table as one run sees it.
type OwnRows struct {
	*owntable.Table
	// Entered has the rows in which something is entered, by the id that they have in the run.
	Entered map[string]owntable.Row
	// Hidden counts the rows that the viewer may not see.
	Hidden int

	usable  table.Bools // of the editable rows; nil when all are
	misfits []expr.Unreadable
}

// OwnRows reads an own table, once.
func (r *Run) OwnRows(own *OwnTable) (*OwnRows, error) {
	return guarded(r, own.Editable.needs, func() *OwnRows {
		r.rows(own.Editable)
		return r.ownRows[own.Spec.ID]
	})
}

// OpenOwn gives what is entered in an own table, whether or not its each can be evaluated.
func (r *Run) OpenOwn(own *OwnTable) (*owntable.Table, error) {
	return guarded(r, needs{fields: own.Editable.needs.fields}, func() *owntable.Table { return r.openOwn(own) })
}

func (r *Run) openOwn(own *OwnTable) *owntable.Table {
	all := map[string]*owntable.Records{}
	for column, source := range own.sources {
		all[column] = r.recordsOf(source)
	}
	return owntable.Open(own.Spec, r.input.Tables[own.Spec.ID], all)
}

func (r *Run) recordsOf(source recordSource) *owntable.Records {
	rel := r.existing(source.entity.Name)
	if source.records != nil {
		rel = r.rows(source.records)
	}
	data, refs := records{r}, rel.whole(Self).(table.Refs)
	found := &owntable.Records{Refs: refs, IDs: data.ids(refs), Names: data.Names(refs), Replaced: r.input.Snapshot.Replaced}
	if source.entity.Handle != "" {
		found.Handles = r.machine.Text(data.Member(refs, source.entity.Handle))
	}
	if source.entity.Parent != "" {
		found.Parents = data.Names(data.Member(refs, source.entity.Parent).(table.Refs))
	}
	return found
}

// fillOwn gives the rows that the viewer may see, lost ones included.
func (r *Run) fillOwn(own *OwnTable) *relation {
	state := &OwnRows{Table: r.openOwn(own), Entered: map[string]owntable.Row{}}
	var each table.Refs
	if own.each != nil {
		each = r.eachRecord(own, state.Records[own.Spec.Columns[0].ID])
	}
	all := state.Rows()
	rows := slices.DeleteFunc(slices.Clone(all), func(row owntable.Row) bool { return !state.Shows(row) })
	r.ownRows[own.Spec.ID] = state
	// Where each record has a row, nobody misses that of a deleted one. Those matter only once they fill the table up.
	if own.each == nil || len(all) > owntable.MaxRows/2 {
		state.Hidden = len(all) - len(rows)
	}
	if own.each != nil {
		return r.rowForEach(own, state, rows, each)
	}
	columns, ids := r.ownColumns(own, state, rows), make([]string, len(rows))
	for i, row := range rows {
		ids[i], state.Entered[row.ID] = row.ID, row
		state.usable = append(state.usable, table.TruthOf(!row.Lost))
	}
	columns[RowID] = table.Encode(ids)
	return r.materialised(len(rows), columns)
}

// eachRecord lists the records that have a row, each once, and makes names mean them first.
func (r *Run) eachRecord(own *OwnTable, named *owntable.Records) table.Refs {
	listed := r.rows(own.each).whole(Self).(table.Refs)
	each, met := table.Refs{Entity: listed.Entity, Rows: make([]int32, 0, listed.Len())}, make([]bool, r.table(listed.Entity).Len)
	for _, row := range listed.Rows {
		if row != table.NoRow && !met[row] {
			met[row], each.Rows = true, append(each.Rows, row)
		}
	}
	named.Preferred = met
	return each
}

// rowForEach gives each record its entered row, or else one of defaults.
func (r *Run) rowForEach(own *OwnTable, state *OwnRows, rows []owntable.Row, each table.Refs) *relation {
	first := own.Spec.Columns[0].ID
	named, blank := state.Records[first], int32(len(rows))
	rowOf := slices.Repeat([]int32{blank}, len(named.Preferred))
	for i, row := range slices.Backward(rows) { // of two for one record, the first counts
		if at, found := row.Values[first].(int); found {
			rowOf[named.Refs.Rows[at]], state.Entered[owntable.EachID(named.IDs, at)] = int32(i), row
		}
	}
	columns := r.ownColumns(own, state, append(rows, owntable.Row{}))
	return &relation{picked: table.All(each.Len()), column: func(name string, positions table.Selection) table.Column {
		refs := r.machine.Select(each, positions).(table.Refs)
		switch name {
		case tieField:
			return numbered(positions)
		case first:
			return refs
		case RowID:
			ids, texts := records{r}.ids(refs), make([]string, refs.Len())
			for at := range texts {
				texts[at] = owntable.EachID(ids, at)
			}
			return table.Encode(texts)
		default:
			return r.machine.Take(columns[name], table.Gather(rowOf, refs.Rows, blank))
		}
	}}
}

func (r *Run) ownColumns(own *OwnTable, state *OwnRows, rows []owntable.Row) map[string]table.Column {
	columns := map[string]table.Column{}
	for _, column := range own.Spec.Columns {
		if named := state.Records[column.ID]; named != nil {
			positions := slices.Repeat([]int32{table.NoRow}, len(rows))
			for i, row := range rows {
				if at, found := row.Values[column.ID].(int); found {
					positions[i] = int32(at)
				}
			}
			columns[column.ID] = table.Take(named.Refs, positions)
			continue
		}
		values := make([]map[string]any, len(rows))
		misfits := expr.Unreadable{Field: owntable.Heading(column), Kind: column.Type}
		for i, row := range rows {
			misfit, isMisfit := row.Misfits[column.ID]
			if isMisfit {
				misfits.Count, misfits.Examples = misfits.Count+1, append(misfits.Examples, misfit)
			} else if values[i] = row.Values; values[i][column.ID] == nil {
				values[i] = map[string]any{column.ID: owntable.Default(column)}
			}
		}
		if misfits.Count > 0 && column.Kind() != blueprint.KindBool {
			misfits.Examples = misfits.Examples[:min(misfits.Count, maxMisfitExamples)]
			state.misfits = append(state.misfits, misfits)
		}
		columns[column.ID], _ = datasetColumn(values, Field{Name: column.ID, Type: blueprint.Type{Kind: column.Kind()}}, r.machine.Calendar)
	}
	return columns
}

func (r *Run) withoutLost(own *OwnTable) *relation {
	all := r.rows(own.Editable)
	usable := r.ownRows[own.Spec.ID].usable
	if usable == nil {
		return all
	}
	return r.take(all, table.All(all.len()).Where(usable))
}

// ownList gives tables.ID.
func (r *Run) ownList(id string) table.Lists {
	count := r.rows(r.program.shapes[rowsOf(id)]).len()
	return table.Lists{Offsets: []int32{0, int32(count)}, Items: table.Refs{Entity: rowsOf(id), Rows: table.Sequence(count)}}
}

// ownMisfits lists the entered values that count as empty, since their columns have changed type.
func (r *Run) ownMisfits() (misfits []expr.Unreadable) {
	for _, spec := range r.program.doc.Tables {
		if state := r.ownRows[spec.ID]; state != nil {
			misfits = append(misfits, state.misfits...)
		}
	}
	return misfits
}
