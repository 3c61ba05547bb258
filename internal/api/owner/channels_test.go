package owner_test

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"graft/internal/testkit/browsertest"
)

func addsTestsAndRemovesAChannel(t *testing.T, p *browsertest.Page) {
	var works atomic.Bool
	chat := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !works.Load() {
			http.Error(w, "no hook at "+r.URL.Path, http.StatusNotFound)
		}
	}))
	defer chat.Close()
	r := newRig(t)
	r.inPane(p, "&channels")
	p.ClickText("button", "Add a channel")
	p.Set(".channel-form select", "Slack")
	p.Set(".channel-form [name=url]", "chat.test/s3cr3t")
	p.Until(`deep(".channel-form").requestSubmit() ?? true`)
	p.WaitText(".channel-problem", "whole address")
	p.Set(".channel-form [name=url]", chat.URL+"/s3cr3t")
	p.Click(".channel-form [type=submit]")

	p.ClickText("[data-channel=slack] button", "Send a test")
	p.WaitText("[data-channel=slack] .graft-alert", "HTTP 404 no hook at [hidden]")
	works.Store(true)
	p.ClickText("[data-channel=slack] button", "Send a test")
	p.WaitText("[data-channel=slack]", "The test was sent.")

	p.ClickText("[data-channel=slack] button", "Remove")
	p.ClickText("[data-channel=slack] [role=alert] button", "Remove")
	p.WaitText(".owner-empty", "No channels yet")
}
