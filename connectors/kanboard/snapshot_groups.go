package kanboard

import (
	"graft/blueprint"
	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
	"graft/engine/table"
)

var groupEntity = blueprint.Entity{
	Name:       Groups,
	Doc:        "Groups of users. Empty, with a notice, unless the user is an administrator and gave Graft a reader token.",
	Naming:     "name",
	NameIsFree: true,
	Fields:     []blueprint.Field{idField, nameField, field("members", "Members", listOf(Users), "")},
}

// addGroups comes before addUsers, which lists everyone that a table refers to.
func (b *builder) addGroups() {
	rows := b.kept.Groups
	lists, members := listsOf(len(rows), func(row int) []int64 { return rows[row].Members })
	lists.Items = b.refs(Users, floats(members, func(id int64) float64 { return float64(id) }))
	b.add(Groups, floats(rows, func(g mirror.Group) rpc.Int { return g.ID }), makers{
		"name":    textColumn(rows, func(g mirror.Group) rpc.Text { return g.Name }),
		"members": func() table.Column { return lists },
	})
}
