package importer

import (
	"context"
	"database/sql"
	"maps"
	"slices"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/store/sqlite"
)

// Past is all that is taken from a database, apart from its activity.
type Past struct {
	// Projects are those that the account can read, by id.
	Projects []int64
	Moves    []Move
	Hours    []Hours
	Names    []Name
	// End is the last time at which the file shows a task to have been created or moved.
	End int64
}

// Hours is one run of a subtask's timer.
type Hours struct {
	ID, Project, Task, Created int64
	Subtask, User              int64
	Start, End                 int64
	Hours                      float64
}

// Name is what a row of one of Kanboard's tables was called.
type Name struct {
	Table       string
	ID, Project int64
	Name        string
	Position    int
}

// Activity is a row of Kanboard's activity. Data is its JSON, which may hold a comment or a description.
type Activity struct {
	ID, At, By, Project, Task int64
	Event                     string
	Data                      []byte
}

// Read checks that the database is the live Kanboard's, and gives the past of the projects that the account can read.
func (d *Database) Read(ctx context.Context, live Live, report *connectors.ImportReport) (*Past, error) {
	tasks, err := d.tasks(ctx)
	if err != nil {
		return nil, unreadable(ctx, err)
	}
	past := &Past{End: lastTime(tasks, live.Now.Unix())}
	if past.Projects = recognise(tasks, live, past.End); past.Projects == nil {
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

// lastTime passes over times in the future, which a wrong clock once made.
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
		return []any{&h.ID, &h.Project, &h.Task, &h.Created, &h.Subtask, &h.User, &h.Start, &h.End, &h.Hours}
	}, `SELECT h.id, t.project_id, t.id, coalesce(t.date_creation, 0), s.id, h.user_id, start, "end", coalesce(nullif(h.time_spent, 0), round(("end" - start) / 3600.0, 2))`+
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
	past.Names, err = sqlite.Collect(ctx, d.db, func(n *Name) []any { return []any{&n.Table, &n.ID, &n.Project, &n.Name, &n.Position} }, `
		SELECT 'columns', id, project_id, title, coalesce(position, 0) FROM columns WHERE project_id`+ofProjects+`
		UNION ALL SELECT 'swimlanes', id, project_id, name, 0 FROM swimlanes WHERE project_id`+ofProjects+`
		UNION ALL SELECT 'categories', id, project_id, name, 0 FROM project_has_categories WHERE project_id`+ofProjects+`
		UNION ALL SELECT 'users', id, 0, coalesce(nullif(name, ''), username), 0 FROM users WHERE id IN (
			SELECT creator_id FROM project_activities WHERE project_id`+ofProjects+`
			UNION SELECT user_id FROM transitions WHERE project_id`+ofProjects+`
			UNION SELECT h.user_id`+timers+")", projects)
	return err
}

// EachActivity visits the activity of some projects, oldest first. A row's Data is valid only during its visit.
func (d *Database) EachActivity(ctx context.Context, projects []int64, visit func(Activity)) error {
	rows, err := d.db.QueryContext(ctx, `
		SELECT id, date_creation, creator_id, project_id, task_id, event_name, data FROM project_activities NOT INDEXED WHERE project_id`+ofProjects+" ORDER BY id",
		sqlite.JSON(projects))
	if err != nil {
		return unreadable(ctx, err)
	}
	defer rows.Close()
	for rows.Next() {
		var a Activity
		if err := rows.Scan(&a.ID, &a.At, &a.By, &a.Project, &a.Task, &a.Event, (*sql.RawBytes)(&a.Data)); err != nil {
			return unreadable(ctx, err)
		}
		visit(a)
	}
	return unreadable(ctx, rows.Err())
}
