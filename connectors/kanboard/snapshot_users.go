package kanboard

import (
	"fmt"
	"maps"
	"slices"

	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
	"graft/engine/table"
)

// addUsers lists the user, the members if they were read, and everyone that another table refers to.
func (b *builder) addUsers() {
	projects, assignable := b.memberships()
	known := map[float64]bool{float64(b.kept.Profile.Me.ID): true}
	for id := range projects {
		known[id] = true
	}
	for _, refs := range b.pending {
		if refs.column.Entity == Users {
			var recent [256]float64 // many rows name few people
			for _, id := range refs.ids {
				if slot := &recent[uint8(uint64(id))]; *slot != id {
					*slot, known[id] = id, true
				}
			}
		}
	}
	delete(known, 0)
	ids := slices.Sorted(maps.Keys(known))
	b.add(Users, ids, makers{
		"name":       textColumn(ids, b.userName),
		"username":   optionalTextColumn(ids, func(id float64) rpc.Text { return b.kept.People[int64(id)].Username }),
		"assignable": boolColumn(ids, func(id float64) bool { return assignable[id] }),
		"projects": func() table.Column {
			lists, items := listsOf(len(ids), func(row int) []float64 { return slices.Sorted(maps.Keys(projects[ids[row]])) })
			lists.Items = b.refs(Projects, items)
			return lists
		},
	})
}

// userName shows by number someone whom Kanboard no longer names to this user, such as a creator who has left.
func (b *builder) userName(id float64) string {
	if name := b.kept.People[int64(id)].Name; name != "" || id == 0 {
		return string(name)
	}
	return fmt.Sprintf("#%.0f", id)
}

// memberships has each person's projects, where they can be given tasks or own some.
func (b *builder) memberships() (projects map[float64]map[float64]bool, assignable map[float64]bool) {
	projects, assignable = map[float64]map[float64]bool{}, map[float64]bool{}
	if !b.wants.Has(mirror.Members) {
		return projects, assignable
	}
	join := func(user, project float64) {
		if projects[user] == nil {
			projects[user] = map[float64]bool{}
		}
		projects[user][project] = true
	}
	for _, p := range b.kept.Projects {
		for _, id := range p.Members {
			if p.Described {
				join(float64(id), float64(p.ID))
				assignable[float64(id)] = true
			}
		}
	}
	for row, owner := range b.tasks.numbers("owner") {
		join(owner, float64(b.kept.Projects[b.tasks.homes[row]].ID))
	}
	return projects, assignable
}
