package engine_test

import (
	"testing"

	"graft/engine/table"
	"graft/engine/view"
	"graft/engine/widget"
)

func TestOnlyTheAuthorRemovesTheRowsThatNobodyIsShown(t *testing.T) {
	o := newOwnTable(t, rates)
	o.edit(view.TableEdit{Paste: "Dana\t1\nbo\t2"})
	kept := o.input.Tables["t"]
	kept.Rows[1].ByOthers = true
	o.input.Snapshot.Replaced = []string{kept.Rows[1].Cells["person"].Record.Key()}
	wantHidden := func(n int) {
		t.Helper()
		if editor := o.view().Widgets[0]; editor.Body.(widget.TableEditorBody).Hidden != n || editor.Total != 1 {
			t.Errorf("wanted %d hidden rows beside one: %+v", n, editor)
		}
	}
	remove := view.TableEdit{Since: 9, RemoveHidden: true}
	kept.Borrowed = true
	o.input.Tables["t"] = kept
	o.wantRefused(remove, "Only the person who shares")
	kept.Borrowed = false
	o.input.Tables["t"] = kept

	o.input.Snapshot.Gaps = []table.Gap{{Name: "Website"}}
	o.wantRefused(remove, "could not be read")
	o.input.Snapshot.Gaps = nil
	if err := o.try(view.TableEdit{Tab: "behind", RemoveHidden: true}); err != nil {
		t.Fatal(err)
	}
	wantHidden(1)
	o.edit(remove)
	wantHidden(0)
}
