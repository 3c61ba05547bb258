package kanboard

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
	"graft/engine/table"
	"graft/internal/xslices"
)

const viewerRole = "project-viewer"

func (b *builder) addProjects() {
	type held = mirror.Held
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
	day, err := time.Parse(time.DateOnly, string(text))
	if err != nil {
		return table.NoDate
	}
	return int32(day.Unix() / (24 * 60 * 60))
}

// piece is a column, swimlane or category, with its project.
type piece struct {
	mirror.Piece
	project rpc.Int
}

// piecesOf lists, by id, those that were read as a list, and any other that a task is in.
func (b *builder) piecesOf(part mirror.Part) (pieces []piece) {
	var seen []piece
	for _, p := range b.kept.Projects {
		for _, listed := range p.Listed[part] {
			if p.Described && b.wants.Has(part) {
				pieces = append(pieces, piece{listed, p.ID})
			}
		}
		for _, used := range p.Seen[part] {
			if p.Tasks != nil && (part == mirror.Columns || !b.wants.Plain) && (used.HoldsOpen || b.wants.Closed) {
				seen = append(seen, piece{used, p.ID})
			}
		}
	}
	pieces = append(pieces, seen...)
	slices.SortStableFunc(pieces, func(x, y piece) int { return cmp.Compare(x.ID, y.ID) })
	return slices.CompactFunc(pieces, func(x, y piece) bool { return x.ID == y.ID })
}

func (b *builder) addPieces() {
	b.pieces = map[mirror.Part][]piece{}
	for entity, part := range map[string]mirror.Part{Columns: mirror.Columns, Swimlanes: mirror.Swimlanes, Categories: mirror.Categories} {
		rows := b.piecesOf(part)
		b.pieces[part] = rows
		b.add(entity, floats(rows, func(p piece) rpc.Int { return p.ID }), makers{
			"name":        textColumn(rows, func(p piece) rpc.Text { return p.Name }),
			"description": textColumn(rows, func(p piece) rpc.Text { return p.Description }),
			"project":     refColumn(b, Projects, rows, func(p piece) rpc.Int { return p.project }),
			"position":    numberColumn(rows, func(p piece) rpc.Int { return p.Position }),
			"limit":       numberColumn(rows, func(p piece) float64 { return limitOf(p.Limit) }),
			"active":      boolColumn(rows, func(p piece) rpc.Flag { return p.Active }),
			"done":        boolColumn(rows, func(p piece) bool { return b.done.counts(p.project, p.Name) }),
			"stage":       func() table.Column { return stagesOf(rows) },
		})
	}
}
