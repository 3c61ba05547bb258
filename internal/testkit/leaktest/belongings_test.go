package leaktest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/connectors/kanboard"
	"graft/engine/view"
	"graft/internal/api/membership"
	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/channel"
	"graft/internal/service"
	"graft/internal/testkit/teamtest"
	"graft/review"
)

// person is a user of Kanboard, or else nobody.
type person struct {
	*teamtest.Person
	id               int64
	role             int
	joined, disabled bool
	// inRedmine is their user name there, where they may be locked.
	inRedmine string
	locked    bool
	// belongings are replaced when they leave.
	*belongings
}

// belongings are the ids of what a member keeps in Graft, which the others try to use.
type belongings struct {
	// features has everything, work and private first.
	features     []string
	card         string
	channel, key string
	reviews      []*proposal
	notices      []int64
	shared       shared
	// received has the ids that others' features have had here.
	received []string
}

// The features that every member has. The first two have the same id for everyone, with different text.
const (
	everything = "everything"
	work       = "work"
	// workRevision follows one revision, which has a note.
	workRevision = 2
)

func (b *belongings) private() string { return b.features[2] }

// proposal is a review of one marked comment.
type proposal struct {
	id, digest, text string
	task             int64
	// confirmed says that its owner has tried to confirm it.
	confirmed bool
}

// only is a member's own audience, until they leave. Without surfaces, it is all that are theirs.
func only(p *person, surfaces ...surface) audience {
	own := p.belongings
	if surfaces == nil {
		surfaces = []surface{inPage, inPane, byAgent, inChannel}
	}
	return func(receiver *person, on surface) bool {
		return receiver.belongings == own && !receiver.disabled && slices.Contains(surfaces, on)
	}
}

// join signs a person in, and fills their workspace.
func (w *world) join(p *person) {
	p.belongings, p.joined = &belongings{}, true
	p.Token = w.App.NewToken(p.Login, password)
	w.guard("token", p.Token, nobody)
	w.signIn(p)
	made := p.Membership(membership.Request{Op: membership.OpAddKey, Name: w.plant("keyname", only(p, inPane))})
	p.AgentKey, p.key = made.NewKey, made.Keys[0].ID
	w.guard("agentkey", p.AgentKey, nobody)

	p.features = []string{p.Publish(w.everythingBlueprint(p)), p.Publish(w.workBlueprint(p)), p.Publish(w.privateBlueprint(p))}
	w.must(p.Tool("graft_publish", params{"feature_id": work, "base_revision": 1, "note": w.plant("note", only(p)), "spec": json.RawMessage(w.workBlueprint(p))}))
	w.joinRedmine(p)
	w.reviseShared(p)
	p.channel = w.plant("channel", only(p, inPane, inChannel))
	settings := channel.Settings{"url": w.sink.URL + "/" + p.Login + "/" + w.plant("webhook", nobody), "token": w.plant("webhooktoken", nobody)}
	w.mustOwn(p, owner.Request{Op: owner.OpAddChannel, Channel: service.NewChannel{Name: p.channel, Kind: "webhook", Settings: settings}})
	w.mustOwn(p, owner.Request{Op: owner.OpSetWait})
}

// everythingBlueprint shows every field that can hold text, of every entity, now and in the past.
func (w *world) everythingBlueprint(p *person) string {
	queries := []params{
		{"id": "then", "from": "tasks", "at": "add_hours(now, -1 / 3600)"},
		{"id": "beyond", "from": "links", "compute": []params{{"as": "there", "expr": "other.description"}, {"as": "whose", "expr": "other.project.description"}}},
		{"id": "customs", "from": "tasks", "compute": []params{{"as": "noted", "expr": "custom['note']"}}},
	}
	table := func(query string, fields ...string) params {
		var columns []params
		for _, name := range fields {
			columns = append(columns, params{"field": name})
		}
		return params{"id": "of_" + query, "type": "table", "query": query, "page_size": 200, "columns": columns}
	}
	widgets := []params{table("then", "title", "project", "column"), table("beyond", "there", "whose"), table("customs", "noted")}
	for _, entity := range kanboard.Catalog().Entities {
		var fields []string
		for _, field := range entity.Fields {
			if !field.Hidden && slices.Contains([]blueprint.Kind{blueprint.KindText, blueprint.KindRef, blueprint.KindList}, field.Type.Kind) {
				fields = append(fields, field.Name)
			}
		}
		if fields != nil {
			queries = append(queries, params{"id": "all_" + entity.Name, "from": entity.Name})
			widgets = append(widgets, table("all_"+entity.Name, fields...))
		}
	}
	document, _ := json.Marshal(params{
		"version": 1, "title": "Everything", "description": w.plant("feature", only(p)), "app": "kanboard", "places": []string{"page"}, "queries": queries, "widgets": widgets,
	})
	return string(document)
}

// workBlueprint has actions, a control, a watch, a digest and a rule, and is in every place.
func (w *world) workBlueprint(p *person) string {
	return fmt.Sprintf(`{"version": 1, "title": "Work", "description": %q, "app": "kanboard", "places": ["page", "project_tab", "task_page", "board"],
		"controls": [{"id": "pick", "type": "select", "label": "Project", "from": "projects"}],
		"queries": [{"id": "late", "from": "open_tasks", "where": "overdue && selected(controls.pick, project)"}, {"id": "said", "from": "comments"}],
		"widgets": [
			{"id": "late", "type": "table", "query": "late", "columns": [{"field": "title"}, {"field": "project"}], "actions": [{"type": "reassign"}, {"type": "set_due"}]},
			{"id": "said", "type": "list", "query": "said", "seen": "id", "columns": [{"field": "text"}]},
			{"id": "files", "type": "archive", "query": "files"}, {"id": "waiting", "type": "reviews"}],
		"watches": [{"id": "late", "title": %q, "query": "late"}, {"id": "said", "title": "Said", "query": "said"}, {"id": "daily", "title": "Daily", "schedule": "0 9 * * *"},
			{"id": "rule", "title": "Rule", "query": "late", "change": {"action": "set_priority", "priority": 3}}]}`,
		w.plant("feature", only(p)), w.plant("watch", only(p)))
}

