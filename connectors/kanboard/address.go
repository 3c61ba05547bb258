package kanboard

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"

	"graft/connectors"
)

// pagePath matches what follows the base in the address of a script, or of a page when URL rewriting is on.
// A bare /projects or /users is left, since it is as likely to be the sub-path itself.
var pagePath = regexp.MustCompile(`/((jsonrpc|index)\.php/?|login(/check)?|dashboard|my-activity|search(/activity)?|settings(/[a-z]+)?|` +
	`(board|b|list|l|task|t|project|p|overview|dashboard|(analytics|export)/[a-z-]+|user(/[a-z]+)?)/\d+(/.*)?)$`)

// BaseURL turns any spelling of a Kanboard's address, or of one of its pages, into its base, which ends in a slash.
// It refuses plain HTTP except to loopback. Its errors repeat no more of text than the host.
func BaseURL(text string) (*url.URL, error) {
	text = trimPasted(text)
	schemeGiven := strings.Contains(text, "://")
	if !schemeGiven {
		text = "https://" + text
	}
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || address.Scheme != "https" && address.Scheme != "http" {
		return nil, errors.New("the Kanboard address is not a web address; write it as https://kanboard.example.com/")
	}
	if address.User != nil {
		return nil, errors.New("the Kanboard address holds a user or password; leave them out and give the token separately")
	}
	base := &url.URL{Scheme: address.Scheme, Host: strings.ToLower(address.Host)}
	loopback := connectors.IsLoopback(base)
	switch {
	case loopback && !schemeGiven:
		base.Scheme = "http"
	case !loopback && base.Scheme == "http":
		return nil, fmt.Errorf("plain HTTP would show the token to the network; use https://%s, or a tunnel to 127.0.0.1", base.Host)
	}
	base.Host = strings.TrimSuffix(base.Host, map[string]string{"http": ":80", "https": ":443"}[base.Scheme])
	base.Path = strings.TrimSuffix(path.Clean("/"+pagePath.ReplaceAllString(address.Path, "")), "/") + "/"
	return base, nil
}

// TaskURL is the address of a task's page. Kanboard's own url fields are wrong unless its Application URL is set.
func (c *Connector) TaskURL(id int64) string {
	return c.base.String() + "?controller=TaskViewController&action=show&task_id=" + strconv.FormatInt(id, 10)
}

// ProjectURL is the address of a project's board.
func (c *Connector) ProjectURL(id int64) string {
	return c.base.String() + "?controller=BoardViewController&action=show&project_id=" + strconv.FormatInt(id, 10)
}
