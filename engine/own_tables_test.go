package engine_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"graft/engine"
	"graft/engine/enginetest"
	"graft/engine/owntable"
	"graft/engine/value"
	"graft/engine/view"
	"graft/engine/widget"
)

// ownTable is the table t of a blueprint, with a widget that edits it and one that reads it.
type ownTable struct {
	*testing.T
	plan  *engine.Plan
	input engine.Input
}

func newOwnTable(t *testing.T, keys string) *ownTable {
	o := &ownTable{T: t, input: enginetest.Input()}
	o.input.Tables = map[string]view.Table{}
	o.revise(keys)
	return o
}

func (o *ownTable) revise(keys string) {
	o.Helper()
	o.plan = enginetest.Plan(o, `"tables": [{"id": "t", `+keys+`}],
		"widgets": [{"id": "edit", "type": "table_editor", "table": "t"}, {"id": "read", "type": "table", "query": "t"}]`)
}

func (o *ownTable) try(edit view.TableEdit) error {
	edited, err := o.plan.Tables().Edit(o.Context(), o.input, "t", edit)
	if err == nil {
		o.input.Tables["t"] = edited
	}
	return err
}

// edit is made by someone who has seen the latest version.
func (o *ownTable) edit(edit view.TableEdit) {
	o.Helper()
	edit.Since = o.input.Tables["t"].Version
	if err := o.try(edit); err != nil {
		o.Fatal(err)
	}
}

func (o *ownTable) view() view.View {
	o.Helper()
	out, err := o.plan.Evaluate(o.Context(), o.input)
	if err != nil {
		o.Fatal(err)
	}
	return out.View
}

func (o *ownTable) row(i int) string { return o.view().Widgets[0].Marks[i].Key }

// want compares what queries read, with cells parted by | and rows by ;.
func (o *ownTable) want(want string) {
	o.Helper()
	read := o.view().Widgets[1]
	var rows []string
	for _, row := range read.Rows {
		var cells []string
		for _, field := range read.Fields {
			cells = append(cells, value.Text(row[field.Name]))
		}
		rows = append(rows, strings.Join(cells, "|"))
	}
	if got := strings.Join(rows, ";"); got != want || read.State != view.Ready {
		o.Errorf("the table holds %q, not %q %s", got, want, read.Message)
	}
}

func (o *ownTable) wantRefused(edit view.TableEdit, want string) {
	o.Helper()
	if err := o.try(edit); err == nil || !strings.Contains(err.Error(), want) {
		o.Errorf("the edit gave %v, not %q", err, want)
	}
}

const rates = `"key": ["person"], "columns": [{"id": "person", "type": "users"}, {"id": "rate", "label": "Rate (€)", "type": "number", "min": 0},
	{"id": "since", "type": "date"}, {"id": "note", "type": "text"}]`

func TestAPasteIsReadAsSpreadsheetsCopyIt(t *testing.T) {
	for _, c := range []struct{ locale, paste, want string }{
		{"en-US", "Dana\t1,250\t3/5/27\t\"two\nlines, \"\"quoted\"\"\"\r\n", "Dana Reyes|1250|2027-03-05|two\nlines, \"quoted\""},
		{"de-DE", "dana\t1.250\t05.03.2027\t\"Big\" client\nbo\t7,5 €\t\t5\" disk", `Dana Reyes|1250|2027-03-05|"Big" client;Bo Lind|7.5||5" disk`},
		{"en-GB", "Dana\t1.250\t05/03/2027", "Dana Reyes|1.25|2027-03-05|"},
		{"en-US", "Dana\t1.250\t05/03/2027\nbo\t7,5\t25/03/2027", "Dana Reyes|1250|2027-03-05|;Bo Lind|7.5|2027-03-25|"},
		{"en-US", "\uFEFFRates\n\nnote\tRATE (€)\tPerson\t\nx\t9\tbo\t\n\t\t\t\n", "Bo Lind|9||x"},
		{"en-US", "Alex Kim (akim)\t1\nALEX  KIM (#3)\t2\n#4\t3", "Alex Kim|1||;Alex Kim|2||;Bo Lind|3||"},
		{"fr-FR", "Person;Rate\nDana;1\u202f234,5", "Dana Reyes|1234.5||"},
	} {
		o := newOwnTable(t, rates)
		o.edit(view.TableEdit{Locale: c.locale, Paste: c.paste})
		o.want(c.want)
	}
}

