package past

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/table"
	"graft/internal/xslices"
)

// builder adds to a snapshot of the present what one account may see of an archive.
type builder struct {
	catalog   *blueprint.Catalog
	archive   *archive
	present   *table.Snapshot
	read      int64 // when that was
	wanted    []table.FieldName
	isDone    DoneRule
	audiences []string
	without   string
	// shared says that other people's reads fill the archive too.
	shared bool

	readable    map[string]int32 // the row of each project that the account can read now, by its word
	directories map[string]*directory
	past        *pastTasks
	tables      map[string]*table.Table
}

// makers has a way to make each column of an entity. Only the columns that are read are made.
type makers map[string]func() table.Column

func (b *builder) build() *table.Snapshot {
	b.directories, b.tables = map[string]*directory{}, maps.Clone(b.present.Tables)
	b.findReadable()
	b.past = b.newPastTasks()
	b.addFlow()
	for entity, add := range map[string]func(){
		pastEntity: b.addPastTasks, Events: b.addEvents, TimeEntries: b.addTimeEntries,
		Stays: func() { b.addStays(Stays) }, stayParts: func() { b.addStays(stayParts) },
	} {
		isOwn := entity == TimeEntries && b.present.Tables[entity] != nil
		if !isOwn && slices.ContainsFunc(b.wanted, func(name table.FieldName) bool { return name.Entity == entity }) {
			add()
		}
	}
	for name, d := range b.directories {
		b.tables[name] = d.table(b.isDone)
	}
	snapshot := *b.present
	snapshot.Tables, snapshot.Past = b.tables, b.past
	return &snapshot
}

// target is the entity that a field of tasks refers to.
func target(catalog *blueprint.Catalog, name string) string {
	tasks, _ := catalog.Entity(tasksEntity)
	f, _ := tasks.Field(name)
	return f.Type.Entity
}

// findReadable takes the projects of the present, less those that could not be read. A project that has taken the id of someone
// else's is told from that one only once it is recorded, so in a shared archive it must have been recorded under its name.
func (b *builder) findReadable() {
	entity, _ := b.catalog.Entity(target(b.catalog, projectField))
	projects := b.present.Tables[entity.Name]
	names := projects.Columns[entity.Naming].(table.Texts)
	b.readable = map[string]int32{}
	recorded := map[blueprint.ID]string{}
	for _, known := range b.archive.watched.names {
		if b.shared && known.Entity == entity.Name {
			recorded[known.ID] = known.Name
		}
	}
	for row := range projects.Len {
		id, name := table.IDAt(projects.Columns["id"], row), names.Words[names.Codes[row]]
		isGap := slices.ContainsFunc(b.present.Gaps, func(gap table.Gap) bool { return gap.Name == name })
		if !isGap && cmp.Or(recorded[id], name) == name {
			b.readable[idWord(id)] = int32(row)
		}
	}
}

// projectRows gives the row of each word's project, or NoRow if the account cannot read it.
func (b *builder) projectRows(words []string) []int32 {
	return xslices.Map(words, func(word string) int32 {
		if row, readable := b.readable[word]; readable {
			return row
		}
		return table.NoRow
	})
}

func (b *builder) reads(entity string, fields ...string) bool {
	return slices.ContainsFunc(b.wanted, func(name table.FieldName) bool { return name.Entity == entity && slices.Contains(fields, name.Field) })
}

// add makes the table of an entity whose rows each tell of one task.
func (b *builder) add(entity string, tasks, projects []int32, columns makers) {
	ofTasks := func(column func() table.Column) func() table.Column {
		return func() table.Column { return table.Take(column(), tasks) }
	}
	columns["task_id"] = ofTasks(func() table.Column { return b.past.ids })
	columns[titleField] = ofTasks(func() table.Column { return b.titles() })
	columns[taskField] = ofTasks(func() table.Column { return table.Refs{Entity: tasksEntity, Rows: b.past.present} })
	columns[projectField] = func() table.Column { return table.Refs{Entity: target(b.catalog, projectField), Rows: projects} }
	made := &table.Table{Len: len(tasks), Columns: map[string]table.Column{}}
	for name, makeColumn := range columns {
		if name == "id" || name == titleField || b.reads(entity, name) {
			made.Columns[name] = makeColumn()
		}
	}
	b.tables[entity] = made
}

