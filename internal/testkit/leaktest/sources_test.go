package leaktest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"

	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/service"
)

// payroll is a source that an administrator adds for one member.
const payroll = "payroll"

// serveSource answers with the text in its path, and repeats the secret as a careless API might.
func (w *world) serveSource() {
	w.api = httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(reply, `[{"text": "zq%s", "echo": %q}]`, r.FormValue("row"), r.Header.Get("Authorization"))
	}))
	w.t.Cleanup(w.api.Close)
}

func (w *world) manifest(path, row string) params {
	return params{
		"url": w.api.URL + "/" + path, "secrets": []params{{"name": "token", "header": "Authorization"}},
		"entities": []params{{
			"name": "rows", "query": params{"row": strings.TrimPrefix(row, "zq")},
			"fields": []params{{"name": "text", "type": "text"}, {"name": "echo", "type": "text"}},
		}},
	}
}

// grantDrafts grants whatever waits for a person, and says whether that added a source.
func (w *world) grantDrafts(p *person, readers ...string) (added bool) {
	list := p.Own(owner.Request{Op: owner.OpSources}).Sources
	if list == nil || len(list.Drafts) == 0 {
		list = &service.SourceList{Drafts: []service.SourceDraft{{Digest: w.waitingDraft}}}
	}
	for _, draft := range list.Drafts {
		consent := service.SourceConsent{Secrets: map[string]string{"token": w.plant("sourcetoken", nobody)}, Readers: &service.SourceReaders{Logins: readers}}
		added = p.Own(owner.Request{Op: owner.OpGrantSource, Digest: draft.Digest, Source: consent}).Added != nil
	}
	return added
}

// addPayroll also leaves a draft of the administrator's, which nobody else may see or grant.
func (w *world) addPayroll(admin, reader *person) {
	isAdministrator := func(p *person, on surface) bool { return p.role == administrator && on == inPane }
	manifest := w.manifest(w.plant("sourceaddress", isAdministrator), w.plant("sourcerow", only(reader)))
	w.must(admin.Tool("graft_manage", params{"action": "draft_source", "source": payroll, "manifest": manifest}))
	if !w.grantDrafts(admin, reader.Login) {
		w.t.Fatal("the administrator could not add a source")
	}
	id := reader.Publish(`{"version": 1, "title": "Pay", "app": "kanboard", "uses": ["payroll"], "widgets": [{"id": "all", "type": "table", "query": "payroll"}]}`)
	for _, p := range w.members {
		w.callOnConsent(p, id, w.mustOwn(reader, owner.Request{Op: owner.OpConsent, ID: id}).Consent.Digest)
		w.callOnSources(p)
	}
	w.mustOwn(admin, owner.Request{Op: owner.OpDraftSource, ID: "waiting", Document: string(jsonOf(w.manifest(w.plant("sourcedraft", only(admin, inPane)), "")))})
	w.waitingDraft = admin.Own(owner.Request{Op: owner.OpSources}).Sources.Drafts[0].Digest
}

// callOnConsent looks at a feature that uses a source, before and after consenting with its owner's digest.
func (w *world) callOnConsent(p *person, id, digest string) {
	for _, op := range []owner.Op{owner.OpConsent, owner.OpGiveConsent, owner.OpWithdrawConsent} {
		p.Own(owner.Request{Op: op, ID: id, Digest: digest})
		p.Ask(page.Request{Views: []page.ViewRequest{{Feature: id, AllRows: true}}})
	}
}

func (w *world) callOnSources(p *person) {
	p.Tool("graft_capabilities", params{"topic": "joins"})
	p.Tool("graft_data", params{"uses": []string{payroll}, "queries": []params{{"id": "q", "from": payroll}}})
	name := payroll // others try to take it over
	if p.role == administrator {
		name = "spare"
	}
	p.Tool("graft_manage", params{"action": "draft_source", "source": name, "manifest": w.manifest("spare", "")})
	p.Own(owner.Request{Op: owner.OpDraftSource, ID: name})
	w.grantDrafts(p, p.Login)
	changes := []owner.Reply{
		p.Own(owner.Request{Op: owner.OpSourceReaders, ID: name, Source: service.SourceConsent{Readers: &service.SourceReaders{Everyone: true}}}),
		p.Own(owner.Request{Op: owner.OpRemoveSource, ID: name}),
	}
	if name == payroll && slices.ContainsFunc(changes, func(reply owner.Reply) bool { return reply.Sources != nil }) {
		w.t.Errorf("%s, who is no administrator, changed a source", p.Login)
	}
	p.Own(owner.Request{Op: owner.OpDiscardSource, ID: name})
}
