package edit_test

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"time"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
)

// configure sets the application's zone and formats until the test ends. No procedure does, so a real Kanboard is sent its form.
func (r *rig) configure(zone, dateFormat, timeFormat string) {
	if r.k.Standin != nil {
		r.k.Standin.Edit(func(s *site.Site) {
			s.Zone, s.DateFormat, s.TimeFormat = must(time.LoadLocation(zone)), dateFormat, timeFormat
		})
		return
	}
	admin := r.logIn(r.k.Admin())
	save := func(zone, dateFormat, timeFormat string) {
		admin.submit("controller=ConfigController&action=application", "controller=ConfigController&action=save&redirect=integrations",
			url.Values{"application_timezone": {zone}, "application_date_format": {dateFormat}, "application_time_format": {timeFormat}})
	}
	save(zone, dateFormat, timeFormat)
	r.Cleanup(func() { save("UTC", "m/d/Y", "H:i") })
}

// becomeUser connects the rig as a new user with a role in its project, and a zone of their own unless it is empty.
func (r *rig) becomeUser(role, zone string) (*kanboardtest.Client, int64) {
	name := "u" + strings.ToLower(rand.Text()[:8])
	id := r.k.Admin().Call("createUser", params{"username": name, "password": sample.Password}).Int()
	r.Cleanup(func() { r.k.Admin().Call("removeUser", params{"user_id": id}) })
	r.p.Manage("addProjectUser", params{"user_id": id, "role": cmp.Or(role, site.Member)})
	user := r.k.As(name)
	if zone != "" && r.k.Standin != nil {
		r.k.Standin.Edit(func(s *site.Site) { s.User(name).Zone = must(time.LoadLocation(zone)) })
	} else if zone != "" {
		form := fmt.Sprintf("controller=UserModificationController&user_id=%d&action=", id)
		r.logIn(user).submit(form+"show", form+"save", url.Values{"username": {name}, "theme": {"light"}, "timezone": {zone}})
	}
	r.connect(user)
	return user, id
}

// restrict defines a custom role with one rule. The stand-in needs only the name, as Kanboard's API ignores the rules.
func (r *rig) restrict(role, rule string) {
	if r.k.Standin != nil {
		return
	}
	admin, project := r.logIn(r.k.Admin()), fmt.Sprint(r.p.ID)
	form := "controller=ProjectRoleController&project_id=" + project + "&action="
	page := admin.submit(form+"create", form+"save", url.Values{"role": {role}, "project_id": {project}})
	id := regexp.MustCompile(`role_id=(\d+)`).FindStringSubmatch(page)[1]
	form = "controller=ProjectRoleRestrictionController&project_id=" + project + "&role_id=" + id + "&action="
	admin.submit(form+"create", form+"save", url.Values{"role_id": {id}, "rule": {rule}})
}

// visitor is someone logged in to a real Kanboard's pages.
type visitor struct {
	http.Client
	base string
}

func (r *rig) logIn(as *kanboardtest.Client) *visitor {
	v := &visitor{Client: http.Client{Jar: must(cookiejar.New(nil)), Timeout: time.Minute}, base: as.URL + "/?"}
	v.submit("controller=AuthController&action=login", "controller=AuthController&action=check", url.Values{"username": {as.User}, "password": {as.Token}})
	return v
}

func (v *visitor) page(query string) string { return body(v.Get(v.base + query)) } //nolint:bodyclose // body closes it

func (v *visitor) submit(form, action string, values url.Values) string {
	values.Set("csrf_token", regexp.MustCompile(`name="csrf_token" value="([^"]+)"`).FindStringSubmatch(v.page(form))[1])
	return body(v.PostForm(v.base+action, values)) //nolint:bodyclose // body closes it
}

func body(response *http.Response, err error) string {
	defer must(response, err).Body.Close()
	return string(must(io.ReadAll(response.Body)))
}
