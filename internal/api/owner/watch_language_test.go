package owner_test

import (
	"testing"

	"graft/internal/api/owner"
)

func TestATemplatesWatchesAreListedInTheReadersLanguage(t *testing.T) {
	r := newRig(t)
	r.call(owner.Request{Op: owner.OpAddTemplate, ID: "deadline-watch"})
	wantIn(t, "the watches", jsonOf(r.call(owner.Request{Op: owner.OpWatches, Reader: "de"}).Watches), "Neu überfällig", "!Newly overdue")
}
