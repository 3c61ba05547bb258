package leaktest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"graft/engine/view"
	"graft/fixtures/standin/sample"
	"graft/internal/api/membership"
	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/channel"
	"graft/internal/service"
	"graft/internal/xslices"
)

// turn is one person calling everything, with the ids of a member's belongings: their own, or another's.
type turn struct {
	*world
	actor, target *person
	// project and task are taken at random, whether or not the actor may open them.
	project *project
	task    int64
}

func (w *world) takeTurn(actor, target *person) {
	j := pick(w, w.projects)
	t := turn{w, actor, target, j, pick(w, j.tasks)}
	t.callRoutes()
	t.callTools() // a chat reaches only what a tool has shown in it
	asks := []func(page.Request) page.Reply{actor.Ask, t.askOnBoard, t.askInChat}
	for _, ask := range asks {
		t.callPageProtocol(ask)
	}
	if t.callsAll() {
		t.callToolsOnKanboard()
		t.callPageOnKanboard(asks[slices.Index(w.members, target)])
		t.callOnTheRest()
		t.callOnSources(actor)
	}
	t.callOnReviews()
	t.callOnInbox()
	t.callOnFeatures()
	t.callOnShared()
	t.callOnRedmine()
	t.callMembership()
}

func (t turn) isOwn() bool { return t.actor == t.target }

// callsAll is false for a member among another's belongings. What names none of those, they call in their own turn.
func (t turn) callsAll() bool { return t.isOwn() || !t.actor.joined }

// callRoutes also tries each of the target's credentials where it does not belong.
func (t turn) callRoutes() {
	p, theirs := t.actor, t.target.Member.Key
	p.Welcome()
	for _, path := range []string{"team.js", "page.js", "visitor.js", "health", "welcome", "call"} {
		p.Send("HEAD", t.URL+"__graft/"+path, nil)
	}
	for _, address := range []string{t.URL, t.PaneURL, t.PaneURL + "mcp", t.PaneURL + "proof?challenge=x", t.MonitorURL + "metrics", t.MonitorURL + "health"} {
		p.Send("GET", address, nil)
	}
	p.Send("HEAD", t.PaneURL+"owner.js", nil)
	p.Send("POST", t.PaneURL+"connect", jsonOf(owner.ConnectRequest{}))
	p.Send("POST", t.URL+"__graft/call", jsonOf(page.Request{Views: []page.ViewRequest{{Feature: everything}}}), "Graft-Credential", theirs)
	p.Send("POST", t.PaneURL+"api", jsonOf(owner.Request{Op: owner.OpOverview}), "Graft-Member", theirs)
	p.Send("POST", t.PaneURL+"membership", jsonOf(membership.Request{Op: membership.OpKeys}), "Graft-Member", theirs)
	// Neither an agent key nor a login to Kanboard confirms, even its owner's review.
	stranger := &person{Person: t.Nobody()}
	t.listen(stranger)
	for _, made := range t.target.reviews {
		confirm := jsonOf(owner.Request{Op: owner.OpConfirm, ID: made.id, Digest: made.digest})
		cookies := "graft_session=" + t.target.AgentKey
		for _, cookie := range t.target.Cookies(t.URL) {
			cookies += "; " + cookie.String()
		}
		stranger.Send("POST", t.PaneURL+"api", confirm, "Graft-Member", theirs, "Authorization", "Bearer "+t.target.AgentKey, "Cookie", cookies)
		p.Send("POST", t.URL+"__graft/call", confirm, "Graft-Credential", p.Member.Key)
		p.Tool("graft_page", json.RawMessage(confirm))
	}
}

func (t turn) askOnBoard(request page.Request) (reply page.Reply) {
	if answer := t.onBoard(t.actor, request); answer != nil {
		reply = *answer
	}
	return reply
}

func (t turn) askInChat(request page.Request) (reply page.Reply) {
	_ = json.Unmarshal([]byte(t.actor.Tool("graft_page", request)), &reply)
	return reply
}

func (t turn) reviewIDs() []string {
	return xslices.Map(t.target.reviews, func(made *proposal) string { return made.id })
}

