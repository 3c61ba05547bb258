package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"testing"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine/table"
)

func checkTables(t *trial) {
	reading := t.load(t.app, connectors.Recent)
	snapshot, catalog := reading.Snapshot, t.app.Catalog()
	if len(recordsOf(snapshot)) == 0 || reading.AsOf.IsZero() || reading.Version == "" {
		t.Errorf("a whole reading needs some records, an AsOf and a Version")
	}
	if people := snapshot.Tables[catalog.People]; (people == nil) != (snapshot.Me == table.NoRow) || people != nil && int(snapshot.Me) >= people.Len {
		t.Errorf("Me is %d, and must be a row of the catalog's People, or NoRow if it has none", snapshot.Me)
	}
}

// checkFieldsAlone asks for one field at a time, as a draft does when it needs one more.
func checkFieldsAlone(t *trial) {
	catalog := t.app.Catalog()
	reading := t.load(t.app, connectors.Recent)
	whole := recordsOf(reading.Snapshot)
	for _, name := range everything(catalog).Fields {
		entity, _ := catalog.Entity(name.Entity)
		if name.Field == "" || entity.Owned != nil { // these are read through their owner's list
			continue
		}
		need := connectors.Need{Fields: []table.FieldName{{Entity: name.Entity}, name}}
		need.Demand = demandAll(catalog, need, reading.Snapshot)
		t.check(t.app.Sync(t.Context(), need, connectors.Recent))
		for at, value := range recordsOf(t.read(t.app, need).Snapshot) {
			if at.entity == name.Entity && at.field == name.Field && whole[at] != value {
				t.Errorf("read alone, %s %s has %s %.200s, and otherwise %.200s", at.entity, at.id, at.field, value, whole[at])
				break
			}
		}
	}
}

// CheckSnapshot holds a snapshot to all that the engine relies on without looking.
func CheckSnapshot(t testing.TB, catalog *blueprint.Catalog, snapshot *table.Snapshot, need connectors.Need) {
	t.Helper()
	for _, name := range need.Fields {
		entity, _ := catalog.Stored(name.Entity)
		if isPast(catalog, entity) { // Snapshot.Past answers for these
			continue
		}
		for _, field := range []string{name.Field, "id", entity.Naming, entity.Link} {
			declared, known := entity.Field(field)
			if rows := snapshot.Tables[entity.Name]; known && declared.Expr == "" && (rows == nil || rows.Columns[field] == nil) {
				t.Fatalf("%s.%s is not in the snapshot", entity.Name, field)
			}
		}
	}
	for name, rows := range snapshot.Tables {
		entity, known := catalog.Stored(name)
		if !known || entity.Name != name {
			t.Fatalf("the table %s is no stored entity's", name)
		}
		for fieldName, column := range rows.Columns {
			field, known := entity.Field(fieldName)
			if !known {
				t.Fatalf("%s.%s is not in the catalog", name, fieldName)
			}
			if err := fits(catalog, snapshot, column, field.Type, rows.Len); err != nil {
				t.Fatalf("%s.%s %v", name, fieldName, err)
			}
		}
		if entity.Recorded == nil && !isPast(catalog, entity) && !ascends(rows.Columns["id"], rows.Len-rows.Former) {
			t.Fatalf("the ids of %s do not ascend", name)
		}
	}
}

func isPast(catalog *blueprint.Catalog, entity *blueprint.Entity) bool {
	return catalog.History != nil && entity.Name == catalog.History.Past.Name
}

func ascends(ids table.Column, count int) bool {
	for row := range count {
		if table.IsMissing(ids, row) {
			return false
		}
		id, last := table.IDAt(ids, row), table.IDAt(ids, max(row-1, 0))
		if row > 0 && cmp.Or(cmp.Compare(last.Number(), id.Number()), cmp.Compare(last.Text(), id.Text())) >= 0 {
			return false
		}
	}
	return true
}

var columnTypes = map[blueprint.Kind]table.Column{
	blueprint.KindBool: table.Bools{}, blueprint.KindNumber: table.Numbers{}, blueprint.KindText: table.Texts{}, blueprint.KindTime: table.Times{},
	blueprint.KindDate: table.Dates{}, blueprint.KindRef: table.Refs{}, blueprint.KindList: table.Lists{}, blueprint.KindMap: table.Maps{},
}

// fits says what is wrong with a column that should hold so many values of a type.
func fits(catalog *blueprint.Catalog, snapshot *table.Snapshot, column table.Column, kind blueprint.Type, length int) error {
	if got, want := fmt.Sprintf("%T", column), fmt.Sprintf("%T", columnTypes[kind.Kind]); got != want {
		return fmt.Errorf("is %s, and the catalog wants %s", got, want)
	}
	if column.Len() != length {
		return fmt.Errorf("has %d values, not %d", column.Len(), length)
	}
	switch c := column.(type) {
	case table.Texts:
		if len(slices.Compact(slices.Sorted(slices.Values(c.Words)))) != len(c.Words) || !within(c.Codes, len(c.Words)) {
			return errors.New("repeats a word, or has a code for none")
		}
	case table.Refs:
		target, _ := catalog.Stored(kind.Entity)
		if rows := snapshot.Tables[c.Entity]; c.Entity != target.Name || rows != nil && !within(c.Rows, rows.Len) {
			return fmt.Errorf("refers to something other than a row of %s", target.Name)
		}
	case table.Lists:
		if !slices.IsSorted(c.Offsets) || c.Unread != nil && len(c.Unread) != length {
			return errors.New("has offsets that do not ascend, or not one mark in Unread for each row")
		}
		return fits(catalog, snapshot, c.Items, *kind.Item, int(slices.Max(append([]int32{0}, c.Offsets...))))
	case table.Maps:
		return cmp.Or(fits(catalog, snapshot, c.Keys, blueprint.ListOf(blueprint.Text), length), fits(catalog, snapshot, c.Values, blueprint.Text, c.Keys.Items.Len()))
	}
	return nil
}

// within allows -1 too, which stands for a missing value.
func within(indexes []int32, length int) bool {
	return !slices.ContainsFunc(indexes, func(i int32) bool { return i < -1 || int(i) >= length })
}
