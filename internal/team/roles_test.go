package team_test

import (
	"strings"
	"testing"
	"time"

	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/internal/testkit/teamtest"
)

func TestNoticesGoWithinAMinuteOfALowerRoleThoughNoViewAsksForIt(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	r.editUser("zoe", func(u *site.User) { u.Manager = true })
	zoe := r.Join("zoe")
	zoe.Publish(watchOf("Mine"))
	r.pass()
	r.addTask(sample.Website, "Noticed task")
	r.pass()
	r.wantText(zoe.Tool("graft_inbox", nil), "Noticed task")

	r.editUser("zoe", func(u *site.User) { u.Manager = false })
	r.Advance(time.Minute)
	if inbox := zoe.Tool("graft_inbox", nil); strings.Contains(inbox, "Noticed task") {
		t.Errorf("zoe still has %s", inbox)
	}
}