func (t turn) callPageProtocol(ask func(page.Request) page.Reply) {
	private := page.ViewRequest{Feature: t.target.private()}
	drafted := page.ViewRequest{Feature: work, Draft: &service.Draft{Revision: workRevision, Reviews: t.reviewIDs()}}
	ask(page.Request{Views: []page.ViewRequest{private, drafted}, Follow: t.reviewIDs(), Seen: t.someNotices()})
	ask(page.Request{Report: &page.ReportRequest{ViewRequest: private, Format: "markdown"}})
	ask(page.Request{Enter: &page.EnterRequest{Feature: private.Feature, Entry: view.Entry{Widget: "notes", Key: "text", Value: "Replaced"}}})
	for _, id := range t.reviewIDs() {
		ask(page.Request{Renew: id})
		ask(page.Request{Review: id})
	}
	t.callOnCard(ask)
}

func (t turn) callPageOnKanboard(ask func(page.Request) page.Reply) {
	here, late := view.Page{"project": t.project.id, "task": t.task}, page.ViewRequest{Feature: work}
	var places []page.Location
	for _, place := range []string{"page", "project_tab", "task_page", "board", "own_board"} {
		places = append(places, page.Location{App: "kanboard", Place: place, Page: here})
	}
	t.actor.Ask(page.Request{Watch: true, Locations: places, Language: "xx", Reader: "xx", Views: []page.ViewRequest{
		{Feature: everything, AllRows: true},
		{Feature: work, Page: here, Place: "task_page"},
		{Feature: work, Page: view.Page{"project": t.project.id}, Place: "board", Cards: t.project.tasks},
		{Feature: work, Viewer: view.Viewer{Controls: params{"pick": t.project.id}}},
	}})
	ask(page.Request{Locations: places})
	t.actor.Ask(page.Request{Destinations: &here})
	t.actor.Ask(page.Request{Handles: map[string]string{"project": "any"}})
	ask(page.Request{Choices: &page.ChoicesRequest{ViewRequest: late, Intent: view.Intent{Widget: "late", Action: "reassign", All: true}, Param: "owner"}})
	ask(page.Request{Select: &page.SelectRequest{ViewRequest: late, Widget: "late"}})
	ask(page.Request{CSV: &page.CSVRequest{ViewRequest: late, Widget: "said"}})
	ask(page.Request{Report: &page.ReportRequest{ViewRequest: page.ViewRequest{Feature: everything}, Format: "html"}})
	ask(page.Request{Enter: &page.EnterRequest{Feature: work, Entry: view.Entry{Widget: "said", Key: view.SeenKey, Value: []string{"1"}}}})
	archive := page.Request{Archive: &page.CSVRequest{ViewRequest: late, Widget: "files"}}
	t.actor.Ask(archive) // it is sent as it is, and a ZIP file does not compress the names
	if made := t.askOnBoard(archive).Archive; made != nil {
		packed, _ := base64.StdEncoding.DecodeString(made.Data)
		t.judge(t.actor, inPane, "page archive", nil, packed)
	}
	t.callOnDraft(ask)
}

func (t turn) callOnCard(ask func(page.Request) page.Reply) {
	card := page.AnswerRequest{ViewRequest: page.ViewRequest{Feature: t.target.card, Revision: 1}, ID: fmt.Sprint(t.random.Int())}
	if shown := ask(page.Request{Views: []page.ViewRequest{card.ViewRequest}}).Results; len(shown) > 0 && shown[0].View != nil && shown[0].View.Card != nil {
		card.Button, card.Fingerprint = shown[0].View.Card.Buttons[0], shown[0].View.Card.Fingerprint
	}
	for _, card.Step = range []page.AnswerStep{page.Submit, page.ProposeAnswer, page.Claim, page.Refused, page.ClaimAgain, page.Taken, page.Cancel} {
		ask(page.Request{Answer: &card})
	}
}

// callOnDraft shows and proposes a change of every row. Of the first two, one is then made and undone, and one goes stale and is renewed.
func (t turn) callOnDraft(ask func(page.Request) page.Reply) {
	late, day := page.ViewRequest{Feature: work}, time.Now().AddDate(0, 0, -2-t.random.IntN(1000)).Format(time.DateOnly)
	intents := []view.Intent{{Widget: "late", Action: "set_due", All: true, Values: params{"date": day}}}
	ask(page.Request{Views: []page.ViewRequest{{Feature: work, Draft: &service.Draft{Revision: workRevision, Intents: intents}}}})
	made := ask(page.Request{Propose: &page.ProposeRequest{ViewRequest: late, Revision: workRevision, Intents: intents}}).Proposal
	if made == nil || len(made.Items) < 2 {
		return
	}
	shown := t.mustOwn(t.actor, owner.Request{Op: owner.OpReview, ID: made.ID}).Review
	t.actor.Own(owner.Request{Op: owner.OpEffect, ID: made.ID})
	t.manage("updateTask", params{"id": made.Items[0].Record, "score": t.random.IntN(1000)})
	t.actor.Own(owner.Request{Op: owner.OpConfirm, ID: made.ID, Digest: shown.Digest, Items: []int{0, 1}})
	t.awaitWrite(made.ID)
	ask(page.Request{Renew: made.ID})
	for _, op := range []owner.Op{owner.OpRenew, owner.OpUndo} {
		if next := t.actor.Own(owner.Request{Op: op, ID: made.ID}).Review; next != nil {
			t.actor.Own(owner.Request{Op: owner.OpReject, ID: next.ID})
		}
	}
}

