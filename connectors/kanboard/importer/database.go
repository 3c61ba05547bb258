package importer

import (
	"context"
	"maps"
	"slices"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/store/sqlite"
)

// Past is all that is taken from a database.
type Past struct {
	// Projects are those that the account can read, by id.
	Projects []int64
	Activity []Batch
	Moves    []Move
	Hours    []Hours
	Names    []Name
}

// Batch stands for all the activity of some tasks in one project.
type Batch struct {
	Project int64
	ids     []int64
}

// Hours is one run of a subtask's timer.
type Hours struct {
	Project, Task, Created, User, End int64
	Hours                             float64
}

// Name is what a record of one of the catalog's entities was called.
type Name struct {
	Entity      string
	ID, Project int64
	Name        string
	Position    int
}

// Activity is a row of Kanboard's activity. Data is its JSON, which may hold a comment or a description.
type Activity struct {
	ID, At, By, Task int64
	Event            string
	Data             []byte
}

// Read checks that the database is the live Kanboard's, and gives the past of the projects that the account can read.
func (d *Database) Read(ctx context.Context, live Live, report *connectors.ImportReport) (*Past, error) {
	tasks, err := d.tasks(ctx)
	if err != nil {
		return nil, unreadable(ctx, err)
	}
	past := &Past{Projects: recognise(tasks, live, lastTime(tasks, live.Now.Unix()))}
	if past.Projects == nil {
		return nil, foreign()
	}
	return past, unreadable(ctx, d.readPast(ctx, past, report))
}

func (d *Database) tasks(ctx context.Context) (map[int64]Task, error) {
	type row struct {
		id int64
		Task
	}
	rows, err := sqlite.Collect(ctx, d.db, func(r *row) []any { return []any{&r.id, &r.Project, &r.Created, &r.Moved} },
		"SELECT id, coalesce(project_id, 0), coalesce(date_creation, 0), coalesce(date_moved, 0) FROM tasks")
	tasks := make(map[int64]Task, len(rows))
	for _, r := range rows {
		tasks[r.id] = r.Task
	}
	return tasks, err
}

// lastTime is when the file last shows a task to have been created or moved. It passes over times in the future, which a wrong clock once made.
func lastTime(tasks map[int64]Task, now int64) (last int64) {
	for _, task := range tasks {
		if latest := max(task.Created, task.Moved); latest <= now {
			last = max(last, latest)
		}
	}
	return last
}

// inFlight is how many seconds may lie between Kanboard's dating a change and its storing it.
const inFlight = 10

// recognise gives the file's projects that the account can read, or none if the file is another installation's.
//
// Kanboard has no id of its own, but it dates each task's creation and last move. A file of this installation knows of all
// that happened before its end, and of nothing that has not happened here. So even a copy that has gone its own way is told apart.
// A deleted project's id is used again, so a project counts only if one of its tasks is still in it.
func recognise(file map[int64]Task, live Live, end int64) []int64 {
	projects := map[int64]bool{}
	for id, now := range live.Tasks {
		then, known := file[id]
		same := known && then.Created == now.Created
		switch {
		case !same && now.Created < end-inFlight:
			return nil
		case same && then.Moved != now.Moved && (now.Moved < then.Moved || now.Moved < end-inFlight):
			return nil
		case same && then.Project == now.Project:
			projects[now.Project] = true
		}
	}
	return slices.Sorted(maps.Keys(projects))
}

const ofProjects = " IN (SELECT value FROM json_each(?1))"

