package leaktest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"graft/engine/view"
	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/service"
	"graft/internal/xslices"
)

// shared is the feature that a member shares, and the truth about with whom.
type shared struct {
	id       string
	revision int
	people   []*belongings
	project  *project
	everyone bool
	// released is the revision that the others have, and copiers lists by revision who has made a copy of it.
	released int
	copiers  map[int][]*belongings
}

// viewers are those whom a member's feature is shared with, for as long as the member has the right to share it so.
func viewers(author *person) audience {
	own := author.belongings
	return func(p *person, on surface) bool {
		s := &own.shared
		if author.belongings != own || !p.joined || p.disabled || on == inLog || on == inKanboard {
			return false
		}
		withProject := s.project != nil && s.project.members[author] == "project-manager" && s.project.members[p] != ""
		return slices.Contains(s.people, p.belongings) || withProject || s.everyone && author.role == administrator
	}
}

// reviseShared saves a revision that is its author's alone until they release it.
func (w *world) reviseShared(author *person) {
	s, own, others := &author.shared, only(author), viewers(author)
	s.revision++
	revision := s.revision
	text := w.plant("sharedtext", func(p *person, on surface) bool {
		return own(p, on) || others(p, on) && revision <= s.released || slices.Contains(s.copiers[revision], p.belongings)
	})
	spec := json.RawMessage(fmt.Sprintf(`{"version": 1, "title": "Shared", "app": "kanboard", "places": ["page", "project_tab"],
		"tables": [{"id": "scores", "key": ["task"], "columns": [{"id": "task", "type": "tasks"}, {"id": "why", "type": "text"}]}],
		"queries": [{"id": "late", "from": "open_tasks", "where": "overdue"}],
		"widgets": [{"id": "text", "type": "text", "text": %q}, {"id": "late", "type": "table", "query": "late", "columns": [{"field": "title"}, {"field": "project"}]},
			{"id": "edit", "type": "table_editor", "table": "scores"}, {"id": "notes", "type": "notes"}],
		"watches": [{"id": "late", "title": "Late", "query": "late"}, {"id": "scored", "title": "Scored", "query": "scores"}]}`, text))
	if revision == 1 {
		s.id, s.copiers = author.Publish(string(spec)), map[int][]*belongings{}
		return
	}
	w.must(author.Tool("graft_publish", params{"feature_id": s.id, "base_revision": revision - 1, "note": w.plant("note", own), "spec": spec}))
}

// share chooses new viewers, releases the latest revision, fills in the feature, and saves one more revision.
func (w *world) share(author *person) {
	s := &author.shared
	chosen := pick(w, xslices.Filter(w.active(), func(p *person) bool { return p != author }))
	s.people, s.project, s.everyone = []*belongings{chosen.belongings}, nil, author.role == administrator
	sharing := service.Sharing{People: []string{chosen.Member.Key}, Everyone: s.everyone, Editable: true}
	if managed := w.projectsOf(author, "project-manager"); len(managed) > 0 && w.random.IntN(2) == 0 {
		s.project, s.people, sharing.People = pick(w, managed), nil, nil
		sharing.Projects = []int64{s.project.id}
	}
	preview := w.mustOwn(author, owner.Request{Op: owner.OpPreviewShare, ID: s.id}).Share
	w.mustOwn(author, owner.Request{Op: owner.OpShare, ID: s.id, Revision: preview.Revision, Sharing: sharing})
	s.released = s.revision
	author.Own(owner.Request{Op: owner.OpRelease, ID: s.id, Revision: s.revision})
	w.reviseShared(author)

	own, others := only(author), viewers(author)
	enter := func(entry view.Entry) {
		if refusal := author.Ask(page.Request{Enter: &page.EnterRequest{Feature: s.id, Entry: entry}}).Error; refusal != "" {
			w.t.Fatal(refusal)
		}
	}
	author.Tool("graft_data", params{"feature_id": s.id})
	enter(view.Entry{Widget: "notes", Key: "text", Value: w.plant("sharednote", own)})
	for _, j := range w.projectsOf(author, "project-viewer", "project-member", "project-manager") {
		row := w.plant("tablerow", func(p *person, on surface) bool {
			hasCopy := slices.ContainsFunc(slices.Collect(maps.Values(s.copiers)), func(copiers []*belongings) bool { return slices.Contains(copiers, p.belongings) })
			return own(p, on) || (others(p, on) || hasCopy) && j.admits(p, on)
		})
		paste := fmt.Sprintf("#%d\t%s", j.tasks[len(j.tasks)-1], row)
		enter(view.Entry{Widget: "edit", Key: "paste", Edit: &view.TableEdit{Since: 1 << 20, Paste: paste}})
	}
}

// received lists the features that others share with a person.
func received(p *person) (features []owner.Feature) {
	if overview := p.Own(owner.Request{Op: owner.OpOverview}).Overview; overview != nil {
		features = xslices.Filter(overview.Features, func(f owner.Feature) bool { return f.SharedBy != "" })
	}
	return features
}

// subscribe has a member follow all that is shared with them, and remembers the ids for when it no longer is.
func (w *world) subscribe(p *person) {
	for _, feature := range received(p) {
		for _, watch := range []string{"late", "scored"} {
			w.mustOwn(p, owner.Request{Op: owner.OpSubscribe, ID: feature.ID, Inbox: owner.InboxRequest{Watch: watch}, On: true})
		}
		p.Ask(page.Request{Views: []page.ViewRequest{{Feature: feature.ID}}})
		if !slices.Contains(p.received, feature.ID) {
			p.received = append(p.received, feature.ID)
		}
	}
}

// callOnShared uses what is or was shared with the actor, or else tries to share what is the target's.
func (t turn) callOnShared() {
	p, ids := t.actor, []string{t.target.private(), t.target.shared.id + "@" + t.target.Login}
	if t.isOwn() {
		ids = p.received
	}
	for _, id := range ids {
		shown := page.ViewRequest{Feature: id, AllRows: true}
		p.Ask(page.Request{Views: []page.ViewRequest{shown, {Feature: id, Revision: 2}}, CSV: &page.CSVRequest{ViewRequest: shown, Widget: "edit"}})
		p.Tool("graft_list", params{"feature_id": id})
		p.Tool("graft_data", params{"feature_id": id, "widget": "edit"})
		for _, op := range []owner.Op{owner.OpHistory, owner.OpExport, owner.OpPreviewShare, owner.OpShare, owner.OpRelease, owner.OpMoveToPages, owner.OpSubscribe} {
			p.Own(owner.Request{Op: op, ID: id, On: true, Revision: 1, Sharing: service.Sharing{People: []string{p.Member.Key}}, Inbox: owner.InboxRequest{Watch: "late"}})
		}
	}
	if !t.isOwn() {
		p.Own(owner.Request{Op: owner.OpCopy, ID: t.target.private()})
		return
	}
	p.Own(owner.Request{Op: owner.OpMoveToPages, ID: p.shared.id})
	p.Own(owner.Request{Op: owner.OpMatchImport, Document: string(jsonOf(t.plainBlueprint()))})
	for _, feature := range received(p) {
		for _, author := range t.members {
			if author.Member.Name == feature.SharedBy && viewers(author)(p, inPane) {
				s := &author.shared
				s.copiers[s.released] = append(s.copiers[s.released], p.belongings)
			}
		}
		if made := p.Own(owner.Request{Op: owner.OpCopy, ID: feature.ID}).Feature; made != nil {
			p.Own(owner.Request{Op: owner.OpExport, ID: made.ID, On: true})
			p.Own(owner.Request{Op: owner.OpArchive, ID: made.ID, On: true})
		}
	}
}