// someNotices gives a few of the target's, from the oldest to the newest.
func (t turn) someNotices() []int64 {
	all := t.target.notices
	if len(all) == 0 {
		return []int64{1}
	}
	return []int64{slices.Min(all), pick(t.world, all), slices.Max(all)}
}

// refTo is a blueprint that names a project by its id alone.
func (t turn) refTo() params {
	return params{
		"version": 1, "title": "Ref", "app": "kanboard", "refs": params{"it": params{"entity": "projects", "id": t.project.id, "name": "Unknown"}},
		"queries": []params{{"id": "q", "from": "tasks", "where": "project == refs.it"}}, "widgets": []params{{"id": "w", "type": "table", "query": "q"}},
	}
}

func (t turn) callTools() {
	p, private := t.actor, t.target.private()
	p.Tool("graft_show", params{"feature_id": work})
	p.Tool("graft_publish", params{"feature_id": private, "base_revision": 1, "dry_run": t.isOwn(), "edits": []params{{"in": "widgets", "remove": "text"}}})
	for _, id := range []string{private, t.target.card, "zqprivatetitle"} { // the last invites a suggestion
		for _, tool := range []string{"graft_list", "graft_data", "graft_show", "graft_inbox"} {
			p.Tool(tool, params{"feature_id": id})
		}
	}
	for _, id := range t.reviewIDs() {
		p.Tool("graft_reviews", params{"review_id": id})
		p.Tool("graft_show", params{"review_id": id})
	}
	if !t.isOwn() {
		p.Tool("graft_propose", params{"changes": []params{{"project": t.project.id, "action": "attach_report", "feature": private}}})
	}
	for _, id := range t.someNotices() {
		p.Tool("graft_inbox", params{"notice_id": id})
	}
	for _, action := range []string{"history", "export", "group", "hide", "show", "archive", "unarchive"} {
		p.Tool("graft_manage", params{"action": action, "feature_id": private})
	}
	p.Tool("graft_manage", params{"action": "rename", "feature_id": private, "title": fmt.Sprint("Renamed ", t.random.Int())})
	p.Tool("graft_manage", params{"action": "restore", "feature_id": private, "revision": 1})
	t.putAway(p.Tool("graft_manage", params{"action": "copy", "feature_id": private}))
	p.Tool("graft_manage", params{"action": "reorder", "order": []string{private}})
}

func (t turn) callToolsOnKanboard() {
	p := t.actor
	p.MCP("resources/list", params{})
	p.Tool("graft_capabilities", params{"topic": "entities"})
	p.Tool("graft_data", params{})
	p.Tool("graft_data", params{"queries": []params{{"id": "q", "from": "events", "sort": []string{"-at"}}}, "project": t.project.id})
	p.Tool("graft_data", params{"feature_id": work, "task": t.task})
	p.Tool("graft_data", params{"feature_id": work, "controls": params{"pick": "zq"}})
	p.Tool("graft_data", params{"feature_id": work, "format": "markdown"})
	p.Tool("graft_publish", params{"spec": t.refTo(), "dry_run": true})
	p.Tool("graft_list", params{"archived": true})
	p.Tool("graft_list", params{"feature_id": work})
	p.Tool("graft_propose", params{"changes": []params{{"task": t.task, "action": "reassign", "owner": t.target.id}}})
	p.Tool("graft_propose", params{"changes": []params{{"task": t.task, "action": "move_to_project", "project": pick(t.world, t.projects).id}}})
	p.Tool("graft_reviews", params{})
	p.Tool("graft_reviews", params{"search": "zq"})
	p.Tool("graft_inbox", params{})
	p.Tool("graft_manage", params{"action": "import", "spec": t.refTo()})
	t.putAway(p.Tool("graft_manage", params{"action": "import", "spec": t.plainBlueprint()}))
	t.putAway(p.Tool("graft_manage", params{"action": "add_template", "template": "my-day"}))
}

