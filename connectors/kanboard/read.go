package kanboard

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/cache"
	"graft/connectors/donecolumns"
	"graft/connectors/kanboard/mirror"
	"graft/engine/table"
	"graft/internal/xslices"
)

// Read implements connectors.Source.
func (c *Connector) Read(ctx context.Context, need connectors.Need) (*connectors.Reading, error) {
	present, err := c.readPresent(ctx, need, false)
	return present.Reading, err
}

func (c *Connector) readingOf(ctx context.Context, need connectors.Need, kept *mirror.Copy, choices map[int64]donecolumns.Choice) (*connectors.Reading, error) {
	wants := wantsOf(need)
	user, err := identityOf(kept.Profile)
	if err != nil && kept.Whole {
		return nil, err
	}
	warning, err := c.readerWarning(ctx)
	if err != nil {
		return nil, err
	}
	shape := fmt.Sprint(c.doneChoices.Member, need.Fields, wants.Only, wants.Closed, c.account.DoneColumns, choices)
	snapshot := &table.Snapshot{Zone: cmp.Or(user.Zone, time.UTC), Locale: user.Locale, Loading: c.loading(kept, need.Fields)}
	if !need.StatusOnly {
		snapshot = c.snapshots.Get(shape, kept.Version, func() *table.Snapshot {
			return c.snapshot(kept, wants, need.Fields, user, c.doneRule(choices, kept, wants))
		})
	}
	return &connectors.Reading{
		Snapshot: snapshot,
		Version:  cache.Digest([]byte(shape + kept.Version)),
		Access:   accessOf(kept, shape),
		AsOf:     kept.AsOf, Checked: kept.Checked, Answered: kept.Answered, Trouble: kept.Trouble, Progress: kept.Progress,
		Refused: mirror.Refused(kept.Gaps), Warning: warning,
	}, nil
}

// accessOf takes in the shape, so that a view does not outlast the person's choice of done columns.
func accessOf(kept *mirror.Copy, shape string) string {
	if kept.Access == "" {
		return ""
	}
	return cache.Digest([]byte(shape + kept.Access))
}

// Sync implements connectors.Source.
func (c *Connector) Sync(ctx context.Context, need connectors.Need, freshness connectors.Freshness) error {
	return c.sync(ctx, wantsOf(need), freshness)
}

func (c *Connector) sync(ctx context.Context, wants mirror.Wants, freshness connectors.Freshness) error {
	err := c.recorder.RecordDuring(func() error { return c.mirror.Sync(ctx, wants, freshness) })
	if err != nil {
		return err
	}
	return c.followRenames(ctx, wants)
}

// Written says that a task in these projects may just have changed, so that the next Sync in any process reads it again.
func (c *Connector) Written(task int64, projects ...int64) error {
	return c.mirror.Written(mirror.Write{Task: task, Projects: projects})
}

// ViewOnly has the user's role in a project read again at once, so that features stop offering changes which Kanboard refuses.
func (c *Connector) ViewOnly(project int64) error {
	return c.mirror.Written(mirror.Write{Projects: []int64{project}, Contained: true, Permissions: true})
}

// Username answers from the cache, and is empty for someone whom no task that was read names.
func (c *Connector) Username(user int64) string { return c.mirror.Username(user) }

// listParts says where each on-demand field of a task comes from.
var listParts = map[string]mirror.Part{
	"tags": mirror.TaskTags, "subtasks": mirror.Subtasks, "comments": mirror.Comments, "files": mirror.Files, "custom": mirror.Custom,
	"links": mirror.Links, "blockers": mirror.Links, "depends_on": mirror.Links, ExternalLinks: mirror.ExternalLinks,
}

// fieldParts has the fields that take a call per project beyond the one for its tasks. "" is an entity's records.
var fieldParts = map[mirror.Part]map[string][]string{
	mirror.Tags:         {Tasks: {"tags"}},
	mirror.Columns:      {Tasks: {"stage"}, Columns: {"", "stage", "limit", "description"}},
	mirror.Swimlanes:    {Swimlanes: {"", "position", "active", "limit", "description"}},
	mirror.Categories:   {Categories: {"", "description"}},
	mirror.ProjectFiles: {ProjectFiles: {""}},
	mirror.Members:      {Users: {"", "assignable", "projects", "assignable_in"}},
	mirror.Names:        {Tasks: {"creator"}, Projects: {"owner"}},
	mirror.Role:         {Projects: {"role", "editable"}},
	mirror.Record:       {Projects: {"description", "identifier", "personal", "start", "end", "modified", "owner"}},
}