func TestAPasteWithABadCellNamesItAndSavesNothing(t *testing.T) {
	o := newOwnTable(t, rates)
	o.edit(view.TableEdit{Paste: "Dana\t1"})
	err := o.try(view.TableEdit{Since: 1, Paste: "Dana\t2\nNobody\t3\nbo\tlots\t31/02/2027\nbo\t-1\n\t4\nDana\t5"})
	faults, _ := errors.AsType[owntable.Refusal](err)
	var named []string
	for _, fault := range faults {
		named = append(named, fmt.Sprint(fault.Line, " ", fault.Column))
	}
	enginetest.Equal(t, named, `["2 Person", "3 Rate (€)", "3 Since", "4 Rate (€)", "5 Person", "6 Person"]`)
	o.wantRefused(view.TableEdit{Paste: "Alex Kim\t1"}, "Write “Alex Kim (akim)” or “Alex Kim (alex)”")
	o.wantRefused(view.TableEdit{Paste: "Person\tRate\tCity\nbo\t1\tOslo"}, "no column “City”")
	o.wantRefused(view.TableEdit{Paste: "bo\t1\t\t\textra"}, "“extra” has no place")
	o.wantRefused(view.TableEdit{Paste: strings.Repeat("bo\t1\n", owntable.MaxRows+1)}, "at most 2000 rows")
	o.wantRefused(view.TableEdit{Paste: "bo\t1\t\t" + strings.Repeat("x", 501)}, "at most 500 characters")
	o.want("Dana Reyes|1||")
}

func TestAPasteFindsRowsByTheirKeyOrElseRunsDownTheScreen(t *testing.T) {
	o := newOwnTable(t, rates)
	o.edit(view.TableEdit{Paste: "Dana\t1\nbo\t2"})
	o.edit(view.TableEdit{Paste: "bo\t3", Row: o.row(0), Column: "person"})
	o.want("Dana Reyes|1||;Bo Lind|3||")
	o.edit(view.TableEdit{Paste: "\n8\n", Row: o.row(0), Below: []string{o.row(1)}, Column: "rate"})
	o.want("Dana Reyes|||;Bo Lind|8||")
	o.wantRefused(view.TableEdit{Since: 9, Paste: "1\n2", Row: o.row(0), Column: "rate", More: true}, "more rows than are on screen")
}

func TestTwoTabsLoseNothing(t *testing.T) {
	o := newOwnTable(t, rates)
	o.edit(view.TableEdit{Cells: map[string]string{"person": "Dana", "rate": "1"}})
	row := o.row(0)
	in := func(tab, column, text string) view.TableEdit {
		return view.TableEdit{Since: 1, Tab: tab, Row: row, Cells: map[string]string{column: text}}
	}
	if err := errors.Join(o.try(in("a", "rate", "2")), o.try(in("a", "rate", "3")), o.try(in("b", "note", "kept")), o.try(in("b", "rate", "3"))); err != nil {
		t.Fatal(err)
	}
	o.wantRefused(in("b", "rate", "4"), "changed to “3”")
	o.wantRefused(view.TableEdit{Since: 1, Tab: "b", Row: row, Remove: true}, "changed to “3”")
	o.wantRefused(view.TableEdit{Since: 1, Cells: map[string]string{"person": "Dana"}}, "Another row has this")
	o.edit(view.TableEdit{Row: row, Remove: true})
	o.want("")
	if err := o.try(in("b", "since", "2027-01-02")); err != nil {
		t.Fatal(err)
	}
	o.want("Dana Reyes|3|2027-01-02|kept")
}

func TestNoRevisionLosesACell(t *testing.T) {
	const first = `"columns": [{"id": "who", "type": "text"}, {"id": "size", "type": "text"}, {"id": "note", "type": "text"}]`
	o := newOwnTable(t, first)
	o.edit(view.TableEdit{Paste: "dana\t12\ta\nbo\tlarge\tb"})
	o.revise(`"columns": [{"id": "who", "type": "users"}, {"id": "size", "type": "number", "default": 1}, {"id": "remark", "type": "text"}]`)
	o.edit(view.TableEdit{Row: o.row(1), Cells: map[string]string{"remark": "new"}})
	o.want("Dana Reyes|12|;Bo Lind||new")
	enginetest.Equal(t, o.view().Unreadable, `[{"field": "Size", "kind": "number", "count": 1, "examples": ["large"]}]`)
	o.revise(first)
	o.want("dana|12|a;bo|large|b")
}

