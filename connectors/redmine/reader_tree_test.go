package redmine_test

import (
	"testing"
	"time"

	"graft/engine/view"
	standin "graft/fixtures/redmine"
	"graft/fixtures/redmine/site"
)

func TestAProjectsPageReachesPastAParentThatIsHidden(t *testing.T) {
	r := newReader(t, plainIssues(3))
	r.page = view.Page{"project": standin.Website}
	arrange := func(parents map[int64]int64) {
		r.server.Edit(func(s *site.Site) {
			for id, parent := range parents {
				s.Projects.Get(id).Parent = parent
			}
		})
		r.wait(time.Minute)
	}
	const query = `"from": "tasks", "sort": ["id"]`
	arrange(map[int64]int64{standin.Hidden: standin.Website, standin.Billing: standin.Hidden})
	r.expect("1; 2; 3", query, "id")
	r.page["project"] = standin.Mobile // which comes just before it in the list
	r.expect("Mobile app", query, "project")

	r.page["project"] = standin.Website
	arrange(map[int64]int64{standin.Hidden: 0}) // the list stays the same
	r.expect("Website; Mobile app", query, "project")

	arrange(map[int64]int64{standin.Hidden: standin.Website, standin.Mobile: standin.Hidden})
	r.expect("1; 2; 3", query, "id")
	r.server.Edit(func(s *site.Site) { s.SubprojectsApart = true })
	r.wait(time.Minute)
	r.expect("Website", query, "project")
}