// doneFields has the fields that depend on which columns count as done.
var doneFields = map[string][]string{Tasks: {"done", "finished", "blockers"}, Columns: {"done"}, Links: {"done"}}

// stored is the entity whose table holds the records of another.
func stored(entity string) string {
	if entity == OpenTasks {
		return Tasks
	}
	return entity
}

func wantsOf(need connectors.Need) mirror.Wants {
	w := mirror.Wants{Focus: need.Page["project"], Task: need.Page["task"], Demand: demandOf(need.Demand)}
	w.Reread = mirror.Records{Tasks: xslices.Map(need.Reread[Tasks], blueprint.ID.Number), Subtasks: xslices.Map(need.Reread[Subtasks], blueprint.ID.Number)}
	w.Reread.Links, w.Reread.Since = xslices.Map(need.Reread[Links], blueprint.ID.Number), need.RereadSince
	if need.PageOnly {
		w.Only = w.Focus
	}
	if w.Task != 0 {
		w.Closed, w.Parts = true, []mirror.Part{mirror.Tasks} // the page's task may be closed
	}
	for _, name := range need.Fields {
		w.Parts = append(w.Parts, partsOf(name)...)
		_, owned := listParts[name.Entity]
		w.Closed = w.Closed || name.Field == "" && (name.Entity == Tasks || owned)
		w.Done = w.Done || slices.Contains(doneFields[stored(name.Entity)], name.Field)
		w.Counts = w.Counts || readsCounts(name)
		w.Groups = w.Groups || name.Entity == Groups
		w.Archived = w.Archived || (name.Entity == Projects || name.Entity == ProjectFiles) && name.Field == ""
		if name == (table.FieldName{Entity: Projects, Field: "writable"}) {
			w.Spare = []mirror.Part{mirror.Role}
		}
	}
	slices.Sort(w.Parts)
	w.Parts = slices.Compact(w.Parts)
	w.Closed = w.Closed || w.Has(mirror.Links) // a link may lead to a closed task
	w.Archived = w.Archived || w.Closed
	w.Plain = !w.Closed && !slices.ContainsFunc(need.Fields, needsFullRead)
	return w
}

// searchFields are the fields of a task, beside its lists, that only searchTasks brings or names.
var searchFields = append([]string{"swimlane", "category"}, countFields...)

var countFields = []string{"milestone", "subtask_count", "subtasks_done", "comment_count", "link_count", "external_link_count", "file_count"}

// readsCounts is also true of the details that are not read where their count is zero.
func readsCounts(name table.FieldName) bool {
	part := listParts[name.Entity]
	if stored(name.Entity) == Tasks {
		part = listParts[name.Field]
	}
	return part != "" && part != mirror.Custom && part != mirror.TaskTags || stored(name.Entity) == Tasks && slices.Contains(countFields, name.Field)
}

func needsFullRead(name table.FieldName) bool {
	return stored(name.Entity) == Tasks && (slices.Contains(searchFields, name.Field) || listParts[name.Field] != "")
}

func partsOf(name table.FieldName) (parts []mirror.Part) {
	entity := stored(name.Entity)
	for part, fields := range fieldParts {
		if slices.Contains(fields[entity], name.Field) {
			parts = append(parts, part)
		}
	}
	if part, owned := listParts[entity]; owned {
		return append(parts, mirror.Tasks, part)
	}
	if part, isList := listParts[name.Field]; isList && entity == Tasks {
		parts = append(parts, part)
	}
	if entity == Tasks || entity == Users && name.Field == "" { // former members are known only by their tasks
		parts = append(parts, mirror.Tasks)
	}
	return parts
}

func demandOf(demand table.Demand) map[mirror.Part][]float64 {
	tasks := map[mirror.Part][]float64{}
	for name, column := range demand {
		ids := column.(table.Numbers)
		part, isList := listParts[name.Field]
		if part == mirror.Links && name.Field != Links {
			part = mirror.Blockers
		}
		switch {
		case !isList:
		case tasks[part] == nil && slices.IsSorted(ids):
			tasks[part] = ids
		default:
			tasks[part] = slices.Concat(tasks[part], ids)
			slices.Sort(tasks[part])
		}
	}
	return tasks
}