// privateBlueprint is only on Graft's own board, which a page of Kanboard must not reach.
func (w *world) privateBlueprint(p *person) string {
	offPages := only(p, inPane, byAgent)
	return fmt.Sprintf(`{"version": 1, "title": %q, "app": "kanboard", "places": ["own_board"],
		"widgets": [{"id": "text", "type": "text", "text": %q}, {"id": "notes", "type": "notes"}]}`,
		w.plant("privatetitle", offPages), w.plant("privatetext", offPages))
}

func (w *world) cardBlueprint(p *person) string {
	return fmt.Sprintf(`{"version": 1, "title": "Card", "app": "none", "widgets": [
		{"id": "text", "type": "text", "text": %q}, {"id": "form", "type": "form", "inputs": [{"id": "said", "type": "text", "label": "Said"}]}, {"id": "send", "type": "submit"}]}`, w.plant("card", only(p, inPane, byAgent)))
}

// restock gives a member a new card, entries and reviews, and notes their notices.
func (w *world) restock(p *person) {
	w.mustOwn(p, owner.Request{Op: owner.OpEnter, ID: p.private(), Entry: view.Entry{Widget: "notes", Key: "text", Value: w.plant("entry", only(p, inPane, byAgent))}})
	p.card = w.must(p.Tool("graft_show", params{"spec": json.RawMessage(w.cardBlueprint(p))})).FeatureID
	answer := view.Entry{Widget: "form", Key: "said", Value: w.plant("answer", only(p, inPane, byAgent))}
	w.mustOwn(p, owner.Request{Op: owner.OpEnter, ID: p.card, Entry: answer})
	if editable := w.projectsOf(p, "project-member", "project-manager"); len(editable) > 0 {
		w.propose(p, pick(w, editable))
		w.propose(p, pick(w, editable))
	}
	for _, notice := range w.mustOwn(p, owner.Request{Op: owner.OpInbox, Inbox: owner.InboxRequest{Show: "all", Limit: 1000}}).Inbox.Notices {
		w.kindsOfNotice[string(notice.Kind)] = true
		if !slices.Contains(p.notices, notice.ID) {
			p.notices = append(p.notices, notice.ID)
		}
	}
}

// propose opens a review of a comment, which is its author's alone until they confirm it.
func (w *world) propose(p *person, j *project) {
	made, own := &proposal{task: pick(w, j.tasks)}, only(p, inPane, byAgent, inChannel)
	made.text = w.plant("proposed", func(receiver *person, on surface) bool {
		return own(receiver, on) || made.confirmed && j.admits(receiver, on)
	})
	change := params{"task": made.task, "action": "comment", "text": made.text}
	made.id = w.must(p.Tool("graft_propose", params{"changes": []params{change}, "reason": w.plant("reason", own)})).ReviewID
	made.digest = w.mustOwn(p, owner.Request{Op: owner.OpReview, ID: made.id}).Review.Digest
	w.guard("digest", made.digest, only(p, inPane))
	p.reviews = append(p.reviews, made)
}

// stateOf describes all of a member's that someone else could try to change.
func (w *world) stateOf(p *person) string {
	overview := w.mustOwn(p, owner.Request{Op: owner.OpOverview}).Overview
	var state strings.Builder
	for _, feature := range overview.Features {
		fmt.Fprintln(&state, feature.ID, feature.Title, feature.Revision, feature.Hidden, feature.Archived, feature.Group)
	}
	for _, open := range overview.Open {
		fmt.Fprintln(&state, open.ID, open.State == review.Pending)
	}
	board := w.onBoard(p, page.Request{Views: []page.ViewRequest{{Feature: p.private()}, {Feature: p.card}}})
	fmt.Fprintln(&state, overview.Stamp, overview.Inbox.Unseen, len(overview.Channels), len(p.Membership(membership.Request{Op: membership.OpKeys}).Keys))
	fmt.Fprintf(&state, "%s", markForm.FindAll(jsonOf(board), -1))
	return state.String()
}

// toolResult is the little of a tool's result that the test goes on with.
type toolResult struct {
	OK        bool
	FeatureID string `json:"feature_id"`
	ReviewID  string `json:"review_id"`
}

func (w *world) must(text string) (result toolResult) {
	w.t.Helper()
	if json.Unmarshal([]byte(text), &result) != nil || !result.OK {
		w.t.Fatalf("a tool gave %s", text)
	}
	return result
}

func (w *world) mustOwn(p *person, request owner.Request) owner.Reply {
	w.t.Helper()
	reply := p.Own(request)
	if reply.Error != "" {
		w.t.Fatalf("%s by %s: %s", request.Op, p.Login, reply.Error)
	}
	return reply
}

func (w *world) onBoard(p *person, request page.Request) *page.Reply {
	return p.Own(owner.Request{Op: owner.OpPage, Page: jsonOf(request)}).Page
}

func jsonOf(value any) []byte {
	text, _ := json.Marshal(value) // every value here came from JSON or is plain
	return text
}
