package mirror

import "graft/connectors/kanboard/rpc"

// Most linked tasks are blocked by none. One search of a project tells which are, and spares the others their call.

// BlockedBy is the label of a link from a task to one that blocks it.
const BlockedBy = "is blocked by"

// minSearched is how many tasks must be in doubt for the search to be likely to save calls.
const minSearched = 3

// Partial says that a task's links are not kept: a search has only shown that none of them blocks it.
func (d *Detail) Partial() bool { return d.Searched != "" }

// shareSearches puts one search in place of a project's jobs that it may settle.
func (r *request) shareSearches(jobs []job) []job {
	inDoubt := map[int64]int{}
	for _, j := range jobs {
		if j.searchable {
			inDoubt[j.project]++
		}
	}
	var fewer []job
	added := map[key]bool{}
	for _, j := range jobs {
		search := key{part: Blockers, project: j.project}
		switch {
		case !j.searchable || inDoubt[j.project] < minSearched || r.runs[search] > 0:
			fewer = append(fewer, j)
		case !added[search]:
			fewer, added[search] = append(fewer, job{key: search, Mark: j.Mark}), true
		}
	}
	return fewer
}

func (u *updater) fetchBlocked(j job, p *Project) fetch {
	linked := u.taskDetails(p, Links)
	f := fetching(j, "searchTasks", func(blocked []task, mark Mark) {
		ids := distinct(numbers(blocked, func(t *task) rpc.Int { return t.ID }))
		for _, links := range linked {
			if !links.Unread() && !links.Partial() {
				continue
			}
			found := Detail{Searched: links.Fingerprint}
			if !holds(ids, links.Task) {
				found.Mark = mark
			}
			u.editDetails(p, Links)[links.Task] = found
		}
	})
	f.calls[0].Params["query"] = `link:"` + BlockedBy + `"`
	return f
}