func (t turn) plainBlueprint() params {
	return params{"version": 1, "title": "Plain", "app": "none", "widgets": []params{{"id": "w", "type": "text", "text": "Plain"}}}
}

// putAway archives a feature that a tool has added, so that later passes and pages do not grow.
func (t turn) putAway(result string) {
	var added toolResult
	if json.Unmarshal([]byte(result), &added) == nil && added.FeatureID != "" {
		t.actor.Own(owner.Request{Op: owner.OpArchive, ID: added.FeatureID, On: true})
	}
}

// callOnReviews confirms every second review of the actor's own, and tries to confirm every one of another's.
func (t turn) callOnReviews() {
	p := t.actor
	p.Own(owner.Request{Op: owner.OpReviews})
	p.Own(owner.Request{Op: owner.OpReviews, Search: "zq"})
	for i, made := range t.target.reviews {
		ops := []owner.Op{owner.OpReview, owner.OpEffect, owner.OpReviewFile, owner.OpAlterForm, owner.OpTick}
		if !t.isOwn() {
			ops = append(ops, owner.OpAlterChoices, owner.OpAlter)
		}
		if !t.isOwn() || i%2 == 0 {
			made.confirmed = made.confirmed || t.isOwn()
			ops = append(ops, owner.OpConfirm)
		}
		for _, op := range append(ops, owner.OpApply, owner.OpCheck, owner.OpDismiss, owner.OpUndo, owner.OpReject, owner.OpStop, owner.OpRenew) {
			reply := p.Own(owner.Request{Op: op, ID: made.id, Digest: made.digest, Items: []int{0}, On: true, Param: "text", Values: params{"text": "Altered"}})
			if !t.isOwn() && reply.Error == "" {
				t.t.Errorf("%s could %s a review of %s", p.Login, op, t.target.Login)
			}
			if op == owner.OpConfirm && reply.Error == "" {
				t.awaitWrite(made.id)
			}
		}
	}
	if editable := t.projectsOf(p, "project-member", "project-manager"); t.isOwn() && !p.disabled && len(editable) > 0 {
		t.alter(pick(t.world, editable))
		t.attach(pick(t.world, editable))
	}
	if overview := p.Own(owner.Request{Op: owner.OpOverview}).Overview; overview != nil && t.isOwn() {
		for _, open := range overview.Open {
			p.Own(owner.Request{Op: owner.OpReview, ID: open.ID})
			p.Own(owner.Request{Op: owner.OpReject, ID: open.ID, Note: t.plant("rejection", only(p, inPane, byAgent))})
		}
	}
}

func (t turn) alter(j *project) {
	change := params{"task": pick(t.world, j.tasks), "action": "reassign", "owner": t.actor.id}
	id := t.must(t.actor.Tool("graft_propose", params{"changes": []params{change}})).ReviewID
	digest := t.mustOwn(t.actor, owner.Request{Op: owner.OpReview, ID: id}).Review.Digest
	for _, op := range []owner.Op{owner.OpAlterChoices, owner.OpAlter} {
		t.actor.Own(owner.Request{Op: op, ID: id, Digest: digest, Param: "owner", Values: params{"owner": sample.Admin}})
	}
}

// attach proposes to upload reports to a project. It judges each that is allowed as the least of that project's members would receive it.
func (t turn) attach(j *project) {
	reader := &person{Person: t.Nobody(), joined: true}
	j.members[reader] = "project-viewer"
	for _, entity := range []string{"tasks", "comments", "events"} {
		id := t.actor.Publish(fmt.Sprintf(`{"version": 1, "title": "Report", "app": "kanboard", "places": ["project_tab"], "widgets": [{"id": "w", "type": "table", "query": %q}]}`, entity))
		var made toolResult
		_ = json.Unmarshal([]byte(t.actor.Tool("graft_propose", params{"changes": []params{{"project": j.id, "action": "attach_report", "feature": id}}})), &made)
		if made.OK {
			t.judge(reader, inFile, "attach_report", nil, []byte(t.mustOwn(t.actor, owner.Request{Op: owner.OpReviewFile, ID: made.ReviewID}).File.Text))
		}
		t.actor.Own(owner.Request{Op: owner.OpArchive, ID: id, On: true})
	}
}

func (t turn) awaitWrite(review string) {
	for {
		reply := t.actor.Own(owner.Request{Op: owner.OpApply, ID: review})
		if reply.Review == nil || !reply.Review.State.Running() {
			return
		}
	}
}

