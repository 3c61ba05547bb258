package query

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/owntable"
	"graft/engine/table"
	"graft/internal/xslices"
)

// RowID is the field that tells the rows of an own table apart.
const RowID = "id"

// OwnTable is one of the blueprint's own tables, compiled.
type OwnTable struct {
	Spec blueprint.Table
	// Rows is what queries read. Editable also has the rows whose records are lost, so that they can be mended.
	Rows, Editable *Query

	each *Query
	// sources has, by column id, the records that each reference may refer to.
	sources map[string]recordSource
}

type recordSource struct {
	entity *blueprint.Entity
	// records is nil for the first column of a table with each, which takes any record at hand.
	records *Query
}

// OwnTable finds one of the blueprint's own tables by its id.
func (c *Compiler) OwnTable(path, id string) *OwnTable {
	if _, declared := c.doc.Table(id); !declared {
		ids := xslices.Map(c.doc.Tables, func(t blueprint.Table) string { return t.ID })
		c.problems.Add(path, fmt.Sprintf("unknown table %q", id), cmp.Or(blueprint.Suggest(id, ids), "declare it in tables"))
		return nil
	}
	own := c.ownTable(id)
	if own != nil {
		c.use(own.Editable)
	}
	return own
}

// checkOwnTables compiles every own table, used or not.
func (c *Compiler) checkOwnTables() {
	if len(c.doc.Tables) > owntable.MaxTables {
		c.problems.Add("/tables", fmt.Sprintf("there are %d tables; the limit is %d", len(c.doc.Tables), owntable.MaxTables), "split it into two features")
		return
	}
	for i, spec := range c.doc.Tables {
		path := fmt.Sprintf("/tables/%d/id", i)
		first, _ := c.doc.Table(spec.ID)
		if first != &c.doc.Tables[i] || c.isTaken(spec.ID) || c.queryIndex(spec.ID) >= 0 {
			c.problems.Add(path, fmt.Sprintf("%q is already the name of an entity, query, dataset or table", spec.ID), "rename one")
		} else if c.checkName(path, spec.ID) {
			c.ownTable(spec.ID)
		}
	}
}

// ownTable compiles a declared table, once. It is nil for a faulty one.
func (c *Compiler) ownTable(id string) *OwnTable {
	i := slices.IndexFunc(c.doc.Tables, func(t blueprint.Table) bool { return t.ID == id })
	path := fmt.Sprintf("/tables/%d", i)
	if own, begun := c.ownTables[id]; begun {
		if own != nil && own.Rows == nil {
			c.problems.Add(path+"/each", fmt.Sprintf("the table %q depends on itself", id), "take its records from a query that does not read it")
			return nil
		}
		return own
	}
	defer c.readCards(false)()
	own, problems := &OwnTable{Spec: c.doc.Tables[i], sources: map[string]recordSource{}}, len(*c.problems)
	c.ownTables[id] = own
	editable := c.ownColumns(path, own)
	if editable == nil || len(*c.problems) > problems {
		c.ownTables[id] = nil
		return nil
	}
	editable.input = func(r *Run) *relation { return r.fillOwn(own) }
	own.Editable, own.Rows = editable, &Query{fields: editable.fields, needs: editable.needs}
	own.Rows.input = func(r *Run) *relation { return r.withoutLost(own) }
	for _, f := range editable.fields {
		if !f.hidden {
			f.known = func(r *Run) table.Column { return r.rows(own.Rows).whole(f.Name) }
		}
	}
	c.shapes[rowsOf(id)] = own.Rows
	c.auditStartingRows(path, own)
	return own
}

// rowsOf names what references to the rows of a table point at.
func rowsOf(name string) string { return name + " rows" }

// ownList types tables.ID, the list of a table's rows.
func (c *Compiler) ownList(id string) (blueprint.Type, needs) {
	own := c.ownTable(id)
	if own == nil {
		return blueprint.Type{}, needs{}
	}
	return blueprint.ListOf(blueprint.RefTo(rowsOf(id))), own.Rows.needs
}

