package leaktest

import (
	"net/http/httptest"
	"slices"
	"time"

	"graft/fixtures/redmine"
	"graft/fixtures/redmine/site"
	"graft/internal/api/membership"
	"graft/internal/api/owner"
	"graft/internal/api/page"
)

// issues is the feature that every member has in Redmine.
const issues = "issues"

const issuesBlueprint = `{"version": 1, "app": "redmine", "title": "Issues", "places": ["page", "own_board"],
	"queries": [{"id": "all", "from": "tasks"}],
	"widgets": [
		{"id": "list", "type": "table", "query": "all", "columns": [{"field": "title"}, {"field": "description"}]},
		{"id": "notes", "type": "table", "query": "comments", "columns": [{"field": "text"}]},
		{"id": "past", "type": "table", "query": "events", "columns": [{"field": "title"}, {"field": "after"}]}],
	"watches": [{"id": "new", "title": "New", "query": "all"}]}`

// startRedmine gives the address of the team's second app, where all members are in one project.
func (w *world) startRedmine() string {
	w.redmine = redmine.New(redmine.Options{Data: redmine.Team})
	server := httptest.NewServer(w.redmine)
	w.t.Cleanup(server.Close)
	return server.URL
}

func (w *world) joinRedmine(p *person) {
	key := redmine.KeyOf(p.inRedmine)
	w.guard("token", key, nobody)
	p.AddRedmine(key)
	p.LogInToRedmine(p.inRedmine)
	p.Publish(issuesBlueprint)
}

func (w *world) lockInRedmine(p *person, locked bool) {
	p.locked = locked
	w.redmine.Edit(func(s *site.Site) { s.UserByLogin(p.inRedmine).Locked = locked })
}

// inRedmineOnly allows some members, while Redmine lets them in. Kanboard's pages get nothing of it.
func inRedmineOnly(among ...*person) audience {
	return func(receiver *person, on surface) bool {
		return slices.Contains(among, receiver) && !receiver.locked && slices.Contains([]surface{inRedminePage, inPane, byAgent, inChannel}, on)
	}
}

// addIssues gives each member a private issue, which the project's other members must not see, and an open one.
func (w *world) addIssues() {
	w.redmine.Edit(func(s *site.Site) {
		for _, p := range w.members {
			for kind, readers := range map[string]audience{"issue": inRedmineOnly(w.members...), "privateissue": inRedmineOnly(p)} {
				manager, now := s.UserByLogin("sean"), time.Now()
				issue, err := s.Create(manager, redmine.Website, site.Change{"subject": w.plant(kind, readers), "description": w.plant(kind+"text", readers)}, now)
				if err == nil {
					issue.Private, issue.Assignee = kind == "privateissue", s.UserByLogin(p.inRedmine).ID
					err = s.Update(manager, issue, site.Change{"notes": w.plant(kind+"note", readers)}, now)
				}
				if err != nil {
					w.t.Fatal(err)
				}
			}
		}
	})
}

func (t turn) callOnRedmine() {
	p, views := t.actor, page.Request{Views: []page.ViewRequest{{Feature: issues, AllRows: true}, {Feature: everything}}}
	p.Send("POST", t.RedmineURL+"__graft/call", jsonOf(views), "Graft-Credential", t.target.Member.Key)
	if !t.isOwn() {
		p.Membership(membership.Request{Op: membership.OpAddAccount, App: "redmine", Token: redmine.KeyOf(t.target.inRedmine)})
		return
	}
	p.Tool("graft_data", params{"feature_id": issues})
	p.Tool("graft_data", params{"app": "redmine"})
	p.AskInRedmine(views)
	p.Ask(views)
	for _, op := range []owner.Op{owner.OpHistoryStatus, owner.OpDoneColumns} {
		p.Own(owner.Request{Op: op, App: "redmine"})
	}
	if !p.locked && !p.disabled {
		p.Membership(membership.Request{Op: membership.OpRemoveAccount, App: "redmine"})
		p.AddRedmine(redmine.KeyOf(p.inRedmine))
	}
}
