package redmine

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"
	"time"

	"graft/blueprint"
	"graft/connectors/cache"
	"graft/connectors/history"
	"graft/connectors/redmine/mirror"
	"graft/connectors/redmine/rest"
	"graft/internal/xslices"
)

// journalReader turns Redmine's journals into history's terms.
type journalReader struct {
	*mirror.Copy
	zone *time.Location
	// scoreFields lists the ids of the custom fields that hold points. A journal names a field only by its id.
	scoreFields func() []string
}

func (c *Connector) journalOf(kept *mirror.Copy) *history.Journal {
	r := journalReader{kept, c.zone, sync.OnceValue(func() []string { return scoreFieldsIn(kept) })}
	closing := xslices.Map(kept.Directory.Statuses, func(s rest.Status) int64 { return s.ID })
	closing = slices.Sorted(slices.Values(xslices.Filter(closing, kept.Directory.IsClosed)))
	priorities := xslices.Map(kept.Directory.Priorities, func(p rest.Enumeration) int64 { return p.ID })
	journal := &history.Journal{
		Deleted: kept.Deleted, Names: r.names, Read: kept.Checked, Saved: kept.Answered,
		Terms: cache.Digest(fmt.Append(nil, c.zone, closing, priorities, kept.PointsItems())),
	}
	for _, block := range kept.Issues.Numbers() {
		issues, issuesDigest := kept.Issues.Block(block)
		_, journalsDigest := kept.Journals.Block(block)
		journal.Parts = append(journal.Parts, history.JournalPart{
			IDs: history.IDRange{From: block * mirror.BlockSize, To: (block+1)*mirror.BlockSize - 1}, Digest: issuesDigest + journalsDigest,
			Load: func() []history.JournalTask { return xslices.Map(issues, r.task) },
		})
	}
	return journal
}

