package team_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/testkit/teamtest"
)

func TestOnlyTheDoctorNamesKanboardsOwnAddress(t *testing.T) {
	for _, withReader := range []bool{false, true} {
		t.Run(fmt.Sprint("reader token ", withReader), func(t *testing.T) {
			r := newRig(t, teamtest.Options{ReaderToken: withReader})
			zoe, private := r.Join("zoe"), must(url.Parse(r.App.URL)).Host
			id := zoe.Publish(watchOf("Mine"))
			review := r.propose(zoe, 1, "Renamed")
			digest := zoe.Own(owner.Request{Op: owner.OpReview, ID: review}).Review.Digest
			zoe.Own(owner.Request{Op: owner.OpSetWait, Seconds: 0})
			zoe.Heard = func(_ *http.Request, sent []byte, reply teamtest.Reply) {
				if strings.Contains(string(reply.Body), private) {
					t.Errorf("%.80s got %.400s", sent, reply.Body)
				}
			}
			r.App.Standin.SetFaults(func(api.Request) standin.Fault { return standin.Fault{Kind: standin.StatusBeforeCommit} })
			zoe.Own(owner.Request{Op: owner.OpConfirm, ID: review, Digest: digest})
			r.wantText(fmt.Sprint(zoe.Own(owner.Request{Op: owner.OpApply, ID: review}).Review.State), "failed")
			r.Advance(time.Minute)
			_ = r.RunPass(t.Context()) // the watch fails, and says so in the inbox
			zoe.Own(owner.Request{Op: owner.OpOverview})
			zoe.Own(owner.Request{Op: owner.OpDoneColumns})
			zoe.Ask(page.Request{Watch: true})
			r.wantText(zoe.Tool("graft_data", map[string]any{"feature_id": id}), "whoever runs Graft's server")
			r.wantText(fmt.Sprint(r.Diagnose(t.Context(), r.Server.Server().Apps())), private)
		})
	}
}
