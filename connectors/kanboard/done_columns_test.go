package kanboard_test

import (
	"slices"
	"strings"
	"testing"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/site"
)

// filledBoards has a task in each column, titled as the column is. A column called Empty has none.
func filledBoards(t *testing.T, names ...[]string) *kanboardtest.Target {
	k := kanboardtest.Standin(t, boards(names...))
	k.Standin.Edit(func(s *site.Site) {
		for i := range names {
			fill(s, s.Projects.Get(int64(i+1)), 100)
		}
	})
	return k
}

func fill(s *site.Site, p *site.Project, created int64) {
	for _, column := range p.Columns {
		if column.Title != "Empty" {
			s.AddTask(p, site.Task{Fields: site.Fields{Title: column.Title}, ColumnID: column.ID, Created: created, Moved: created})
		}
	}
}

func (r reader) wantDone(want string) {
	r.t.Helper()
	var titles []string
	for _, task := range recordsOf(r.load(needOf("open_tasks", "tasks.title", "tasks.done"), connectors.Anew).Snapshot, "tasks") {
		if task["done"] == true {
			titles = append(titles, task["title"].(string))
		}
	}
	slices.Sort(titles)
	if got := strings.Join(titles, ", "); got != want {
		r.t.Errorf("done: %s; want %s", got, want)
	}
}

func (r reader) choose(project int64, columns []string) {
	r.t.Helper()
	if err := r.ChooseDone(r.t.Context(), project, columns); err != nil {
		r.t.Fatal(err)
	}
}

func TestDoneColumnsAreKnownByNameAndPlace(t *testing.T) {
	k := filledBoards(t,
		[]string{"Ideen", "Bereit", "In Arbeit", "Erledigt"},
		[]string{"In afwachting", "Klaar", "In uitvoering", "Afgerond"},
		[]string{"New", "Resolved", "Empty"},
		[]string{"New", "Not done", "Live"},
		[]string{"New", "Done (Q4)", "Icebox"})
	newReader(t, k).wantDone("Afgerond, Done (Q4), Erledigt, Live")
	if calls := k.Standin.Counts().ByMethod["getColumns"]; calls != 2 {
		t.Errorf("columns were listed %d times, though only two boards needed it", calls)
	}
	newReader(t, k, func(o *kanboard.Options) { o.Account.DoneColumns = []string{"icebox", "Done"} }).wantDone("Icebox")
}

func TestTheOwnersChoiceHoldsForOneProjectOfOneSite(t *testing.T) {
	names := [][]string{{"Accepted", "Done"}, {"Accepted", "Closed"}}
	r := newReader(t, filledBoards(t, names...))
	r.wantDone("Closed, Done")
	r.choose(1, []string{"Accepted"})
	r.wantDone("Accepted, Closed")
	r.another().wantDone("Accepted, Closed")
	newReader(t, filledBoards(t, names...), func(o *kanboard.Options) { o.DB = r.options.DB }).wantDone("Closed, Done")

	if err := r.ChooseDone(t.Context(), 1, []string{"Closed"}); err == nil {
		t.Error("another project's column was chosen")
	}
	r.choose(2, []string{})
	r.wantDone("Accepted")
	r.choose(1, nil)
	r.wantDone("Done")
}

func TestAChoiceFollowsARenameButNotAReusedID(t *testing.T) {
	k := filledBoards(t, []string{"Accepted", "Done"})
	r := newReader(t, k)
	r.choose(1, []string{"Accepted"})
	k.Standin.Edit(func(s *site.Site) { s.Projects.Get(1).Name = "Renamed" })
	r.wantDone("Accepted")

	// A project made after this one was deleted has its id, and those of its columns and tasks.
	k.Standin.Edit(func(s *site.Site) {
		s.Projects.Get(1).Name, s.Projects.Get(1).Modified = "Another", s.Projects.Get(1).Modified+10
		s.Tasks.Get(1).Created, s.Tasks.Get(2).Created = 200, 200
	})
	r.wantDone("Done")
}
