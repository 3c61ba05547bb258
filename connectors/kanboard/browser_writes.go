package kanboard

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
)

// forwarding implements connectors.Pages.Forwarding.
func (c *Connector) forwarding(method string, address *url.URL) (done func()) {
	return c.forward(method, address, c.client, c.mirror.Written)
}

func (i *installation) forward(method string, address *url.URL, client *rpc.Client, written func(mirror.Write) error) (done func()) {
	request := parseRequest(method, strings.TrimPrefix(address.Path, i.base.Path), address.Query())
	if !request.writes() {
		return func() {}
	}
	release := client.HoldReads()
	return func() {
		defer release()
		if write, shown := request.touches(); shown {
			_ = written(write) // an open view finds the change by itself within a minute or so
		}
	}
}

// browserRequest is what an address says of a request for one of Kanboard's pages. Bodies are never read.
type browserRequest struct {
	posted, token bool
	// controller is without its suffix. Both are in lower case, since PHP finds them in any.
	controller, action  string
	task, project, user int64
}

// rewrittenRoutes has the controllers of the rewritten addresses that need telling apart. The first that matches counts.
var rewrittenRoutes = []struct {
	path               *regexp.Regexp
	controller, action string
}{
	{regexp.MustCompile(`^task/\d+/internal-link/`), "taskinternallink", ""},
	{regexp.MustCompile(`^task/\d+/(assign-to-me|start)/`), "taskmodification", "update"},
	{regexp.MustCompile(`^task/\d+/comment/\d+/remove/`), "comment", "remove"},
	{regexp.MustCompile(`^user/\d+/notifications/web/(flush|remove)/`), "webnotification", "remove"},
	{regexp.MustCompile(`^settings/links/labels/remove/`), "link", "remove"},
	{regexp.MustCompile(`^(login|logout|forgot-password)`), "auth", ""},
	{regexp.MustCompile(`^project/\d+/(permissions|roles)`), "projectpermission", ""},
	{regexp.MustCompile(`^export/`), "export", ""},
	{regexp.MustCompile(`^analytics/`), "analytic", ""},
}

var idInPath = regexp.MustCompile(`^(task|project|board|user)/(\d+)(/|$)`)

func parseRequest(method, path string, query url.Values) browserRequest {
	r := browserRequest{
		posted:     !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, method),
		token:      query.Has("csrf_token"),
		controller: strings.TrimSuffix(strings.ToLower(query.Get("controller")), "controller"),
		action:     strings.ToLower(query.Get("action")),
	}
	ids := map[string]string{}
	if found := idInPath.FindStringSubmatch(path); found != nil {
		ids[found[1]] = found[2]
	}
	// What is no number names nothing.
	r.task, _ = strconv.ParseInt(cmp.Or(ids["task"], query.Get("task_id"), "0"), 10, 64)
	r.project, _ = strconv.ParseInt(cmp.Or(ids["project"], ids["board"], query.Get("project_id"), "0"), 10, 64)
	r.user, _ = strconv.ParseInt(cmp.Or(ids["user"], query.Get("user_id"), "0"), 10, 64)
	for _, route := range rewrittenRoutes {
		if r.controller == "" && route.path.MatchString(path) {
			r.controller, r.action = route.controller, route.action
		}
	}
	return r
}

var (
	// readingControllers take posted forms, and only read.
	readingControllers = []string{"export", "analytic", "taskajax"}
	// writingActions write whatever the method, and some ask for no token.
	writingActions = []string{"save", "update", "remove", "makeglobaltag", "doduplication"}
	// tokenedReads are given a token, and only read.
	tokenedReads = []string{"check", "reload", "show", "index"}
	// unseenControllers write nothing that a view shows.
	unseenControllers = []string{
		"auth", "passwordreset", "twofactor", "webnotification", "avatarfile", "userapiaccess", "customfilter", "taskmail",
	}
)

// writes knows Kanboard's habit: a form is posted, and a link that writes, as to close a task, carries a token against forgery.
func (r browserRequest) writes() bool {
	switch {
	case slices.Contains(readingControllers, r.controller):
		return false
	case r.posted || slices.Contains(writingActions, r.action):
		return true
	default:
		return r.token && !slices.Contains(tokenedReads, r.action) && (r.controller != "" || r.task != 0)
	}
}

// touches says what a write may change of what views show.
func (r browserRequest) touches() (write mirror.Write, shown bool) {
	write.Task = r.task
	if r.project != 0 && r.task == 0 { // beside a task, it may be where the task is going
		write.Projects = []int64{r.project}
	}
	switch {
	case slices.Contains(unseenControllers, r.controller):
		return write, false
	case r.controller == "boardajax" || r.controller == "taskreorder":
		write.Contained = true
	case r.task != 0:
		write.Links = slices.Contains([]string{"taskinternallink", "tasksuppression", "taskduplication"}, r.controller)
	case strings.HasPrefix(r.controller, "task") || strings.HasPrefix(r.controller, "board"):
	default:
		write.Settings, write.GlobalTags = true, r.controller == "tag" || r.action == "makeglobaltag"
		write.Permissions, write.User = r.controller == "projectpermission" || r.controller == "projectrole", r.user
	}
	return write, true
}
