package owner_test

import (
	"context"
	"fmt"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/sample"
	"graft/internal/service"
	"graft/internal/testkit/browsertest"
	"graft/internal/transport/web"
)

// served runs both servers as `graft serve` does, until stop is called.
func (r *rig) served() (links web.Links, stop func()) {
	ctx, cancel := context.WithCancel(r.t.Context())
	servers, err := web.Start(ctx, r.Graft, web.Ports{})
	if err != nil {
		r.t.Fatal(err)
	}
	stop = func() {
		cancel()
		_ = servers.Wait() // it reports only that the servers were closed
	}
	r.t.Cleanup(stop)
	return servers.Links, stop
}

func TestThePanesLinksLeadToTheProxy(t *testing.T) {
	r := rigOn(t, kanboardtest.New(t))
	task := r.project.AddTask("Ship it", kanboardtest.Params{"description": fmt.Sprintf("[here](%s/x) [there](https://example.org/x)", r.kanboard.URL)})
	id := r.publish(service.Publication{Document: fmt.Appendf(nil, `{"version": 1, "title": "One", "app": "kanboard",
	  "queries": [{"id": "one", "from": "open_tasks", "where": "id == %d"}],
	  "widgets": [{"id": "w", "type": "table", "query": "one", "columns": [{"field": "title"}, {"field": "description", "format": "markdown"}]}]}`, task)})
	proposed := r.propose("", reassign(task, sample.Zoe))
	links, _ := r.served()
	p := browsertest.Open(t)
	const leadToProxy = `deepAll(%s).map(link => link.href.startsWith(%s)).join() === %s`

	p.Go(links.Pane + "&review=" + proposed.ID)
	p.Until(leadToProxy, "a:has(.review-number)", links.Apps[0].Address, "true")
	p.Exec(`location.hash = %s`, "board="+id)
	p.Until(leadToProxy, "[data-widget=w] tbody a", links.Apps[0].Address, "true,true,false")
}

func TestTheOwnBoardWarnsOfAnOutageOnce(t *testing.T) {
	r := newRig(t)
	id := r.publish(service.Publication{Document: r.triage()})
	links, stop := r.served()
	p := browsertest.Open(t)
	p.Go(links.Pane + "&board=" + id)
	p.Wait("[data-widget=work]")
	const saidOnce = `(said => said && textOf(document.body).split(textOf(said)).length === 2)(deep(".graft-notices .graft-sentence"))`

	r.kanboard.Standin.SetFaults(func(api.Request) standin.Fault { return standin.Fault{Kind: standin.DropBeforeCommit} })
	p.Wait(".owner-connection[data-trouble=true]")
	p.Until(saidOnce)
	p.Exec(`const real = fetch; window.fetch = (path, options) => real(path, options).catch(failure => {
		window.overviewFailed ||= options.body.includes("overview");
		throw failure;
	})`)
	stop()
	p.WaitText(".graft-notices", "Graft is not running")
	p.Until(`window.overviewFailed`)
	p.Until(saidOnce)
	p.Screenshots("board-outage")
}