func scoreFieldsIn(kept *mirror.Copy) (ids []string) {
	for issue := range kept.Issues.All() {
		for _, field := range xslices.Filter(issue.Custom, rest.CustomField.HoldsPoints) {
			if id := strconv.FormatInt(field.ID, 10); !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

func refValue(id int64) history.Value { return history.RefValue(blueprint.NumberID(id)) }

func (r journalReader) dayValue(date rest.Date) history.Value {
	return history.TimeValue(mirror.Seconds(date.In(r.zone)))
}

// pointsValue is unknown for an item of a key/value list whose name is.
func pointsValue(points float64) history.Value {
	if math.IsNaN(points) {
		return history.Value{}
	}
	return history.NumberValue(points)
}

// priorityValue is missing for a priority that has been deleted.
func (r journalReader) priorityValue(id int64) history.Value {
	if position := priorityOf(&r.Directory, id); !math.IsNaN(position) {
		return history.NumberValue(position)
	}
	return history.Value{State: history.Missing}
}

func (r journalReader) task(i mirror.Issue) history.JournalTask {
	task := history.JournalTask{Modified: i.Modified, Snapshot: history.Snapshot{
		ID: blueprint.NumberID(i.ID), Created: i.Created, Creator: blueprint.NumberID(i.Author.ID),
		Fields: []history.FieldValue{
			{Name: "title", Value: history.TextValue(i.Title)},
			{Name: "project", Value: refValue(i.Project)},
			{Name: "column", Value: refValue(i.Status.ID)},
			{Name: "open", Value: history.BoolValue(!i.Closed)},
			{Name: "version", Value: refValue(i.Version.ID)},
			{Name: "tracker", Value: refValue(i.Tracker.ID)},
			{Name: "category", Value: refValue(i.Category.ID)},
			{Name: "owner", Value: refValue(i.Owner.ID)},
			{Name: "due", Value: r.dayValue(i.Due)},
			{Name: "started", Value: r.dayValue(i.Start)},
			{Name: "score", Value: pointsValue(scoreOf(r.Copy, &i))},
			{Name: "priority", Value: r.priorityValue(i.Priority.ID)},
			{Name: "progress", Value: history.NumberValue(i.Progress / 100)},
			{Name: "estimated", Value: history.NumberValue(hoursOf(i.Estimated))},
			{Name: "private", Value: history.BoolValue(i.Private)},
		},
	}}
	journals := r.Journals.Get(i.ID)
	if task.Unread = journals == nil || journals.Stale || journals.Failure != ""; !task.Unread {
		task.Entries = xslices.Map(journals.Entries, r.entry)
	}
	return task
}

// entry keeps only that there was a note, and never its text.
func (r journalReader) entry(journal mirror.Journal) history.JournalEntry {
	entry := history.JournalEntry{At: journal.At, By: blueprint.NumberID(journal.By.ID), Commented: journal.Note != ""}
	if journal.Private {
		entry.Audience = privateNotes
	}
	for _, detail := range journal.Changes {
		field := journaledFields[detail.Name]
		if detail.Property == "cf" && slices.Contains(r.scoreFields(), detail.Name) {
			points := func(value string) history.Value {
				return pointsValue(pointsIn(r.Copy, int64(numberIn(detail.Name)), value))
			}
			entry.Changes = append(entry.Changes, history.Change{Field: "score", Before: points(detail.Old), After: points(detail.New)})
		}
		if field != "" {
			entry.Changes = append(entry.Changes, history.Change{Field: field, Before: r.value(field, detail.Old), After: r.value(field, detail.New)})
		}
		if field == "column" {
			entry.Changes = append(entry.Changes, history.Change{Field: "open", Before: r.value("open", detail.Old), After: r.value("open", detail.New)})
		}
	}
	return entry
}

// journaledFields has the field of a task for each of Redmine's columns that history keeps.
var journaledFields = map[string]string{
	"subject": "title", "description": "description", "project_id": "project", "status_id": "column", "fixed_version_id": "version",
	"tracker_id": "tracker", "category_id": "category", "assigned_to_id": "owner", "due_date": "due", "start_date": "started",
	"priority_id": "priority", "done_ratio": "progress", "estimated_hours": "estimated", "is_private": "private",
}

// value reads one side of a change, which a journal writes as text.
func (r journalReader) value(field, text string) history.Value {
	number := numberIn(text)
	switch field {
	case "title":
		return history.TextValue(text)
	case "description":
		return history.Value{}
	case "due", "started":
		return r.dayValue(rest.Date(text))
	case "open":
		return history.BoolValue(!r.Directory.IsClosed(int64(number)))
	case "private":
		return history.BoolValue(number != 0)
	case "priority":
		return r.priorityValue(int64(number))
	case "progress":
		return history.NumberValue(number / 100)
	case "estimated":
		return history.NumberValue(hoursOf(number))
	}
	return refValue(int64(number))
}

// names has what events refer to, so that it keeps its name once it is deleted.
func (r journalReader) names() (names []history.Name) {
	add := func(entity string, ref rest.Ref, project int64, position int) {
		names = append(names, history.Name{Entity: entity, ID: blueprint.NumberID(ref.ID), Project: blueprint.NumberID(project), Name: ref.Name, Position: position})
	}
	for i, status := range r.Directory.Statuses {
		add(Columns, status.Ref, 0, i+1)
	}
	for i, tracker := range r.Directory.Trackers {
		add(Trackers, tracker.Ref, 0, i+1)
	}
	for _, project := range r.Directory.Projects {
		for _, category := range project.Categories {
			add(Categories, category, project.ID, 0)
		}
	}
	versions, _ := r.Versions()
	for _, version := range versions {
		if r.Directory.Project(version.Project.ID) != nil {
			add(Versions, version.Ref, version.Project.ID, 0)
		}
	}
	for id, name := range r.people() {
		add(Users, rest.Ref{ID: id, Name: name}, 0, 0)
	}
	return names
}

// people has the names that were read last.
func (r journalReader) people() map[int64]string {
	people := map[int64]string{}
	for journals := range r.Journals.All() {
		for _, journal := range journals.Entries {
			people[journal.By.ID] = journal.By.Name
		}
	}
	for issue := range r.Issues.All() {
		people[issue.Author.ID], people[issue.Owner.ID] = issue.Author.Name, issue.Owner.Name
	}
	for _, project := range r.Directory.Projects {
		for _, membership := range r.Lists.Members[project.ID].Value {
			people[membership.User.ID], people[membership.Group.ID] = membership.User.Name, membership.Group.Name
		}
	}
	delete(people, 0)
	return people
}
