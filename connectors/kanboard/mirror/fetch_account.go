package mirror

import (
	"maps"
	"strconv"
	"strings"

	"graft/connectors/kanboard/rpc"
)

// keepPoll takes in the active projects.
func (t *turn) keepPoll(records []ProjectRecord, _ Mark) {
	active := map[int64]bool{}
	for _, record := range records {
		active[int64(record.ID)] = true
		record.Active = true
		t.index.project(int64(record.ID)).ProjectRecord = record
	}
	for id, p := range t.index.Projects {
		if bool(p.Active) && !active[id] {
			delete(t.index.Projects, id)
			delete(t.index.Marks, archive) // only that list tells archived from gone
		}
	}
}

// keepArchive takes the projects that the poll does not list to be archived.
func (t *turn) keepArchive(names rpc.Map, _ Mark) {
	maps.DeleteFunc(t.index.Projects, func(id int64, p *Project) bool {
		_, listed := names[strconv.FormatInt(id, 10)]
		return !listed && !bool(p.Active)
	})
	for text, name := range names {
		id, err := strconv.ParseInt(text, 10, 64)
		if err != nil || id == 0 {
			continue
		}
		if t.index.Projects[id] == nil {
			t.index.Marks.spoil(poll) // it may instead be newer than the last poll
		}
		p := t.index.project(id)
		p.ID, p.Name = rpc.Int(id), name
	}
}

type event struct {
	Name    rpc.Text `json:"event_name"`
	At      rpc.Int  `json:"date_creation"`
	Project rpc.Int  `json:"project_id"`
	Task    rpc.Int  `json:"task_id"`
}

// keepFeed finds the edits of details that leave a task's counts as they were.
func (t *turn) keepFeed(events []event, _ Mark) {
	for _, e := range events {
		p := t.index.Projects[int64(e.Project)]
		for part, kind := range detailKinds {
			if p != nil && kind.event != "" && strings.HasPrefix(string(e.Name), kind.event) {
				t.spoilDetail(p, part, int64(e.Task), int64(e.At))
			}
		}
	}
}
