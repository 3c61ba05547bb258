package kanboard

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/cases"

	"graft/connectors/kanboard/rpc"
	"graft/engine/table"
	"graft/internal/xslices"
)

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
