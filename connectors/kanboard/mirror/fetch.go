package mirror

import (
	"cmp"
	"slices"
	"strconv"

	"graft/connectors/kanboard/rpc"
)

// prepare gives a job its call, and the way to keep the result.
func (t *turn) prepare(j job) fetch {
	p := t.index.Projects[j.project]
	switch j.part {
	case me, zone:
		return t.fetchProfile(j)
	case poll:
		return fetching(j, "getMyProjects", t.keepPoll)
	case archive:
		return fetching(j, "getMyProjectsList", t.keepArchive)
	case feed:
		return fetching(j, "getMyActivityStream", t.keepFeed)
	case Tasks:
		// An idle view's budget pays for one call a project.
		if t.index.goesLean(j) && (j.Unread() || !t.watching) {
			return t.fetchLean(j, p)
		}
		return t.fetchTasks(j, p)
	case Tags:
		return t.fetchBoard(j, p)
	case Columns, Swimlanes, Categories:
		return fetching(j, pieceMethods[j.part], func(pieces []Piece, _ Mark) { p.keepPieces(j.part, pieces) })
	case Members:
		return fetching(j, "getAssignableUsers", func(people rpc.Map, _ Mark) { p.Members = t.index.learnNames(people) })
	case Names:
		return fetching(j, "getProjectUsers", func(people rpc.Map, _ Mark) { t.index.learnNames(people) })
	case Role:
		f := fetching(j, "getProjectUserRole", func(role rpc.Text, _ Mark) { p.Role = string(role) })
		f.calls[0].Params["user_id"] = t.index.Profile.Me.ID
		return f
	case Record:
		return fetching(j, "getProjectById", func(record ProjectRecord, _ Mark) { record.ID = p.ID; p.ProjectRecord = record })
	case Custom, TaskTags:
		return fetching(j, detailKinds[j.part].method, func(values rpc.Map, mark Mark) {
			t.editDetails(p, j.part)[j.task] = Detail{Mark: mark, Sign: j.sign, Values: values}
		})
	default:
		return fetching(j, detailKinds[j.part].method, func(items []Item, mark Mark) {
			t.editDetails(p, j.part)[j.task] = Detail{Mark: mark, Sign: j.sign, Items: t.index.admit(j.part, items)}
		})
	}
}

var pieceMethods = map[Part]string{Columns: "getColumns", Swimlanes: "getAllSwimlanes", Categories: "getAllCategories"}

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

func (t *turn) fetchProfile(j job) fetch {
	if j.part == zone {
		return fetching(j, "getTimezone", func(name rpc.Text, _ Mark) { t.index.Profile.Zone = name })
	}
	return fetching(j, "getMe", func(user User, _ Mark) {
		t.index.Profile.Me = user
		t.index.learnName(user.ID, user.Name, user.Username)
	})
}

func (p *Project) keepPieces(part Part, pieces []Piece) {
	for i := range pieces {
		pieces[i].Name, pieces[i].Title = cmp.Or(pieces[i].Name, pieces[i].Title), ""
	}
	p.Listed[part] = pieces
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

// admit drops the items that the user may not see, and moves people's names from the rest to the index.
func (index *Index) admit(part Part, items []Item) []Item {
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
