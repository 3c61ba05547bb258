package owntable

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"graft/blueprint"
	"graft/engine/locale"
	"graft/engine/view"
)

const (
	// maxFaults is how many of a paste's bad cells are named at once.
	maxFaults   = 20
	maxTabBytes = 40
)

var (
	tooLarge = blueprint.Say("A table holds at most {rows} rows and 1 MB.", "rows", strconv.Itoa(MaxRows)).Err()
	rowGone  = blueprint.Say("That row is no longer in the table.").Err()
)

// Refusal lists what is wrong with an edit, of which nothing was saved.
type Refusal []view.CellFault

func (r Refusal) Error() string {
	sentences := make([]string, len(r))
	for i, fault := range r {
		sentences[i] = fault.Column + ": " + fault.Sentence.Text
		if fault.Line > 0 {
			sentences[i] = fmt.Sprintf("Line %d, %s", fault.Line, sentences[i])
		}
	}
	return strings.Join(sentences, " ")
}

// editor makes one edit in a copy of a table.
type editor struct {
	*Table
	edit view.TableEdit
	now  time.Time
	// byKey has the position of each row that is not removed, and written the line of a paste that has set it.
	byKey   map[string]int
	written map[int]int
	faults  Refusal
}

// Edit gives the table after an edit, which is made whole or not at all. An empty edit only ties each name to its record.
func (t *Table) Edit(edit view.TableEdit, now time.Time) (view.Table, error) {
	if t.Kept.ReadOnly {
		return view.Table{}, blueprint.Say("Only the person who shares this feature can edit its tables.").Err()
	}
	if len(edit.Tab) > maxTabBytes {
		return view.Table{}, fmt.Errorf("a tab's name has at most %d bytes", maxTabBytes)
	}
	e := t.editor(edit, now)
	if err := e.apply(); err != nil {
		return view.Table{}, err
	}
	if e.faults != nil {
		return view.Table{}, blueprint.Explain(e.faults, e.faults[0].Sentence)
	}
	if edit.Remove || edit.RemoveHidden {
		e.forgetRemoved()
		return e.Kept, nil
	}
	return e.Kept, CheckSize(e.Kept.Rows)
}

func (t *Table) editor(edit view.TableEdit, now time.Time) *editor {
	copied := *t
	copied.Kept.Version, copied.Kept.Rows = t.Kept.Version+1, slices.Clone(t.Kept.Rows)
	e := &editor{Table: &copied, edit: edit, now: now, byKey: map[string]int{}, written: map[int]int{}}
	for at := range e.Kept.Rows {
		kept := &e.Kept.Rows[at]
		kept.Cells = maps.Clone(kept.Cells)
		values := e.fit(*kept).Values
		for column, cell := range kept.Cells {
			// Another viewer sees other records, so only the author's reading of a name may settle it.
			if position, found := values[column].(int); found && cell.Record == nil && !t.Kept.Borrowed {
				cell.Record = e.chosen(column, position)
				kept.Cells[column] = cell
			}
		}
		key := e.Key(values)
		if _, taken := e.byKey[key]; !taken && key != "" && kept.Removed == 0 {
			e.byKey[key] = at
		}
	}
	return e
}

func (e *editor) chosen(column string, position int) *view.Record {
	record := e.Records[column].At(position)
	record.Chosen = e.now.Unix()
	return &record
}

func (e *editor) apply() error {
	switch edit := e.edit; {
	case edit.Remove:
		return e.remove()
	case edit.RemoveHidden:
		return e.removeHidden()
	case edit.Restore:
		at, _, err := e.locate(edit.Row)
		if err != nil || at < 0 {
			return rowGone
		}
		return e.write(typedRow{row: e.Kept.Rows[at].ID}, map[string]any{})
	case edit.Paste != "":
		rows, err := e.pasted(edit)
		if err != nil {
			return err
		}
		return e.writeAll(rows)
	case len(edit.Cells) > 0:
		return e.writeAll([]typedRow{{row: edit.Row, texts: edit.Cells}})
	default:
		return nil
	}
}

