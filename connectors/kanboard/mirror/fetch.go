package mirror

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"graft/connectors/kanboard/rpc"
)

// prepare gives a job its call, and the way to keep the result.
func (u *updater) prepare(j job) fetch {
	p := u.index.Projects[j.project]
	switch j.part {
	case me:
		return fetching(j, "getMe", func(user User, _ Mark) {
			u.index.Profile.Me = user
			u.index.learnName(user.ID, user.Name, user.Username)
		})
	case zone:
		return fetching(j, "getTimezone", func(name rpc.Text, _ Mark) { u.index.Profile.Zone = name })
	case poll:
		return fetching(j, "getMyProjects", u.keepPoll)
	case archive:
		return fetching(j, "getMyProjectsList", u.keepArchive)
	case feed:
		return fetching(j, "getMyActivityStream", u.keepFeed)
	case Tasks:
		// An idle view's budget pays for one call a project.
		if u.index.goesLean(j) && (j.Unread() || !u.watching) {
			return u.fetchLean(j, p)
		}
		return u.fetchTasks(j, p)
	case Tags:
		return u.fetchBoard(j, p)
	case Columns, Swimlanes, Categories:
		return fetching(j, groupingMethods[j.part], func(groupings []Grouping, _ Mark) { p.keepGroupings(j.part, groupings) })
	case Members:
		return fetching(j, "getAssignableUsers", func(people rpc.Map, _ Mark) { p.Members = u.index.learnNames(people) })
	case Names:
		return fetching(j, "getProjectUsers", func(people rpc.Map, _ Mark) { u.index.learnNames(people) })
	case Role:
		f := fetching(j, "getProjectUserRole", func(role rpc.Text, _ Mark) { p.Role = string(role) })
		f.calls[0].Params["user_id"] = u.index.Profile.Me.ID
		return f
	case Record:
		return fetching(j, "getProjectById", func(record ProjectRecord, _ Mark) { record.ID = p.ID; p.ProjectRecord = record })
	case Custom, TaskTags:
		return fetching(j, detailKinds[j.part].method, func(values rpc.Map, mark Mark) {
			u.editDetails(p, j.part)[j.task] = Detail{Mark: mark, Fingerprint: j.fingerprint, Values: values}
		})
	default:
		return fetching(j, detailKinds[j.part].method, func(items []Item, mark Mark) {
			u.editDetails(p, j.part)[j.task] = Detail{Mark: mark, Fingerprint: j.fingerprint, Items: u.index.visibleItems(j.part, items)}
		})
	}
}

var groupingMethods = map[Part]string{Columns: "getColumns", Swimlanes: "getAllSwimlanes", Categories: "getAllCategories"}

func fetching[T any](j job, method string, keep func(T, Mark)) fetch {
	return fetchingFile(j, method, func(result T, mark Mark) error {
		keep(result, mark)
		return nil
	})
}

// fetchingFile is fetching for a result that is saved at once, which can fail.
func fetchingFile[T any](j job, method string, keep func(T, Mark) error) fetch {
	var result T
	call := rpc.Call{Method: method, Result: &result}
	if j.task != 0 {
		call.Params = rpc.Params{"task_id": j.task}
	} else if j.project != 0 {
		call.Params = rpc.Params{"project_id": j.project}
	}
	return fetch{job: j, calls: []rpc.Call{call}, costs: j.part, keep: func(mark Mark) error { return keep(result, mark) }}
}

func (p *Project) keepGroupings(part Part, groupings []Grouping) {
	for i := range groupings {
		groupings[i].Name, groupings[i].Title = cmp.Or(groupings[i].Name, groupings[i].Title), ""
	}
	p.Listed[part] = groupings
}

func (index *Index) learnNames(people rpc.Map) (ids []int64) {
	for text, name := range people {
		if id, err := strconv.ParseInt(text, 10, 64); err == nil {
			index.learnName(rpc.Int(id), name, "")
			ids = append(ids, id)
		}
	}
	return distinct(ids)
}

// visibleItems drops the items that the user may not see, and moves people's names from the rest to the index.
func (index *Index) visibleItems(part Part, items []Item) []Item {
	items = slices.DeleteFunc(items, func(item Item) bool { return !item.visibleTo(index.Profile.Me.Role) })
	if part == Links { // Kanboard's order follows the other tasks around their boards
		slices.SortFunc(items, func(a, b Item) int { return cmp.Compare(a.ID, b.ID) })
	}
	for i := range items {
		item := &items[i]
		if part != Files {
			item.UserName, item.Name = item.Name, ""
		}
		index.learnName(item.User, item.UserName, item.Username)
		item.UserName, item.Username, item.Visibility = "", "", ""
	}
	return items
}

// keepPoll takes in the active projects.
func (u *updater) keepPoll(records []ProjectRecord, _ Mark) {
	active := map[int64]bool{}
	for _, record := range records {
		active[int64(record.ID)] = true
		record.Active = true
		u.index.project(int64(record.ID)).ProjectRecord = record
	}
	for id, p := range u.index.Projects {
		if bool(p.Active) && !active[id] {
			delete(u.index.Projects, id)
			delete(u.index.Marks, archive) // only that list tells archived from gone
		}
	}
}

// keepArchive takes the projects that the poll does not list to be archived.
func (u *updater) keepArchive(names rpc.Map, _ Mark) {
	maps.DeleteFunc(u.index.Projects, func(id int64, p *Project) bool {
		_, listed := names[strconv.FormatInt(id, 10)]
		return !listed && !bool(p.Active)
	})
	for text, name := range names {
		id, err := strconv.ParseInt(text, 10, 64)
		if err != nil || id == 0 {
			continue
		}
		if u.index.Projects[id] == nil {
			u.index.Marks.markStale(poll) // it may instead be newer than the last poll
		}
		p := u.index.project(id)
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
func (u *updater) keepFeed(events []event, _ Mark) {
	for _, e := range events {
		p := u.index.Projects[int64(e.Project)]
		for part, kind := range detailKinds {
			if p != nil && kind.event != "" && strings.HasPrefix(string(e.Name), kind.event) {
				u.markDetailStale(p, part, int64(e.Task), int64(e.At))
			}
		}
	}
}