// titles gives each task the last title that it had where the account can see it, or else its id.
func (b *builder) titles() table.Texts {
	if b.past.titles.Codes != nil {
		return b.past.titles
	}
	t := b.archive.timeline(titleField)
	values := textsOf(b.past.visibleWords(t))
	titles := table.Texts{Words: values.Words, Codes: make([]int32, b.archive.tasks())}
	for task := range b.archive.tasks() {
		position := t.position(task, t.next(task, b.past.lastSeen(task)))
		if position != table.NoRow && values.Codes[position] != table.NoCode {
			titles.Codes[task] = values.Codes[position]
			continue
		}
		if b.past.lastSeen(task) == 0 {
			titles.Codes[task] = table.NoCode
			continue
		}
		titles.Codes[task], titles.Words = int32(len(titles.Words)), append(titles.Words, table.IDAt(b.past.ids, int(task)).Label())
	}
	if len(titles.Words) > len(values.Words) {
		titles = table.Take(table.Encode(titles.Words), titles.Codes).(table.Texts)
	}
	b.past.titles = titles
	return titles
}

// values gives all the values of a timeline as a column of its type, by position.
func (b *builder) values(t *timeline) table.Column {
	if b.past.values[t] == nil {
		b.past.values[t] = b.convert(t)
	}
	return b.past.values[t]
}

func (b *builder) convert(t *timeline) table.Column {
	switch kind := t.field.Type; {
	case kind.Kind == blueprint.KindNumber:
		return table.Numbers(converted(t.numbers, math.NaN(), func(x float64) float64 { return x }))
	case kind.Kind == blueprint.KindTime:
		return table.Times(converted(t.numbers, table.NoTime, func(x float64) int64 { return int64(x) }))
	case kind.Kind == blueprint.KindBool:
		return table.Bools(converted(t.numbers, table.Unknown, func(x float64) table.Truth { return table.TruthOf(x != 0) }))
	case kind.Kind == blueprint.KindList:
		words := b.past.visibleWords(t)
		return table.Take(listsOf(xslices.Map(words.Words, itemsOf)), words.Codes)
	case t.field.Name == projectField:
		return table.Refs{Entity: kind.Entity, Rows: table.Gather(b.past.projectRows, t.words.Codes, table.NoRow)}
	case kind.Kind == blueprint.KindRef:
		return b.refs(t)
	}
	return textsOf(b.past.visibleWords(t))
}

func converted[T any](numbers table.Numbers, missing T, convert func(float64) T) []T {
	return xslices.Map(numbers, func(x float64) T {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return missing
		}
		return convert(x)
	})
}

// textsOf gives the texts that words stand for.
func textsOf(words table.Texts) table.Texts {
	var texts []string
	codes := xslices.Map(words.Words, func(word string) int32 {
		text, present := strings.CutPrefix(word, presentMark)
		if !present {
			return table.NoCode
		}
		texts = append(texts, text)
		return int32(len(texts) - 1)
	})
	return table.Texts{Words: texts, Codes: table.Gather(codes, words.Codes, table.NoCode)}
}

// itemsOf gives the list that a word stands for. It is nil only if that is not known.
func itemsOf(word string) (items []string) {
	if word == missingWord {
		return []string{}
	}
	_ = json.Unmarshal([]byte(strings.TrimPrefix(word, presentMark)), &items) // only unknownWord is not a list
	return items
}

// listsOf lays out lists of texts, of which nil is missing.
func listsOf(lists [][]string) table.Lists {
	column := table.Lists{Offsets: []int32{0}}
	var items []string
	for _, list := range lists {
		items = append(items, list...)
		column.Offsets, column.Absent = append(column.Offsets, int32(len(items))), append(column.Absent, list == nil)
	}
	column.Items = table.Encode(items)
	return column
}

func (b *builder) refs(t *timeline) table.Refs {
	d, words := b.directory(t.field.Type.Entity), b.past.visibleWords(t)
	refs := d.refs(words)
	if !slices.ContainsFunc(words.Words, d.isAmbiguous) {
		return refs
	}
	settle := func(position, task int32, time int64) {
		if word := words.Words[words.Codes[position]]; d.isAmbiguous(word) {
			refs.Rows[position] = d.findIn(word, b.past.projectAt(task, time))
		}
	}
	for task := range b.archive.tasks() {
		settle(t.before(task, t.offsets[task])-1, task, table.Forever)
		for change := t.offsets[task]; change < t.offsets[task+1]; change++ {
			settle(t.before(task, change), task, t.at[change]-1)
			settle(t.before(task, change)+1, task, t.at[change])
		}
	}
	return refs
}