// locate finds a row that the viewer may see. In a table with a row for each record,
// it also gives that record as the row's key, and the position is -1 until something is entered.
func (e *editor) locate(id string) (at int, key map[string]any, err error) {
	if e.Spec.Each != "" && strings.HasPrefix(id, "#") {
		first := e.Spec.Columns[0].ID
		found := e.Records[first].identified(id)
		if len(found) != 1 {
			return -1, nil, rowGone
		}
		key = map[string]any{first: found[0]}
		at, entered := e.byKey[e.Key(key)]
		if !entered && e.edit.Restore {
			return e.lastRemoved(key), key, nil
		}
		if !entered {
			return -1, key, nil
		}
		id = e.Kept.Rows[at].ID
	}
	at = slices.IndexFunc(e.Kept.Rows, func(row view.TableRow) bool { return row.ID == id })
	if at < 0 || e.fit(e.Kept.Rows[at]).Hidden {
		return -1, nil, rowGone
	}
	return at, key, nil
}

func (e *editor) lastRemoved(key map[string]any) int {
	last, version := -1, 0
	for at, row := range e.Kept.Rows {
		if row.Removed > version && e.Key(e.fit(row).Values) == e.Key(key) {
			last, version = at, row.Removed
		}
	}
	return last
}

func (e *editor) remove() error {
	at, _, err := e.locate(e.edit.Row)
	if err != nil || at < 0 {
		return nil //nolint:nilerr // it is gone already
	}
	row := e.Kept.Rows[at]
	for _, column := range e.Spec.Columns {
		if e.isUnseen(row.Cells[column.ID]) {
			e.conflict(0, column, row)
		}
	}
	e.Kept.Rows[at].Removed = e.Kept.Version
	return nil
}

// removeHidden is the only way to be rid of a row that nobody can see. It leaves those written after the author saw their count.
func (e *editor) removeHidden() error {
	if e.Kept.Borrowed {
		return blueprint.Say("Only the person who shares this feature can edit its tables.").Err()
	}
	for at, kept := range e.Kept.Rows {
		if kept.Removed == 0 && !e.Shows(e.fit(kept)) && !slices.ContainsFunc(slices.Collect(maps.Values(kept.Cells)), e.isUnseen) {
			e.Kept.Rows[at].Removed = e.Kept.Version
		}
	}
	return nil
}

// isUnseen says that another tab wrote a cell after the editor last saw the table.
func (e *editor) isUnseen(cell view.Cell) bool {
	return cell.Version > e.edit.Since && (cell.Tab != e.edit.Tab || cell.Tab == "")
}

func (e *editor) conflict(line int, column blueprint.TableColumn, row view.TableRow) {
	value := e.fit(row).Values[column.ID]
	if position, isRecord := value.(int); isRecord {
		value = e.Records[column.ID].Label(position)
	}
	sentence := blueprint.Say("Meanwhile, it was changed to “{text}” in another tab or by someone else.", "text", plainText(value))
	e.faults = append(e.faults, view.CellFault{Line: line, Column: Heading(column), Sentence: sentence, Conflict: true})
}

func (e *editor) fault(line int, column blueprint.TableColumn, sentence blueprint.Message) {
	e.faults = append(e.faults, view.CellFault{Line: line, Column: Heading(column), Sentence: sentence})
}

func (e *editor) writeAll(rows []typedRow) error {
	if len(rows) > MaxRows {
		return tooLarge
	}
	readers := map[string]*columnReader{}
	for _, column := range e.Spec.Columns {
		var texts []string
		for _, row := range rows {
			texts = append(texts, shortened(row.texts[column.ID]))
		}
		readers[column.ID] = newColumnReader(column, e.Records[column.ID], locale.For(e.edit.Locale), texts)
	}
	for _, row := range rows {
		values, err := e.read(row, readers)
		if err == nil && values != nil {
			err = e.write(row, values)
		}
		if err != nil {
			return err
		}
		if len(e.faults) >= maxFaults {
			e.faults = e.faults[:maxFaults]
			break
		}
	}
	return nil
}

// read gives nil if any cell is bad.
func (e *editor) read(row typedRow, readers map[string]*columnReader) (map[string]any, error) {
	for id := range row.texts {
		if readers[id] == nil {
			return nil, blueprint.Explain(errors.New("the table has no such column"), blueprint.Say("The feature was revised, and has no place for this any more."))
		}
	}
	values, faults := map[string]any{}, len(e.faults)
	for _, column := range e.Spec.Columns {
		text, given := row.texts[column.ID]
		if !given {
			continue
		}
		value, err := readers[column.ID].read(text)
		if err != nil {
			e.fault(row.line, column, *blueprint.SentenceOf(err))
		}
		values[column.ID] = value
	}
	if len(e.faults) > faults {
		return nil, nil
	}
	return values, nil
}