func (c *Compiler) ownColumns(path string, own *OwnTable) *Query {
	spec := own.Spec
	if len(spec.Columns) == 0 || len(spec.Columns) > owntable.MaxColumns {
		c.problems.Add(path+"/columns", fmt.Sprintf("a table has from 1 to %d columns", owntable.MaxColumns), "")
		return nil
	}
	q := &Query{}
	if spec.Each != "" {
		if own.each = c.table(path+"/each", spec.Each, c.doc.Scope); own.each == nil {
			return nil
		}
		q.needs, q.lineage.pageKeys = own.each.needs, own.each.lineage.pageKeys
	}
	for i, column := range spec.Columns {
		at := fmt.Sprintf("%s/columns/%d", path, i)
		if q.field(column.ID) != nil || column.ID == RowID {
			c.problems.Add(at+"/id", fmt.Sprintf("%q is already the name of a column, or of the row's own id", column.ID), "choose another id")
		}
		c.checkName(at+"/id", column.ID)
		f := &field{Field: Field{Name: column.ID, Label: owntable.Heading(column), Format: column.Format, Type: blueprint.Type{Kind: column.Kind()}}}
		if column.Kind() == blueprint.KindRef {
			c.ownReference(at, own, f, i)
		}
		c.checkOwnColumn(at, column)
		q.add(f)
		q.needs = q.needs.with(f.needs)
	}
	c.checkOwnKey(path, spec)
	c.checkStartingRows(path, spec, q.names())
	q.add(&field{Field: Field{Name: RowID, Type: blueprint.Text}, hidden: true})
	return q
}

// ownReference makes f the table's i-th column, which refers to records.
func (c *Compiler) ownReference(path string, own *OwnTable, f *field, i int) {
	name := own.Spec.Columns[i].Type
	entity, known := c.catalog.Stored(name)
	if !known || entity.Owned != nil || entity.Recorded != nil || c.isPast(name) || isUsed(name) {
		types := slices.Concat([]string{"text", "number", "bool", "date"}, xslices.Filter(c.entityNames(), func(name string) bool {
			entity, _ := c.catalog.Stored(name)
			return entity.Owned == nil && entity.Recorded == nil && !isUsed(name)
		}))
		c.problems.Add(path+"/type", fmt.Sprintf("a column cannot have the type %q", name), blueprint.Suggest(name, types))
		return
	}
	source := recordSource{entity: entity}
	f.Type, f.via = blueprint.RefTo(entity.Name), name
	switch {
	case i > 0 || own.each == nil:
		source.records = c.entity(name, blueprint.ScopeAll)
		f.needs = source.records.needs.with(needs{beyondPage: len(entity.Within) > 0})
	case own.each.Entity() != entity.Name:
		c.problems.Add(path+"/type", fmt.Sprintf("the rows of %q are not %s", own.Spec.Each, entity.Name), "each takes an entity, or a query that is not grouped")
		return
	default:
		f.via = cmp.Or(own.each.field(Self).via, entity.Name)
	}
	f.needs = f.needs.with(needReferred(f.via))
	for _, detail := range []string{entity.Naming, entity.Handle, entity.Parent} {
		if shown := c.shape(f.via).field(detail); shown != nil {
			f.needs = f.needs.with(shown.needs)
		}
	}
	own.sources[f.Name] = source
}

func (c *Compiler) checkOwnColumn(path string, column blueprint.TableColumn) {
	kind := column.Kind()
	if len(column.Options) > 0 && kind != blueprint.KindText {
		c.problems.Add(path+"/options", "only a text takes options", "")
	}
	if (column.Min != nil || column.Max != nil) && kind != blueprint.KindNumber {
		c.problems.Add(path+"/type", "only a number takes min and max", "")
	}
	if column.Min != nil && column.Max != nil && *column.Min > *column.Max {
		c.problems.Add(path+"/min", "min is above max", "")
	}
	if column.Default != nil && kind == blueprint.KindRef {
		c.problems.Add(path+"/default", "a reference takes no default", "")
	} else {
		c.checkOwnValue(path+"/default", column, column.Default)
	}
}

