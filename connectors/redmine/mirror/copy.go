package mirror

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"graft/connectors/redmine/rest"
	"graft/engine/table"
	"graft/engine/view"
)

// Copy is the saved state, with what is known of the age of its wanted parts. Nothing in it may be changed.
type Copy struct {
	*state
	// Whole is false until every wanted part has been read once.
	Whole bool
	// Version differs whenever a wanted part, Whole or Gaps does.
	Version string
	Gaps    []table.Gap
	// RefusedGaps names those that are no failure.
	RefusedGaps []string
	// AsOf and Checked are as in connectors.Reading.
	AsOf, Checked time.Time
	// Progress is nil once it is whole.
	Progress *view.Progress
}

// maxGaps bounds the gaps of one kind that are named singly.
const maxGaps = 5

// Copy answers at once. withNotes loads the journals, for a view that may turn out to show notes.
func (m *Mirror) Copy(w Wants, withNotes bool) *Copy {
	loaded := w
	loaded.Journals = w.Journals || withNotes
	s := m.current(loaded)
	c := &Copy{state: s, Whole: true, AsOf: s.Directory.Read, Checked: s.Directory.Read}
	c.include(s.Directory.Read)
	c.addIssues(w)
	c.addLists(w)
	c.addTimeEntries(w)
	c.addJournals(w)
	if !c.Whole {
		c.Gaps, c.RefusedGaps = nil, nil
		c.Progress = &view.Progress{Done: s.Progress.Done, Total: max(s.Progress.Total, s.Progress.Done+1), SecondsLeft: max(s.Progress.SecondsLeft, 1)}
	}
	c.Version = digestOf(s.Version, s.Relations.names, s.Journals.names, s.TimeEntries.names, c.Whole, c.Gaps)
	return c
}

// Refusal is not nil if Redmine refused the key when it was last asked.
func (c *Copy) Refusal() error {
	if !c.Refused {
		return nil
	}
	return c.refusal()
}

// include takes in when a wanted part was read, which is zero if it never was.
func (c *Copy) include(read time.Time) {
	c.Whole, c.AsOf = c.Whole && !read.IsZero(), oldest(c.AsOf, read)
}

func (c *Copy) addGaps(kind string, gaps []table.Gap) {
	if len(gaps) > maxGaps {
		gaps = []table.Gap{{Name: kind, Reason: gaps[0].Reason}}
	}
	for _, gap := range gaps {
		if !slices.Contains(c.Gaps, gap) {
			c.Gaps = append(c.Gaps, gap)
		}
	}
}

func (s *state) hasIssues(w Wants) bool {
	return !slices.ContainsFunc(w.lists(), func(name list) bool { return s.verified(name).IsZero() })
}

// verified is when a list was last known to hold the kept issues and no others, or zero before it was read.
func (s *state) verified(name list) time.Time {
	scan := s.Scans[name]
	switch {
	case scan.Read.IsZero():
		return time.Time{}
	case scan.Counted == s.Changes.Count && !scan.Needed && len(s.Doubted) == 0:
		return s.Changes.Read
	}
	return scan.Verified
}

func (c *Copy) addIssues(w Wants) {
	lists := w.lists()
	for i, name := range lists {
		if i == 0 {
			c.Checked = c.verified(name)
		}
		c.Checked = oldest(c.Checked, c.verified(name))
		c.include(c.verified(name))
		if w.Spent {
			c.include(c.Scans[name].Read)
		}
	}
	if w.Relations {
		for _, name := range relatedIssues {
			c.include(c.lastRead(name))
		}
		lists = append(lists, relatedIssues...)
	}
	var gaps []table.Gap
	for _, name := range lists {
		for _, f := range c.Scans[name].Failed {
			gaps = append(gaps, table.Gap{Name: f.label(), Reason: f.Reason})
		}
	}
	c.addGaps("Some issues", gaps)
}

func (s span) label() string {
	switch s.To {
	case s.From:
		return fmt.Sprintf("#%d", s.From)
	case allIDs.To:
		return fmt.Sprintf("#%d…", s.From)
	}
	return fmt.Sprintf("#%d–#%d", s.From, s.To)
}