func (t turn) callOnInbox() {
	p := t.actor
	for _, id := range t.target.notices {
		p.Own(owner.Request{Op: owner.OpDigest, Inbox: owner.InboxRequest{Notices: []int64{id}}})
	}
	some := owner.InboxRequest{Notices: t.someNotices(), Until: "hour", Watch: "late", Show: "all", Limit: 1000}
	for _, op := range []owner.Op{owner.OpInbox, owner.OpSeen, owner.OpSnooze, owner.OpWatches, owner.OpQuiet} {
		p.Own(owner.Request{Op: op, Inbox: some, On: true})
	}
	p.Own(owner.Request{Op: owner.OpSeen, Inbox: owner.InboxRequest{UpTo: 1 << 40}, On: !t.isOwn()})
	p.Own(owner.Request{Op: owner.OpMute, ID: work, Inbox: some, On: true})
	p.Own(owner.Request{Op: owner.OpMute, ID: work, Inbox: some})
}

func (t turn) callOnFeatures() {
	p, private := t.actor, t.target.private()
	for _, request := range []owner.Request{
		{Op: owner.OpHistory}, {Op: owner.OpExport}, {Op: owner.OpGroup, Group: t.plant("group", only(p))}, {Op: owner.OpRename, Title: fmt.Sprint("Renamed ", t.random.Int())}, {Op: owner.OpRestore, Revision: 1},
		{Op: owner.OpReorder, Order: []string{private}}, {Op: owner.OpEnter, Entry: view.Entry{Widget: "notes", Key: "text", Value: "Replaced"}},
		{Op: owner.OpHide, On: true}, {Op: owner.OpArchive, On: true}, {Op: owner.OpArchive, On: !t.isOwn()}, {Op: owner.OpHide, On: !t.isOwn()},
	} {
		request.ID = private
		p.Own(request)
	}
	if !t.isOwn() {
		p.Own(owner.Request{Op: owner.OpRemoveChannel, ID: t.target.channel})
	}
	p.Own(owner.Request{Op: owner.OpTestChannel, ID: t.target.channel})
}

func (t turn) callOnTheRest() {
	p, project := t.actor, fmt.Sprint(t.project.id)
	spare := service.NewChannel{Name: "Spare", Kind: "webhook", Settings: channel.Settings{"url": t.sink.URL + "/" + p.Login + "/"}}
	moves := "Id,Task Title,Source column,Destination column,Executer,Date,Time spent\n" + fmt.Sprint(t.task) + ",Task,Backlog,Ready,Someone,2020-01-31 10:00,1\n"
	for _, request := range []owner.Request{
		{Op: owner.OpSetWait}, {Op: owner.OpChannelKinds}, {Op: owner.OpHistory, ID: work}, {Op: owner.OpTemplates},
		{Op: owner.OpAddChannel, Channel: spare}, {Op: owner.OpRemoveChannel, ID: spare.Name},
		{Op: owner.OpHistoryStatus}, {Op: owner.OpSetRecording, On: true}, {Op: owner.OpForget, ID: project, Before: "2001-01-01"},
		{Op: owner.OpImportHistory, Upload: base64.StdEncoding.EncodeToString([]byte(moves))},
		{Op: owner.OpDoneColumns}, {Op: owner.OpChooseDone, Project: t.project.id},
		{Op: owner.OpAddTemplate, ID: "my-day"}, {Op: owner.OpImport, Document: string(jsonOf(t.refTo()))}, {Op: owner.OpImport, Document: string(jsonOf(t.plainBlueprint()))},
	} {
		if added := p.Own(request).Feature; added != nil {
			p.Own(owner.Request{Op: owner.OpArchive, ID: added.ID, On: true})
		}
	}
}

func (t turn) callMembership() {
	p := t.actor
	p.Membership(membership.Request{Op: membership.OpWelcome, Language: "xx"})
	p.Membership(membership.Request{Op: membership.OpKeys})
	for _, key := range p.Membership(membership.Request{Op: membership.OpAddKey, Name: "Spare"}).Keys {
		if key.Name == "Spare" {
			p.Membership(membership.Request{Op: membership.OpRevokeKey, ID: key.ID})
		}
	}
	if t.isOwn() && !p.disabled {
		for _, op := range []membership.Op{membership.OpSignOut, membership.OpSignOutEverywhere} {
			p.Membership(membership.Request{Op: op})
			t.signIn(p)
		}
	}
	if !t.isOwn() {
		p.Membership(membership.Request{Op: membership.OpRevokeKey, ID: t.target.key})
		p.Membership(membership.Request{Op: membership.OpSignIn, Login: t.target.Login, Token: p.Token})
	}
}
