package edit_test

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
)

// becomeUser connects the rig as a new user with a role in its project, and a zone of their own unless it is empty.
func (r *rig) becomeUser(role, zone string) (*kanboardtest.Client, int64) {
	name := "u" + strings.ToLower(rand.Text()[:8])
	id := r.k.Admin().Call("createUser", params{"username": name, "password": sample.Password}).Int()
	r.Cleanup(func() { r.k.Admin().Call("removeUser", params{"user_id": id}) })
	r.p.Manage("addProjectUser", params{"user_id": id, "role": cmp.Or(role, site.Member)})
	if zone != "" {
		r.k.SetZone(name, zone)
	}
	user := r.k.As(name)
	r.connect(user)
	return user, id
}

// restrict defines a custom role with one rule. The stand-in needs only the name, as Kanboard's API ignores the rules.
func (r *rig) restrict(role, rule string) {
	if r.k.Standin != nil {
		return
	}
	admin, project := r.k.Admin().LogIn(), fmt.Sprint(r.p.ID)
	form := "controller=ProjectRoleController&project_id=" + project + "&action="
	page := admin.Submit(form+"create", form+"save", url.Values{"role": {role}, "project_id": {project}})
	id := regexp.MustCompile(`role_id=(\d+)`).FindStringSubmatch(page)[1]
	form = "controller=ProjectRoleRestrictionController&project_id=" + project + "&role_id=" + id + "&action="
	admin.Submit(form+"create", form+"save", url.Values{"role_id": {id}, "rule": {rule}})
}