func (c *Copy) addLists(w Wants) {
	projectName := func(id int64) string { return c.Directory.Project(id).Name }
	if w.Versions {
		addAnswers(c, "Versions", c.Lists.Versions, c.projectIDs(), projectName)
	}
	if w.Members {
		addAnswers(c, "Members", c.Lists.Members, c.projectIDs(), projectName)
		asOf := c.AsOf // whether an account is locked does not date a view
		addAnswers(c, "Users", c.Lists.People, c.memberIDs(), func(id int64) string { return "#" + decimal(id) })
		c.AsOf = asOf
		c.Whole = c.Whole && len(c.lackingRoles()) == 0
	}
	if w.Points {
		c.addItems("Points", c.Lists.Points, c.pointsInUse(w))
	}
	if w.IssueCustom || w.ProjectCustom {
		c.addItems("Custom fields", c.Lists.Custom, c.customInUse(w))
	}
	if w.Subprojects && c.Lists.Ancestors.Read.IsZero() && c.Directory.mayHideLinks() {
		c.Whole = false
	}
	if w.Subprojects && c.Lists.Apart.Read.IsZero() {
		issue, _ := c.issueOfSubproject(w)
		c.Whole = c.Whole && issue == 0
	}
}

func addAnswers[T any](c *Copy, kind string, answers Answers[T], ids []int64, name func(int64) string) {
	var gaps []table.Gap
	for _, id := range ids {
		c.include(answers[id].Read)
		if failure := answers[id].Failure; failure != "" {
			gaps = append(gaps, table.Gap{Name: kind + ": " + name(id), Reason: failure})
		}
	}
	c.addGaps(kind, gaps)
}

func (c *Copy) addTimeEntries(w Wants) {
	if !w.TimeEntries {
		return
	}
	c.include(c.Hours.Scan.Read)
	if c.Hours.Failure != "" {
		c.Gaps = append(c.Gaps, table.Gap{Name: "Time entries", Reason: c.Hours.Failure})
	}
	if c.Hours.Refused {
		c.RefusedGaps = append(c.RefusedGaps, "Time entries")
	}
}

// addJournals lets stale journals stand in, with their age. Where there are none, only an issue that was never updated can do without.
func (c *Copy) addJournals(w Wants) {
	var gaps []table.Gap
	lacking := false
	for _, id := range c.withJournals(w) {
		kept, issue := c.Journals.Get(id), c.Issues.Get(id)
		lacking = lacking || c.lacksJournals(id)
		if kept == nil {
			c.Whole = c.Whole && (!w.Journals || issue.Modified == issue.Created)
			continue
		}
		if _, shown := slices.BinarySearch(w.Notes, id); shown {
			c.include(kept.mark().Read)
		}
		if kept.Failure != "" {
			gaps = append(gaps, table.Gap{Name: "History: #" + decimal(id), Reason: kept.Failure})
		}
	}
	c.addGaps("History", gaps)
	c.Whole = c.Whole && (!w.Journals || len(c.Vanished) == 0) // history cannot yet tell whose past it may show
	if w.Journals && lacking {
		read := c.JournalsRead
		if w.Closed {
			read = c.AllJournalsRead
		}
		c.include(read)
		c.Checked = oldest(c.Checked, read)
	}
}

// Visible lists the wanted issues, in order of id.
func (c *Copy) Visible(w Wants) []*Issue {
	return c.Issues.Where(func(issue *Issue) bool { return w.covers(issue) && c.Directory.Project(issue.Project) != nil })
}

// Versions lists those of the projects, each once and in order of id, with the projects that can use each.
func (c *Copy) Versions() (versions []rest.Version, usedIn map[int64][]int64) {
	usedIn = map[int64][]int64{}
	newest := map[int64]time.Time{}
	byID := map[int64]rest.Version{}
	for _, project := range c.projectIDs() {
		answer := c.Lists.Versions[project]
		for _, version := range answer.Value {
			usedIn[version.ID] = append(usedIn[version.ID], project)
			if !answer.Read.Before(newest[version.ID]) {
				byID[version.ID], newest[version.ID] = version, answer.Read
			}
		}
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b rest.Version) int { return cmp.Compare(a.ID, b.ID) }), usedIn
}
