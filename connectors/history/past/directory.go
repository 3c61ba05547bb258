package past

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"graft/blueprint"
	"graft/connectors/history"
	"graft/engine/table"
	"graft/internal/xslices"
)

// directory finds the rows of the records that history refers to, such as columns or people.
// It adds a row for each that the present table lacks, so that what is gone keeps its name.
type directory struct {
	entity  *blueprint.Entity
	present *table.Table
	// rows has, by the word of an id, each record that has had it. An app may give a deleted column's id to one of another project.
	rows   map[string][]int32
	former []history.Name
	// hidden has the ids that are only known in projects which the account cannot read.
	hidden map[string]bool
	// unplaced has the names of records that belong to no project. Each gets its row only when something visible refers to it.
	unplaced map[string]history.Name
	projects []int32 // by row
}

func (b *builder) directory(name string) *directory {
	if b.directories[name] != nil {
		return b.directories[name]
	}
	entity, _ := b.catalog.Entity(name)
	d := &directory{entity: entity, present: b.present.Tables[name], rows: map[string][]int32{}, hidden: map[string]bool{}}
	d.unplaced = map[string]history.Name{}
	b.directories[name] = d
	d.projects = xslices.Repeat(table.NoRow, d.present.Len)
	if parents, ok := d.present.Columns[entity.Parent].(table.Refs); ok {
		copy(d.projects, parents.Rows)
	}
	for row := range d.present.Len {
		word := idWord(table.IDAt(d.present.Columns["id"], row))
		d.rows[word] = append(d.rows[word], int32(row))
	}
	for _, known := range b.archive.watched.names {
		if known.Entity != name {
			continue
		}
		project, readable := b.readable[idWord(known.Project)]
		if entity.Parent == "" {
			d.unplaced[idWord(known.ID)] = known
		} else if !readable {
			d.hidden[idWord(known.ID)] = true
		} else if !slices.ContainsFunc(d.rows[idWord(known.ID)], func(row int32) bool { return d.projects[row] == project }) {
			d.add(known, project)
		}
	}
	return d
}

func (d *directory) add(known history.Name, project int32) {
	word := idWord(known.ID)
	d.rows[word] = append(d.rows[word], int32(len(d.projects)))
	d.former, d.projects = append(d.former, known), append(d.projects, project)
}

// find gives the first record with an id. One that was never named is called by its id.
func (d *directory) find(word string) int32 {
	text, present := strings.CutPrefix(word, presentMark)
	if !present || d.rows[word] == nil && d.hidden[word] {
		return table.NoRow
	}
	if known, named := d.unplaced[word]; named && d.rows[word] == nil {
		d.add(known, table.NoRow)
	}
	if d.rows[word] == nil {
		id := blueprint.TextID(text)
		if _, numbered := d.present.Columns["id"].(table.Numbers); numbered {
			number, _ := strconv.ParseInt(text, 10, 64) // idWord wrote it
			id = blueprint.NumberID(number)
		}
		d.add(history.Name{ID: id, Name: id.Label()}, table.NoRow)
	}
	return d.rows[word][0]
}

// isAmbiguous says whether the project decides which record an id stands for.
func (d *directory) isAmbiguous(word string) bool {
	return len(d.rows[word]) > 1 || len(d.rows[word]) == 1 && d.hidden[word]
}

func (d *directory) findIn(word string, project int32) int32 {
	if i := slices.IndexFunc(d.rows[word], func(row int32) bool { return d.projects[row] == project }); i >= 0 {
		return d.rows[word][i]
	}
	return table.NoRow
}

// refs turns the words of ids into references.
func (d *directory) refs(words table.Texts) table.Refs {
	return table.Refs{Entity: d.entity.Name, Rows: table.Gather(xslices.Map(words.Words, d.find), words.Codes, table.NoRow)}
}

// pickedRefs is refs for some rows of a column.
func (d *directory) pickedRefs(words table.Texts, picks []int32) table.Refs {
	return d.refs(table.Take(words, picks).(table.Texts).Compact())
}

// table gives the present records followed by the former ones, of which little but the name is known.
func (d *directory) table(isDone DoneRule) *table.Table {
	if len(d.former) == 0 {
		return d.present
	}
	whole := &table.Table{Len: len(d.projects), Former: len(d.former), Columns: maps.Clone(d.present.Columns)}
	for name, column := range whole.Columns {
		whole.Columns[name] = table.Concat(column, d.formerColumn(name, column, isDone))
	}
	return whole
}

func (d *directory) formerColumn(name string, present table.Column, isDone DoneRule) table.Column {
	_, numbered := present.(table.Numbers)
	switch {
	case name == "id" && numbered:
		return table.Numbers(xslices.Map(d.former, func(n history.Name) float64 { return float64(n.ID.Number()) }))
	case name == "id":
		return table.Encode(xslices.Map(d.former, func(n history.Name) string { return n.ID.Text() }))
	case name == d.entity.Naming || name == stageField:
		return table.Encode(xslices.Map(d.former, func(n history.Name) string { return strings.TrimSpace(n.Name) }))
	case name == d.entity.Parent:
		return table.Refs{Entity: present.(table.Refs).Entity, Rows: d.projects[d.present.Len:]}
	case name == positionField:
		return table.Numbers(xslices.Map(d.former, positionOf))
	case name == doneField:
		return table.Bools(xslices.Map(d.former, func(n history.Name) table.Truth { return table.TruthOf(isDone(n.Project, n.Name)) }))
	}
	return table.Take(present, xslices.Repeat(table.NoRow, len(d.former)))
}

func positionOf(n history.Name) float64 {
	if n.Position == 0 {
		return math.NaN()
	}
	return float64(n.Position)
}