func (d *Database) readPast(ctx context.Context, past *Past, report *connectors.ImportReport) (err error) {
	if past.Activity, err = d.batches(ctx, past.Projects); err != nil {
		return err
	}
	projects := sqlite.JSON(past.Projects)
	past.Moves, err = sqlite.Collect(ctx, d.db, func(m *Move) []any {
		return []any{&m.Project, &m.Task, &m.Created, &m.From, &m.To, &m.By, &m.At, &m.Latest, &m.MovedBefore}
	}, `SELECT m.project_id, t.id, coalesce(t.date_creation, 0), src_column_id, dst_column_id, user_id, date, date, coalesce(date - m.time_spent, 0)
		FROM transitions m JOIN tasks t ON t.id = task_id WHERE m.project_id`+ofProjects+" ORDER BY m.id", projects)
	if err != nil {
		return err
	}
	const timers = " FROM subtask_time_tracking h JOIN subtasks s ON s.id = subtask_id JOIN tasks t ON t.id = s.task_id WHERE t.project_id" + ofProjects
	// Old releases left a timer's own hours at 0.
	past.Hours, err = sqlite.Collect(ctx, d.db, func(h *Hours) []any {
		return []any{&h.Project, &h.Task, &h.Created, &h.User, &h.End, &h.Hours}
	}, `SELECT t.project_id, t.id, coalesce(t.date_creation, 0), h.user_id, "end", coalesce(nullif(h.time_spent, 0), round(("end" - start) / 3600.0, 2))`+
		timers+` AND start > 0 AND "end" >= start ORDER BY h.id`, projects)
	if err != nil {
		return err
	}
	past.Hours = slices.DeleteFunc(past.Hours, func(h Hours) bool { return h.Hours <= 0 })
	var allTimers, otherProjects int
	err = d.db.QueryRowContext(ctx, "SELECT (SELECT count(*)"+timers+"), (SELECT count(*) FROM projects WHERE id NOT"+ofProjects+")", projects).Scan(&allTimers, &otherProjects)
	if err != nil {
		return err
	}
	connectors.Tally(&report.LeftOut, blueprint.Say("Projects that you cannot read, or that have none of their tasks left"), otherProjects)
	connectors.Tally(&report.LeftOut, blueprint.Say("Timers that were still running, or that ran for no time"), allTimers-len(past.Hours))
	past.Names, err = sqlite.Collect(ctx, d.db, func(n *Name) []any { return []any{&n.Entity, &n.ID, &n.Project, &n.Name, &n.Position} }, `
		SELECT 'columns', id, project_id, title, coalesce(position, 0) FROM columns WHERE project_id`+ofProjects+`
		UNION ALL SELECT 'swimlanes', id, project_id, name, 0 FROM swimlanes WHERE project_id`+ofProjects+`
		UNION ALL SELECT 'categories', id, project_id, name, 0 FROM project_has_categories WHERE project_id`+ofProjects+`
		UNION ALL SELECT 'users', id, 0, coalesce(nullif(name, ''), username), 0 FROM users WHERE id IN (
			SELECT creator_id FROM project_activities WHERE project_id`+ofProjects+`
			UNION SELECT user_id FROM transitions WHERE project_id`+ofProjects+`
			UNION SELECT h.user_id`+timers+")", projects)
	return err
}

// activityPerBatch bounds the memory that an import takes, and how long it keeps other processes from writing.
const activityPerBatch = 5000

// batches reads all the activity once, so that a damaged file is refused before any of it is stored.
func (d *Database) batches(ctx context.Context, projects []int64) (batches []Batch, err error) {
	type row struct{ id, project, task, length int64 }
	rows, err := sqlite.Collect(ctx, d.db, func(r *row) []any { return []any{&r.id, &r.project, &r.task, &r.length} },
		"SELECT id, project_id, task_id, coalesce(length(data), 0) FROM project_activities WHERE project_id"+ofProjects+" ORDER BY project_id, task_id, id", sqlite.JSON(projects))
	for i, r := range rows {
		if i == 0 || r.project != rows[i-1].project || r.task != rows[i-1].task && len(batches[len(batches)-1].ids) >= activityPerBatch {
			batches = append(batches, Batch{Project: r.project})
		}
		last := &batches[len(batches)-1]
		last.ids = append(last.ids, r.id)
	}
	return batches, err
}

// Activity gives the rows of a batch, oldest first.
func (d *Database) Activity(ctx context.Context, batch Batch) ([]Activity, error) {
	rows, err := sqlite.Collect(ctx, d.db, func(a *Activity) []any { return []any{&a.ID, &a.At, &a.By, &a.Task, &a.Event, &a.Data} },
		"SELECT id, date_creation, creator_id, task_id, event_name, data FROM project_activities WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id", sqlite.JSON(batch.ids))
	return rows, unreadable(ctx, err)
}