func (c *Compiler) checkOwnValue(path string, column blueprint.TableColumn, value any) {
	t, form := blueprint.Type{Kind: column.Kind()}, datasetValues[column.Kind()]
	if t.Kind == blueprint.KindRef {
		t, form = blueprint.Text, "a record's name, in quotes"
	}
	_, fits := datasetCell(value, t, expr.Calendar{})
	number, isNumber := value.(float64)
	text, isText := value.(string)
	switch {
	case !fits:
		c.problems.Add(path, fmt.Sprintf("%s must be %s", column.ID, form), "")
	case isNumber && (column.Min != nil && number < *column.Min || column.Max != nil && number > *column.Max):
		c.problems.Add(path, "the number is not between min and max", "")
	case isText && len(column.Options) > 0 && !slices.Contains(column.Options, text):
		c.problems.Add(path, fmt.Sprintf("%q is not among the options", text), blueprint.Suggest(text, column.Options))
	}
}

func (c *Compiler) checkOwnKey(path string, spec blueprint.Table) {
	if spec.Each != "" && (spec.Columns[0].Kind() != blueprint.KindRef || len(spec.Key) > 0 && !slices.Equal(spec.Key, spec.KeyColumns())) {
		c.problems.Add(path+"/each", "with each, the first column is the record and the whole key", "give that column the entity as its type")
	}
	for i, id := range spec.Key {
		at := fmt.Sprintf("%s/key/%d", path, i)
		if column, declared := spec.Column(id); !declared {
			ids := xslices.Map(spec.Columns, func(column blueprint.TableColumn) string { return column.ID })
			c.problems.Add(at, fmt.Sprintf("unknown column %q", id), blueprint.Suggest(id, ids))
		} else if owntable.Default(*column) != nil {
			c.problems.Add(at, "a column of the key cannot be a bool, or have a default", "")
		}
	}
}

func (c *Compiler) checkStartingRows(path string, spec blueprint.Table, known []string) {
	plain, first := owntable.Table{Spec: spec}, map[string]int{}
	for i, row := range spec.Rows {
		at := fmt.Sprintf("%s/rows/%d", path, i)
		for _, id := range slices.Sorted(maps.Keys(row)) {
			if column, declared := spec.Column(id); declared {
				c.checkOwnValue(at+blueprint.Pointer(id), *column, row[id])
			} else {
				c.problems.Add(at+blueprint.Pointer(id), fmt.Sprintf("unknown column %q", id), blueprint.Suggest(id, known))
			}
		}
		key := plain.Key(row)
		earlier, repeated := first[key]
		if len(spec.KeyColumns()) > 0 && key == "" {
			c.problems.Add(at, "the row lacks a part of the key", "give it "+strings.Join(spec.KeyColumns(), " and "))
		} else if repeated && key != "" {
			c.problems.Add(at, fmt.Sprintf("the row has the same key as row %d", earlier), "")
		}
		first[key] = i
	}
}

// auditStartingRows warns of a name that is no record's, and of starting rows that no longer count.
func (c *Compiler) auditStartingRows(path string, own *OwnTable) {
	if len(own.Spec.Rows) == 0 {
		return
	}
	c.checks = append(c.checks, check{path: path + "/rows", needs: own.Rows.needs, find: func(r *Run) (string, string) {
		opened := r.openOwn(own)
		if opened.Kept.Version > 0 {
			return "the table has been edited, so its starting rows no longer count", "only people change it now; remove rows"
		}
		for _, row := range opened.Rows() {
			for _, column := range slices.Sorted(maps.Keys(row.Misfits)) {
				return fmt.Sprintf("%q is not the name of exactly one record, so its row is left out", row.Misfits[column]), `graft_data lists names; "Name (#ID)" tells namesakes apart`
			}
		}
		return "", ""
	}})
}
