package past

import (
	"graft/engine/table"
	"graft/internal/xslices"
)

func (b *builder) addTimeEntries() {
	a := b.archive
	at, tasks := a.times("entry at"), ownersOf(a.offsets("entries"))
	projects := xslices.Map(table.Sequence(len(at)), func(entry int32) int32 { return b.past.projectAt(tasks[entry], at[entry]) })
	picks := inOrder(xslices.Filter(table.Sequence(len(at)), func(entry int32) bool { return projects[entry] != table.NoRow }), at)
	b.keep(spentField)
	b.add(TimeEntries, table.Gather(tasks, picks, table.NoRow), table.Gather(projects, picks, table.NoRow), makers{
		"id":    func() table.Column { return table.Take(a.numbers("entry id"), picks) },
		"at":    func() table.Column { return table.Take(table.Times(at), picks) },
		"hours": func() table.Column { return table.Take(a.numbers("entry hours"), picks) },
		"user": func() table.Column {
			return b.directory(b.catalog.People).pickedRefs(a.words("entry user"), picks)
		},
		"exact": func() table.Column {
			return table.Take(table.Bools(xslices.Map(a.times("entry exact"), func(exact int64) table.Truth { return table.TruthOf(exact != 0) })), picks)
		},
	})
}
