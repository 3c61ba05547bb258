package kanboard

import (
	"cmp"
	"slices"
	"strings"

	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
	"graft/engine/expr"
	"graft/engine/table"
	"graft/internal/xslices"
)

const viewerRole = "project-viewer"

func (b *builder) addProjects() {
	type held = mirror.LoadedProject
	rows := b.kept.Projects
	b.add(Projects, floats(rows, func(p held) rpc.Int { return p.ID }), makers{
		"name":        textColumn(rows, func(p held) rpc.Text { return p.Name }),
		"description": textColumn(rows, func(p held) rpc.Text { return p.Description }),
		"url":         textColumn(rows, func(p held) string { return b.ProjectURL(int64(p.ID)) }),
		"identifier":  textColumn(rows, func(p held) rpc.Text { return p.Identifier }),
		"active":      boolColumn(rows, func(p held) rpc.Flag { return p.Active }),
		"personal":    boolColumn(rows, func(p held) rpc.Flag { return p.Personal }),
		"start": func() table.Column {
			return table.Dates(xslices.Map(rows, func(p held) int32 { return dateOf(p.Start) }))
		},
		"end": func() table.Column {
			return table.Dates(xslices.Map(rows, func(p held) int32 { return dateOf(p.End) }))
		},
		"modified": timeColumn(rows, func(p held) rpc.Int { return p.Stamp }),
		"owner":    refColumn(b, Users, rows, func(p held) rpc.Int { return p.Owner }),
		"role":     optionalTextColumn(rows, func(p held) string { return strings.TrimPrefix(p.Role, "project-") }),
		"editable": boolColumn(rows, func(p held) bool { return p.Role != "" && p.Role != viewerRole }),
		"writable": boolColumn(rows, func(p held) bool { return p.Role != viewerRole }),
	})
}

func dateOf(text rpc.Text) int32 {
	day, _ := expr.ParseDate(string(text))
	return day
}

// grouping is a column, swimlane or category, with its project.
type grouping struct {
	mirror.Grouping
	project rpc.Int
}

// groupingsOf lists, by id, those that were read as a list, and any other that a task is in.
func (b *builder) groupingsOf(part mirror.Part) (groupings []grouping) {
	var seen []grouping
	for _, p := range b.kept.Projects {
		for _, listed := range p.Listed[part] {
			if p.Described && b.wants.Has(part) {
				groupings = append(groupings, grouping{listed, p.ID})
			}
		}
		for _, used := range p.Seen[part] {
			if p.Tasks != nil && (part == mirror.Columns || !b.wants.Plain) && (used.HoldsOpen || b.wants.Closed) {
				seen = append(seen, grouping{used, p.ID})
			}
		}
	}
	groupings = append(groupings, seen...)
	slices.SortStableFunc(groupings, func(x, y grouping) int { return cmp.Compare(x.ID, y.ID) })
	return slices.CompactFunc(groupings, func(x, y grouping) bool { return x.ID == y.ID })
}

func (b *builder) addGroupings() {
	b.groupings = map[mirror.Part][]grouping{}
	for entity, part := range map[string]mirror.Part{Columns: mirror.Columns, Swimlanes: mirror.Swimlanes, Categories: mirror.Categories} {
		rows := b.groupingsOf(part)
		b.groupings[part] = rows
		b.add(entity, floats(rows, func(p grouping) rpc.Int { return p.ID }), makers{
			"name":        textColumn(rows, func(p grouping) rpc.Text { return p.Name }),
			"description": textColumn(rows, func(p grouping) rpc.Text { return p.Description }),
			"project":     refColumn(b, Projects, rows, func(p grouping) rpc.Int { return p.project }),
			"position":    numberColumn(rows, func(p grouping) rpc.Int { return p.Position }),
			"limit":       numberColumn(rows, func(p grouping) float64 { return limitOf(p.Limit) }),
			"active":      boolColumn(rows, func(p grouping) rpc.Flag { return p.Active }),
			"done":        boolColumn(rows, func(p grouping) bool { return b.done.counts(p.project, p.Name) }),
			"stage":       func() table.Column { return stagesOf(rows) },
		})
	}
}
