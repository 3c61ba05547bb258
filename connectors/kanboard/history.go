package kanboard

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/cache"
	"graft/connectors/history"
	"graft/connectors/kanboard/mirror"
	"graft/internal/xslices"
)

// observer hands the mirror's reads to history.
type observer struct{ *Connector }

// Refresh implements history.Observer.
func (o observer) Refresh(ctx context.Context, need connectors.Need, freshness connectors.Freshness) error {
	return o.mirror.Sync(ctx, recordedWants(need), freshness)
}

// CatchUp implements history.Observer.
func (o observer) CatchUp(ctx context.Context, need connectors.Need, freshness connectors.Freshness, projects []blueprint.ID) error {
	wants := recordedWants(need)
	wants.Activity = o.mirror.ActivityOf(xslices.Map(projects, blueprint.ID.Number), freshness)
	return o.mirror.Sync(ctx, wants, freshness)
}

// recordedWants leaves out the tags for a view that does not use them.
func recordedWants(need connectors.Need) mirror.Wants {
	asked := wantsOf(need)
	wants := mirror.Wants{Only: asked.Only, Focus: asked.Focus, Closed: true, Archived: true, Feed: true, Parts: []mirror.Part{mirror.Tasks}}
	wants.Background = len(need.Fields) == 0
	if wants.Background || asked.Has(mirror.Tags) {
		wants.Parts = append(wants.Parts, mirror.Tags)
	}
	return wants
}

// Observe implements history.Observer.
func (o observer) Observe() history.Observation { return observationOf(o.own.Reads()) }

func observationOf(kept *mirror.Reads) history.Observation {
	observation := history.Observation{
		Version: kept.Version, Listed: momentOf(kept.Poll), Complete: kept.Complete, Audiences: audiencesOf(string(kept.Profile.Me.Role)),
	}
	shared := map[string]func() ([]mirror.Event, bool){} // by file
	for _, p := range kept.Projects {
		observed := history.ObservedProject{
			ID: blueprint.NumberID(int64(p.ID)), Name: string(p.Name), Changed: int64(p.Stamp),
			NoArrivals: !bool(p.Active) || p.IsForbidden(), NotShared: !kept.IsFed(p),
			Listed: momentOf(p.Listing()), Added: int64(p.Sharing.Added),
		}
		if mark := p.Marks[mirror.Tasks]; mark.IsRead() {
			observed.Reads = append(observed.Reads, tasksRead(kept, p, mark))
		}
		if mark := p.Marks[mirror.Tags]; mark.IsRead() {
			observed.Reads = append(observed.Reads, tagsRead(kept, p, mark))
		}
		if mark := p.Marks[mirror.Activity]; mark.IsRead() {
			own := func() ([]mirror.Event, bool) { return kept.Events(p.ActivityFile) }
			observed.Feeds = append(observed.Feeds, feedOf(p, mark, false, own))
		}
		if mark, file := kept.FeedOf(p); mark.IsRead() {
			if shared[file] == nil {
				shared[file] = sync.OnceValues(func() ([]mirror.Event, bool) { return kept.Events(file) })
			}
			observed.Feeds = append(observed.Feeds, feedOf(p, mark, true, shared[file]))
		}
		observation.Projects = append(observation.Projects, observed)
	}
	return observation
}

// momentOf allows for a Date header that has whole seconds, and that some servers set before they begin their work.
func momentOf(mark mirror.Mark) history.Moment {
	if !mark.IsRead() {
		return history.Moment{}
	}
	began, ended := int64(mark.Read), int64(max(mark.Ended, mark.Read))
	took := ended - began
	return history.Moment{From: mark.ServerEnded - (took+999)/1000, To: mark.ServerEnded + took/1000 + 1, Began: began, Ended: ended}
}

func tasksRead(kept *mirror.Reads, p *mirror.Project, mark mirror.Mark) history.Read {
	read := history.Read{When: momentOf(mark), Scope: history.OpenTasks, Fields: rowFields, Changed: mark.Stamp}
	if p.Closed {
		read.Scope = history.AllTasks
	}
	read.Digest = p.Files[mirror.Tasks] + cache.Digest(fmt.Append(nil, p.Listed))
	read.Load = func() ([]history.Snapshot, []history.Name, bool) {
		segment, ok := kept.Segment(p.Files[mirror.Tasks])
		if !ok {
			return nil, nil, false
		}
		rows := rowsIn(segment)
		return xslices.Map(rows, taskRow.snapshot), namesIn(kept, p, rows), true
	}
	return read
}

func tagsRead(kept *mirror.Reads, p *mirror.Project, mark mirror.Mark) history.Read {
	load := func() (tasks []history.Snapshot, _ []history.Name, ok bool) {
		segment, ok := kept.Segment(p.Files[mirror.Tags])
		if !ok {
			return nil, nil, false
		}
		ids, modified, tags := cache.Numbers("id", segment), cache.Numbers("modified", segment), cache.Texts("tags", segment)
		for row, created := range cache.Numbers("created", segment) {
			if created == 0 {
				continue // found by a search for its tags, which keeps nothing else
			}
			names := strings.FieldsFunc(tags.Words[tags.Codes[row]], func(r rune) bool { return string(r) == mirror.TagSeparator })
			tasks = append(tasks, history.Snapshot{
				ID: blueprint.NumberID(int64(ids[row])), Created: int64(created),
				Fields: []history.FieldValue{{Name: "tags", Value: history.ListValue(names), Stamp: int64(modified[row])}},
			})
		}
		return tasks, nil, true
	}
	return history.Read{When: momentOf(mark), Scope: history.SomeTasks, Fields: []string{"tags"}, Digest: p.Files[mirror.Tags], Load: load}
}

var groupingEntities = map[mirror.Part]string{mirror.Columns: Columns, mirror.Swimlanes: Swimlanes, mirror.Categories: Categories}

// namesIn has the names of a project, and of all that its tasks refer to. Those that came with the tasks are the newest, and come last.
func namesIn(kept *mirror.Reads, p *mirror.Project, rows []taskRow) []history.Name {
	project := blueprint.NumberID(int64(p.ID))
	names := []history.Name{{Entity: Projects, ID: project, Project: project, Name: string(p.Name)}}
	for part, entity := range groupingEntities {
		latest := map[int64]mirror.Grouping{}
		for _, g := range slices.Concat(p.Listed[part], p.Seen[part]) {
			if g.Name != "" {
				latest[int64(g.ID)] = g
			}
		}
		for id, g := range latest {
			name := history.Name{Entity: entity, ID: blueprint.NumberID(id), Project: project, Name: string(g.Name)}
			if part == mirror.Columns {
				name.Position = int(g.Position)
			}
			names = append(names, name)
		}
	}
	people := map[int64]bool{}
	for _, row := range rows {
		people[int64(row.Owner)], people[int64(row.Creator)] = true, true
	}
	for id := range people {
		if name := kept.People[id].Name; name != "" {
			names = append(names, history.Name{Entity: Users, ID: blueprint.NumberID(id), Name: string(name)})
		}
	}
	return names
}
