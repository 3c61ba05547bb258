package setup

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"path"
	"strings"

	"golang.org/x/net/idna"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/internal/service"
	"graft/internal/store"
)

// WithTeamLinks gives options a team's two public addresses. One that is empty is taken from the home, as the app's own is.
func WithTeamLinks(ctx context.Context, options Options, app, pane string) (Options, error) {
	known, err := knownAddresses(ctx, options.Home)
	if err != nil {
		return options, err
	}
	options.Links, err = teamLinks(cmp.Or(options.Accounts[kanboardName].URL, known.App), cmp.Or(app, known.PublicApp), cmp.Or(pane, known.Pane))
	return options, err
}

// HasServedTeam says whether the home knows a team's addresses. One that cannot be opened does not.
func HasServedTeam(ctx context.Context, options Options) bool {
	known, err := knownAddresses(ctx, options.Home)
	return err == nil && known.App != ""
}

func knownAddresses(ctx context.Context, home string) (store.TeamAddresses, error) {
	db, err := store.Open(ctx, home)
	if err != nil {
		return store.TeamAddresses{}, err
	}
	defer db.Close()
	return store.ReadTeamAddresses(ctx, db)
}

// teamLinks checks a team's two public addresses against each other and against the app's own, and spells them as a browser would.
func teamLinks(ownAddress, appAddress, paneAddress string) (service.Links, error) {
	if ownAddress == "" {
		return service.Links{}, errNoTeamAddress
	}
	own, err := kanboard.BaseURL(ownAddress)
	if err != nil {
		return service.Links{}, err
	}
	app, err := publicAddress("--url", appAddress)
	if err != nil {
		return service.Links{}, err
	}
	pane, err := publicAddress("--pane-url", paneAddress)
	if err != nil {
		return service.Links{}, err
	}
	if app.Path == "/" {
		app.Path = own.Path
	}
	switch {
	case sameHostName(app, pane):
		err = fmt.Errorf("the pane needs a host name of its own, but --url and --pane-url both have %s; a browser gives a host's cookies to all of its ports and paths", pane.Hostname())
	case pane.Path != "/":
		err = fmt.Errorf("--pane-url takes no path; write it as %s://%s/", pane.Scheme, pane.Host)
	case app.Host == own.Host || pane.Host == own.Host:
		err = fmt.Errorf("%s cannot be both a public address and Kanboard's own, or Graft would pass each request to itself; "+
			"set GRAFT_KANBOARD_URL to the address to which your HTTPS proxy sends requests, such as http://127.0.0.1:8080%s", own.Host, own.Path)
	case app.Path != own.Path:
		err = fmt.Errorf("--url has the path %s, but GRAFT_KANBOARD_URL has %s; Kanboard writes its own path into every link, so they must be the same", app.Path, own.Path)
	}
	return service.Links{Apps: map[string]string{kanboardName: app.String()}, Pane: pane.String()}, err
}

// publicAddress reads the value of a flag. Its errors repeat no more of it than the host, since it may hold a password.
func publicAddress(flag, text string) (*url.URL, error) {
	if text == "" {
		return nil, fmt.Errorf("this home has served no team yet; give %s", flag)
	}
	given, err := url.Parse(strings.TrimSpace(text))
	if err != nil || given.Hostname() == "" || given.Scheme != "https" && given.Scheme != "http" {
		return nil, fmt.Errorf("%s takes a whole address, which starts with https://", flag)
	}
	if given.User != nil || given.RawQuery != "" || given.Fragment != "" {
		return nil, fmt.Errorf("%s takes an address with no user, query or fragment", flag)
	}
	host := strings.ToLower(given.Host)
	if name := given.Hostname(); net.ParseIP(name) == nil {
		ascii, err := idna.Lookup.ToASCII(name)
		if err != nil {
			return nil, fmt.Errorf("%s has %q, which is no host name", flag, name)
		}
		host = ascii + strings.TrimPrefix(given.Host, name)
	}
	address := &url.URL{Scheme: given.Scheme, Path: strings.TrimSuffix(path.Clean("/"+given.Path), "/") + "/"}
	address.Host = strings.TrimSuffix(strings.TrimSuffix(host, ":"), map[string]string{"http": ":80", "https": ":443"}[given.Scheme])
	if address.Scheme == "http" && !isLocalName(address) {
		return nil, fmt.Errorf("%s has plain HTTP, which would show passwords and tokens to the network; use https://%s", flag, address.Host)
	}
	return address, nil
}

// isLocalName also takes the names under localhost, which a browser never looks up.
func isLocalName(address *url.URL) bool {
	return connectors.IsLoopback(address) || strings.HasSuffix(address.Hostname(), ".localhost")
}

func sameHostName(a, b *url.URL) bool {
	first, second := strings.TrimSuffix(a.Hostname(), "."), strings.TrimSuffix(b.Hostname(), ".")
	return first == second || net.ParseIP(first) != nil && net.ParseIP(first).Equal(net.ParseIP(second))
}
