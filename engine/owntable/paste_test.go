package owntable

import (
	"slices"
	"strings"
	"testing"
	"time"

	"graft/blueprint"
	"graft/engine/view"
)

func FuzzPaste(f *testing.F) {
	f.Add("a\t1\t2027-01-02\n\"b\n\"\"\"\t(2,5)\t1/2/27\tyes", `say "hi"`)
	f.Add("Name;N\n\"", "\t\n")
	spec := blueprint.Table{Key: []string{"name"}, Columns: []blueprint.TableColumn{
		{ID: "name", Type: "text"}, {ID: "n", Type: "number", Format: "hours"}, {ID: "day", Type: "date"}, {ID: "ok", Type: "bool"},
	}}
	f.Fuzz(func(t *testing.T, first, second string) {
		if edited, err := Open(spec, view.Table{}, nil).Edit(view.TableEdit{Paste: first + second}, time.Time{}); err == nil {
			for _, row := range Open(spec, edited, nil).Rows() {
				if len(row.Misfits) > 0 || row.Values["name"] == nil {
					t.Errorf("it saved %+v", row)
				}
			}
		}
		cells := []string{lineBreaks.Replace(first), lineBreaks.Replace(second)}
		quoted := func(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` }
		lines := split(quoted(cells[0])+"\t"+quoted(cells[1]), '\t')
		if !strings.Contains(cells[0]+cells[1], "\uFEFF") && (len(lines) != 1 || !slices.Equal(lines[0], cells)) {
			t.Errorf("%q came back as %q", cells, lines)
		}
	})
}
