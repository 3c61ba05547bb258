// Package network has what every connector needs to reach a web app safely: its address, its certificates, and requests that are never repeated.
package network

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode"

	"graft/connectors"
)

// TrimPasted drops the spaces and invisible characters that come with a pasted name, token or address.
func TrimPasted(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Cc) })
}

// BaseURL turns any spelling of an app's address, or of one of its pages, into its base, which ends in a slash.
// pagePath matches what follows the base in a page's address.
// It refuses plain HTTP except to loopback. Its errors repeat no more of text than the host.
func BaseURL(text, app string, pagePath *regexp.Regexp) (*url.URL, error) {
	text = TrimPasted(text)
	schemeGiven := strings.Contains(text, "://")
	if !schemeGiven {
		text = "https://" + text
	}
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || address.Scheme != "https" && address.Scheme != "http" {
		return nil, fmt.Errorf("the %s address is not a web address; write it as https://%s.example.com/", app, strings.ToLower(app))
	}
	if address.User != nil {
		return nil, fmt.Errorf("the %s address holds a user or password; leave them out and give the token separately", app)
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
