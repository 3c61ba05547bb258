package mirror

import (
	"cmp"
	"slices"
	"time"

	"graft/connectors/kanboard/rpc"
)

// leanTasks names the cost of a lean read: getColumns and getAllTasks in place of searchTasks. That is two calls,
// with no counts and no names but the columns'. It can still be much quicker, since on SQLite searchTasks
// scans every comment of the installation once for each task that it returns.
const leanTasks Part = "lean tasks"

// goesLean decides by the times measured so far.
func (index *Index) goesLean(j job) bool {
	return j.mayBeLean && len(index.Projects) >= minLeanProjects && float64(index.leanCost()) < maxLeanShare*float64(index.Costs[Tasks])
}

// leanCost starts from a low guess: only a lean read that is tried can correct it.
func (index *Index) leanCost() time.Duration {
	return cmp.Or(index.Costs[leanTasks], index.cost(poll)*3/2)
}

func (index *Index) jobCost(j job) time.Duration {
	if index.goesLean(j) {
		return index.leanCost()
	}
	return max(index.cost(j.part), j.Took)
}

func (t *turn) fetchLean(j job, p *Project) fetch {
	var columns []Piece
	f := fetchingFile(j, "getAllTasks", func(tasks []task, _ Mark) error {
		for i := range tasks {
			task := &tasks[i]
			if task.Owner != 0 && t.index.People[int64(task.Owner)].Name == "" {
				// Only searchTasks names an owner who is no longer a member.
				p.HasStrangers, p.Marks[Tasks] = true, j.Mark
				t.index.noteCost(leanTasks, t.index.leanCost()+t.index.cost(Tasks))
				t.runs[j.key] = 0
				return nil
			}
			if at := slices.IndexFunc(columns, func(c Piece) bool { return c.ID == task.Column }); at >= 0 {
				task.ColumnName, task.ColumnPosition = columns[at].Title, columns[at].Position
			}
		}
		err := t.keepTasks(p, tasks, false, j.Mark)
		p.Lean = true
		return err
	})
	f.calls[0].Params["status_id"] = 1
	f.calls = append(f.calls, rpc.Call{Method: "getColumns", Params: rpc.Params{"project_id": j.project}, Result: &columns})
	f.costs = leanTasks
	t.index.Costs[leanTasks] = t.index.leanCost() // so that one unlucky request does not decide
	return f
}
