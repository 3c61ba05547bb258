package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"graft/connectors"
	"graft/internal/service"
	"graft/internal/store"
)

// PublicAddresses are those that a team's flags give.
type PublicAddresses struct {
	// App is for the first of the team's apps that has none in Of, which has them by name.
	App, Pane string
	Of        map[string]string
}

// WithTeamLinks gives options a team's public addresses. One that is not given is taken from the home, as the apps' own are.
func WithTeamLinks(ctx context.Context, options Options, given PublicAddresses) (Options, error) {
	known, err := knownAddresses(ctx, options.Home)
	if err != nil {
		return options, err
	}
	options.Links, err = teamLinks(known, options, given)
	return options, err
}

// HasServedTeam says whether the home knows a team's addresses. One that cannot be opened does not.
func HasServedTeam(ctx context.Context, options Options) bool {
	known, err := knownAddresses(ctx, options.Home)
	return err == nil && len(known.Apps) > 0
}

func knownAddresses(ctx context.Context, home string) (store.TeamAddresses, error) {
	db, err := store.Open(ctx, home)
	if err != nil {
		return store.TeamAddresses{}, err
	}
	defer db.Close()
	return store.ReadTeamAddresses(ctx, db)
}

// appAddresses are an app's own and its public one, with the flag that gives the latter.
type appAddresses struct {
	*App
	own, public *url.URL
	flag        string
}

// teamLinks checks a team's public addresses against each other and against the apps' own, and spells them as a browser would.
func teamLinks(known store.TeamAddresses, options Options, given PublicAddresses) (service.Links, error) {
	apps, err := readAppAddresses(known, options, given)
	if err != nil {
		return service.Links{}, err
	}
	pane, err := publicAddress("--pane-url", cmp.Or(given.Pane, known.Pane))
	if err != nil {
		return service.Links{}, err
	}
	if pane.Path != "/" {
		return service.Links{}, fmt.Errorf("--pane-url takes no path; write it as %s://%s/", pane.Scheme, pane.Host)
	}
	links := service.Links{Apps: map[string]string{}, Pane: pane.String()}
	for _, app := range apps {
		if err := app.checkAmong(apps, pane); err != nil {
			return service.Links{}, err
		}
		links.Apps[app.Name] = app.public.String()
	}
	return links, nil
}

func readAppAddresses(known store.TeamAddresses, options Options, given PublicAddresses) (all []appAddresses, err error) {
	apps := teamApps(known, options)
	for _, app := range Apps() {
		if _, isNamed := given.Of[app.Name]; isNamed && !slices.Contains(apps, app) {
			return nil, fmt.Errorf("--%s-url needs %s, the address at which this server reaches %s", app.Name, app.Variable(urlSetting), app.Title)
		}
	}
	if len(apps) == 0 {
		return nil, errNoTeamAddress
	}
	isTaken := false // --url, by an earlier app
	for _, app := range apps {
		addresses := appAddresses{App: app, flag: "--" + app.Name + "-url"}
		public, isNamed := given.Of[app.Name]
		if !isNamed && !isTaken {
			public, addresses.flag, isTaken = given.App, "--url", true
		}
		kept := known.Of(app.Name)
		if public = cmp.Or(public, kept.Public); public == "" {
			return nil, fmt.Errorf("this home has not served %s to a team yet; give %s, the address at which the team opens it", app.Title, addresses.flag)
		}
		if addresses.own, err = app.baseURL(cmp.Or(options.Accounts[app.Name].URL, kept.Address)); err != nil {
			return nil, err
		}
		if addresses.public, err = publicAddress(addresses.flag, public); err != nil {
			return nil, err
		}
		if addresses.public.Path == "/" {
			addresses.public.Path = addresses.own.Path
		}
		all = append(all, addresses)
	}
	if given.App != "" && !isTaken {
		return nil, errors.New("each app has a flag of its own, so --url is for none; leave it out")
	}
	return all, nil
}

func (a appAddresses) checkAmong(apps []appAddresses, pane *url.URL) error {
	isPublic := func(host string) bool {
		return host == pane.Host || slices.ContainsFunc(apps, func(other appAddresses) bool { return other.public.Host == host })
	}
	same := slices.IndexFunc(apps, func(other appAddresses) bool { return other.App != a.App && *other.public == *a.public })
	switch {
	case sameHostName(a.public, pane):
		return fmt.Errorf("the pane needs a host name of its own, but %s and --pane-url both have %s; a browser gives a host's cookies to all of its ports and paths", a.flag, pane.Hostname())
	case same >= 0:
		return fmt.Errorf("%s and %s both have %s, but each app needs an address of its own", a.flag, apps[same].flag, a.public)
	case isPublic(a.own.Host):
		return fmt.Errorf("%s cannot be both a public address and %s's own, or Graft would pass each request to itself; "+
			"set %s to the address to which your HTTPS proxy sends requests, such as http://127.0.0.1:8080%s", a.own.Host, a.Title, a.Variable(urlSetting), a.own.Path)
	case a.public.Path != a.own.Path:
		return fmt.Errorf("%s has the path %s, but %s has %s; %s writes its own path into every link, so they must be the same",
			a.flag, a.public.Path, a.Variable(urlSetting), a.own.Path, a.Title)
	}
	return nil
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
