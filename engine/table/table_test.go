package table_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"graft/engine/table"
)

func TestTakeOfListsKeepsWhatIsUnreadOrMissing(t *testing.T) {
	lists := table.Lists{Offsets: []int32{0, 2, 2, 3}, Items: table.Numbers{1, 2, 3}, Unread: []bool{false, true, false}}
	want := table.Lists{
		Offsets: []int32{0, 1, 1, 1, 3}, Items: table.Numbers{3, 1, 2},
		Unread: []bool{false, false, true, false}, Absent: []bool{false, true, false, false},
	}
	if diff := cmp.Diff(want, table.Take(lists, []int32{2, table.NoRow, 1, 0})); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]int32{0, 3, 3}, want.Owners()); diff != "" {
		t.Error(diff)
	}
}

func TestConcatKeepsARankedDictionaryFirst(t *testing.T) {
	ranked := table.Texts{Codes: []int32{1, table.NoCode}, Words: []string{"Ready", "Done"}, Ranked: true}
	want := table.Texts{Codes: []int32{2, 1, 1, table.NoCode}, Words: []string{"Ready", "Done", "Archived"}, Ranked: true}
	if diff := cmp.Diff(want, table.Concat(table.Encode([]string{"Archived", "DONE"}), ranked)); diff != "" {
		t.Error(diff)
	}
}

func TestRenumberKeepsOrderForFewCodesAndMany(t *testing.T) {
	for _, limit := range []int{10, 10_000} {
		codes, used := table.Renumber([]int32{9, table.NoCode, 4, 9}, limit)
		if diff := cmp.Diff([][]int32{{1, table.NoCode, 0, 1}, {4, 9}}, [][]int32{codes, used}); diff != "" {
			t.Error(diff)
		}
	}
}

func TestOnlyASnapshotsOwnWordsAreRankedOnce(t *testing.T) {
	titles, calls := table.Encode([]string{"b", "a"}), 0
	snapshot := &table.Snapshot{Tables: map[string]*table.Table{"tasks": {Len: 2, Columns: map[string]table.Column{"title": titles}}}}
	for _, texts := range []table.Column{titles, table.Take(titles, []int32{1}), table.Encode([]string{"b", "a"})} {
		snapshot.Ranks(texts.(table.Texts), func() []int32 { calls++; return []int32{1, 0} })
	}
	if calls != 2 {
		t.Errorf("ranked %d times, want once for the snapshot's words and once for the others", calls)
	}
}
