package mirror

import (
	"cmp"
	"fmt"
	"time"

	"graft/connectors/cache"
	"graft/engine/table"
	"graft/engine/view"
)

// Copy is what is kept for one Wants at one moment. Nothing in it may be changed.
type Copy struct {
	Profile  Profile
	People   map[int64]Person
	Projects []Held // by id
	// Whole is false until every part but the details has been read or has failed, and the page's own
	// project and task have been looked for. Until then, projects hold nothing.
	Whole bool
	Gaps  []table.Gap
	// Version differs whenever any of the above does.
	Version string

	// The rest are as in connectors.Reading.
	AsOf, Checked, Answered time.Time
	Trouble                 string
	Progress                *view.Progress
}

// Held is a project with its files in hand.
type Held struct {
	*Content
	// Tasks and Tags are nil when they are not wanted, or the project is left out.
	Tasks, Tags *cache.Segment
	Details     map[Part][]Owed
	// Described says that the project's columns, members and so on were wanted and can be trusted.
	Described bool
}

// Copy answers at once, without calling Kanboard.
func (m *Mirror) Copy(w Wants) *Copy {
	index := m.current()
	c := m.copyOf(index, w)
	if c.Progress != nil {
		// A file may be missing only because a newer index has just replaced it.
		if newer := m.current(); newer != index {
			return m.copyOf(newer, w)
		}
	}
	return c
}

func (m *Mirror) copyOf(index *Index, w Wants) *Copy {
	ownTrouble, _ := m.ownTrouble.Load().(string)
	c := &Copy{Profile: index.Profile, People: index.People, Whole: !m.awaits(index, w.page()), Trouble: cmp.Or(ownTrouble, index.Trouble)}
	jobs := m.survey(index, w)
	faults := c.assess(index, jobs, m.instant())
	c.Progress = index.progress(jobs)
	version := []byte(index.Digest)
	for _, p := range index.scope(w) {
		held := Held{Content: &p.Content}
		if fault := faults[int64(p.ID)]; fault != "" {
			c.Gaps = append(c.Gaps, table.Gap{Name: string(p.Name), Reason: fault})
		} else if c.Whole {
			c.Whole = m.hold(&held, p, w)
			c.Gaps = append(c.Gaps, held.gaps()...)
		}
		c.Projects = append(c.Projects, held)
		version = fmt.Append(append(version, p.Digest...), held.unread())
	}
	if c.Whole && w.Only != 0 && len(c.Projects) == 0 {
		c.Gaps = []table.Gap{{Name: fmt.Sprint("Project #", w.Only), Reason: strangerFault}}
	}
	if c.Version = cache.Digest(fmt.Append(version, c.Whole, c.Gaps)); !c.Whole {
		c.AsOf, c.Checked, c.Progress = time.Time{}, time.Time{}, cmp.Or(c.Progress, &view.Progress{Total: 1})
		c.Projects = each(c.Projects, func(h *Held) Held { return Held{Content: h.Content} })
	}
	return c
}

// hold takes a project's files in hand, and says whether they were all there.
func (m *Mirror) hold(held *Held, p *Project, w Wants) bool {
	held.Described = bool(p.Active) || w.Closed || w.Only != 0
	if !p.wanted(Tasks, w) {
		return true
	}
	held.Tasks, _ = m.segments.Get(p.Files[Tasks])
	if w.Has(Tags) {
		held.Tags, _ = m.segments.Get(p.Files[Tags])
	}
	held.Details = map[Part][]Owed{}
	for _, part := range detailParts {
		if w.Has(part) {
			held.Details[part] = m.owedDetails(p, part)
		}
	}
	return held.Tasks != nil && (held.Tags != nil || !w.Has(Tags))
}

// gaps names the kinds of detail that Kanboard failed to give for some task.
func (h Held) gaps() (gaps []table.Gap) {
	for _, part := range detailParts {
		owed := h.Details[part]
		for i := range owed {
			if owed[i].Read == 0 && owed[i].Fault != "" {
				gaps = append(gaps, table.Gap{Name: fmt.Sprintf("%s: %s of #%d", h.Name, part, owed[i].Task), Reason: owed[i].Fault})
				break
			}
		}
	}
	return gaps
}

// unread counts the details that are not kept. A lost file changes it, and nothing in the index.
func (h Held) unread() (n int) {
	for _, owed := range h.Details {
		for i := range owed {
			if owed[i].Unread() {
				n++
			}
		}
	}
	return n
}

// Username is empty for someone whose username no read has given.
func (m *Mirror) Username(user int64) string { return string(m.current().People[user].Username) }