// write sets the cells of one row, which comes back if it was removed meanwhile.
func (e *editor) write(typed typedRow, values map[string]any) error {
	at := -1
	if typed.row != "" {
		found, key, err := e.locate(typed.row)
		if err != nil {
			return err
		}
		at = found
		maps.Copy(values, key)
	} else if found, keyed := e.byKey[e.Key(values)]; keyed && typed.line > 0 && !e.fit(e.Kept.Rows[found]).Hidden {
		at = found
	}
	if at < 0 {
		at = len(e.Kept.Rows)
		e.Kept.Rows = append(e.Kept.Rows, view.TableRow{ID: fmt.Sprintf("%d-%d", e.Kept.Version, at), Cells: map[string]view.Cell{}})
	}
	row := &e.Kept.Rows[at]
	before := e.fit(*row)
	for _, column := range e.Spec.Columns {
		value, given := values[column.ID]
		_, isMisfit := before.Misfits[column.ID]
		if !given || value == before.Values[column.ID] && !isMisfit {
			continue
		}
		if e.isUnseen(row.Cells[column.ID]) && e.written[at] == 0 {
			e.conflict(typed.line, column, *row)
		}
		row.Cells[column.ID], row.ByOthers = e.cell(column.ID, value), row.ByOthers || e.Kept.Borrowed
	}
	e.checkKey(typed.line, at, e.Key(before.Values), values)
	row.Removed, e.written[at] = 0, typed.line
	return nil
}

func (e *editor) cell(column string, value any) view.Cell {
	cell := view.Cell{Value: value, Version: e.Kept.Version, Tab: e.edit.Tab}
	if position, isRecord := value.(int); isRecord {
		cell.Value, cell.Record = nil, e.chosen(column, position)
	}
	return cell
}

// checkKey refuses a key that is incomplete or taken. A row from before the table had this key may stay as it is.
func (e *editor) checkKey(line, at int, before string, values map[string]any) {
	row := e.Kept.Rows[at]
	now := e.fit(row).Values
	for _, id := range e.Spec.KeyColumns() {
		column, _ := e.Spec.Column(id)
		_, given := values[id]
		_, entered := row.Cells[id]
		if now[id] == nil && (given || !entered && strings.HasPrefix(row.ID, fmt.Sprint(e.Kept.Version, "-"))) {
			e.fault(line, *column, blueprint.Say("This cannot be empty, since it tells one row from another."))
		}
	}
	key := e.Key(now)
	if key == "" {
		return
	}
	column, _ := e.Spec.Column(e.Spec.KeyColumns()[0])
	other, taken := e.byKey[key]
	switch {
	case e.written[at] > 0:
		e.fault(line, *column, blueprint.Say("This is in line {line} too.", "line", strconv.Itoa(e.written[at])))
	case taken && other != at && (key != before || row.Removed > 0):
		e.fault(line, *column, blueprint.Say("Another row has this already."))
	case key != before || row.Removed > 0:
		if e.byKey[before] == at {
			delete(e.byKey, before)
		}
		e.byKey[key] = at
	}
}

// forgetRemoved lets go of all but the rows that were removed last.
func (e *editor) forgetRemoved() {
	var versions []int
	for _, row := range e.Kept.Rows {
		if row.Removed > 0 {
			versions = append(versions, row.Removed)
		}
	}
	slices.Sort(versions)
	if len(versions) > maxRemoved {
		oldest := versions[len(versions)-maxRemoved]
		e.Kept.Rows = slices.DeleteFunc(e.Kept.Rows, func(row view.TableRow) bool { return row.Removed > 0 && row.Removed < oldest })
	}
}

// CheckSize refuses rows that are too many or too large for one table.
func CheckSize(rows []view.TableRow) error {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row view.TableRow) bool { return row.Removed > 0 })
	encoded, err := json.Marshal(rows)
	if len(rows) > MaxRows || len(encoded) > MaxBytes {
		return tooLarge
	}
	return err
}