func TestARowOfARecordThatCannotBeReadIsLeftOut(t *testing.T) {
	o := newOwnTable(t, rates)
	o.edit(view.TableEdit{Paste: "Dana\t1\nbo\t2\t\tsecret"})
	kept, row := o.input.Tables["t"], o.row(1)
	o.input.Snapshot.Replaced = []string{kept.Rows[1].Cells["person"].Record.Key()}
	o.want("Dana Reyes|1||")
	if editor := o.view().Widgets[0]; editor.Total != 2 || editor.Body.(widget.TableEditorBody).Cells[1]["person"].Fault == nil {
		t.Errorf("its author cannot mend the row: %+v", editor)
	}
	kept.Borrowed = true
	o.input.Tables["t"] = kept
	shown, _ := json.Marshal(o.view())
	if strings.Contains(string(shown), "secret") || !strings.Contains(string(shown), `"hidden":1`) {
		t.Errorf("another person gets %s", shown)
	}
	o.wantRefused(view.TableEdit{Since: 9, Row: row, Cells: map[string]string{"person": "Dana"}}, "no longer in the table")
}

func TestATableHasARowForEachRecord(t *testing.T) {
	o := newOwnTable(t, `"each": "projects", "columns": [{"id": "project", "type": "projects"},
		{"id": "share", "type": "number", "format": "percent", "default": 1}, {"id": "billed", "type": "bool"}]`)
	names := enginetest.Column(o.view().Widgets[1].Rows, "project")
	first, second := value.Text(names[0]), value.Text(names[1])
	o.edit(view.TableEdit{Paste: second + "\t50%\tyes"})
	o.edit(view.TableEdit{Row: o.row(0), Cells: map[string]string{"share": "0.25"}})
	o.want(first + "|0.25|false;" + second + "|0.5|true")
	o.edit(view.TableEdit{Row: o.row(1), Remove: true})
	o.want(first + "|0.25|false;" + second + "|1|false")
	o.edit(view.TableEdit{Row: o.row(1), Restore: true})
	o.want(first + "|0.25|false;" + second + "|0.5|true")
}

func TestQueriesJoinATableAndExpressionsListIt(t *testing.T) {
	shown := enginetest.Evaluate(t, `"tables": [{"id": "rates", `+rates+`, "rows": [{"person": "Dana", "rate": 10}, {"person": "bo", "rate": 5}]}],
		"queries": [{"id": "q", "from": "users", "join": [{"from": "rates", "as": "r", "on": {"self": "person"}, "required": true}],
			"compute": [{"as": "share", "expr": "r.rate * 3 / sum(tables.rates.map(x, x.rate))"}]}],
		"widgets": [{"id": "w", "type": "table", "query": "q", "columns": [{"field": "share"}]}]`, enginetest.Input())
	enginetest.Equal(t, enginetest.Column(shown.Widgets[0].Rows, "share"), `[2, 1]`)
}

func TestAFaultyTableIsRefusedWhereItIsWrong(t *testing.T) {
	const number = `"columns": [{"id": "n", "type": "number"}]`
	for keys, path := range map[string]string{
		`"id": "tasks", ` + number:                                                      "/tables/0/id",
		`"id": "t", "key": ["m"], ` + number:                                            "/tables/0/key/0",
		`"id": "t", "rows": [{"n": "1"}], ` + number:                                    "/tables/0/rows/0/n",
		`"id": "t", "each": "users", ` + number:                                         "/tables/0/each",
		`"id": "t", "each": "t", "columns": [{"id": "u", "type": "users"}]`:             "/tables/0/each",
		`"id": "t", "each": "tasks", "columns": [{"id": "u", "type": "users"}]`:         "/tables/0/columns/0/type",
		`"id": "t", "columns": [{"id": "s", "type": "subtasks"}]`:                       "/tables/0/columns/0/type",
		`"id": "t", "columns": [{"id": "id", "type": "text"}]`:                          "/tables/0/columns/0/id",
		`"id": "t", "columns": [{"id": "d", "type": "date", "format": "hours"}]`:        "/tables/0/columns/0/format",
		`"id": "t", "columns": [{"id": "n", "type": "number", "max": 1, "default": 2}]`: "/tables/0/columns/0/default",
	} {
		problems := enginetest.Problems(t, `"tables": [{`+keys+`}], "widgets": [{"id": "w", "type": "text", "text": "x"}]`)
		if len(problems) != 1 || problems[0].Path != path {
			t.Errorf("%s gives %q", keys, problems)
		}
	}
}
