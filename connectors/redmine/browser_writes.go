package redmine

import (
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

var (
	// dataPath matches the addresses of the forms that can change what Graft reads, and notData those among them that only redraw a form.
	dataPath  = regexp.MustCompile(`^(issues|projects|time_entries|journals|relations|versions|issue_categories|memberships|imports)(/|$)`)
	notData   = regexp.MustCompile(`/(new|edit|preview|bulk_edit|context_menu|quoted|bookmark|watchers|wiki|queries)([/.]|$)`)
	issuePath = regexp.MustCompile(`^issues/(\d+)`)
)

// forwarding has what a browser's request may have changed read again, so that a feature beside it follows at once.
func (c *Connector) forwarding(method string, address *url.URL) (done func()) {
	path := strings.TrimPrefix(address.Path, c.base.Path)
	if method == http.MethodGet || method == http.MethodHead || !dataPath.MatchString(path) || notData.MatchString(path) {
		return func() {}
	}
	var issues []int64
	if match := issuePath.FindStringSubmatch(path); match != nil {
		id, _ := strconv.ParseInt(match[1], 10, 64) // too large an id is no issue's
		issues = append(issues, id)
	}
	return func() { _ = c.Written(issues...) } // the next refresh finds the change anyway
}
