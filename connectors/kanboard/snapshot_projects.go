package kanboard

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/cases"

	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
	"graft/engine/expr"
	"graft/engine/table"
	"graft/internal/xslices"
)

// mayWrite is false for a custom role too, since Kanboard's API refuses its every call.
func mayWrite(role string) bool { return role != "project-viewer" && !mirror.IsCustomRole(role) }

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
		"role":     optionalTextColumn(rows, func(p held) string { return roleName(p.Role) }),
		"editable": boolColumn(rows, func(p held) bool { return p.Role != "" && mayWrite(p.Role) }),
		"writable": boolColumn(rows, func(p held) bool { return mayWrite(p.Role) }),
	})
}

func roleName(role string) string {
	if mirror.IsCustomRole(role) {
		return role
	}
	return strings.TrimPrefix(role, "project-")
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

// stage is the columns of one name, across projects.
type stage struct {
	name   string
	after  map[*stage]bool // the stages just before it on some board
	places []float64       // how far along each board it is, from 0 to 1
	rank   int32
}

func stageKey(column string) string { return cases.Fold().String(strings.TrimSpace(column)) }

// stagesOf gives each column its stage, spelt as the oldest such column is.
func stagesOf(columns []grouping) table.Texts {
	byKey, boards := map[string]*stage{}, map[rpc.Int][]int{}
	var all []*stage
	stages := make([]*stage, len(columns))
	for i, column := range columns {
		key := stageKey(string(column.Name))
		if byKey[key] == nil {
			byKey[key] = &stage{name: strings.TrimSpace(string(column.Name)), after: map[*stage]bool{}}
			all = append(all, byKey[key])
		}
		stages[i] = byKey[key]
		boards[column.project] = append(boards[column.project], i)
	}
	for _, board := range boards {
		slices.SortStableFunc(board, func(x, y int) int { return cmp.Compare(columns[x].Position, columns[y].Position) })
		for place, i := range board {
			stages[i].places = append(stages[i].places, float64(place)/float64(max(len(board)-1, 1)))
			if place > 0 && stages[board[place-1]] != stages[i] {
				stages[i].after[stages[board[place-1]]] = true
			}
		}
	}
	words := rankStages(all)
	return table.Texts{Codes: xslices.Map(stages, func(s *stage) int32 { return s.rank }), Words: words, Ranked: true}
}

// rankStages keeps every board's own order where the boards agree. Otherwise the usual place on a board decides.
func rankStages(stages []*stage) (names []string) {
	for _, s := range stages {
		slices.Sort(s.places)
	}
	slices.SortStableFunc(stages, func(x, y *stage) int { return cmp.Compare(x.places[len(x.places)/2], y.places[len(y.places)/2]) })
	for len(stages) > 0 {
		i := max(slices.IndexFunc(stages, func(s *stage) bool { return len(s.after) == 0 }), 0)
		next := stages[i]
		next.rank, names, stages = int32(len(names)), append(names, next.name), slices.Delete(stages, i, i+1)
		for _, s := range stages {
			delete(s.after, next)
		}
	}
	return names
}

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
		"name":          textColumn(ids, b.userName),
		"username":      optionalTextColumn(ids, func(id float64) rpc.Text { return b.kept.People[int64(id)].Username }),
		"assignable":    boolColumn(ids, func(id float64) bool { return assignable[id] != nil }),
		"projects":      b.projectLists(ids, func(id float64) []float64 { return slices.Sorted(maps.Keys(projects[id])) }),
		"assignable_in": b.projectLists(ids, func(id float64) []float64 { return assignable[id] }),
	})
}

func (b *builder) projectLists(people []float64, projectsOf func(person float64) []float64) func() table.Column {
	return func() table.Column {
		lists, items := listsOf(len(people), func(row int) []float64 { return projectsOf(people[row]) })
		lists.Items = b.refs(Projects, items)
		return lists
	}
}

// userName shows by number someone whom Kanboard no longer names to this user, such as a creator who has left.
func (b *builder) userName(id float64) string {
	if name := b.kept.People[int64(id)].Name; name != "" || id == 0 {
		return string(name)
	}
	return fmt.Sprintf("#%.0f", id)
}

// memberships has each person's projects, where they can be given tasks or own some.
func (b *builder) memberships() (projects map[float64]map[float64]bool, assignable map[float64][]float64) {
	projects, assignable = map[float64]map[float64]bool{}, map[float64][]float64{}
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
				assignable[float64(id)] = append(assignable[float64(id)], float64(p.ID))
			}
		}
	}
	for row, owner := range b.tasks.numbers("owner") {
		join(owner, float64(b.kept.Projects[b.tasks.homes[row]].ID))
	}
	return projects, assignable
}
