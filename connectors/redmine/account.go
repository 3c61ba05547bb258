package redmine

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"time"
	_ "time/tzdata" // the user's zone must load on any machine

	"github.com/thlib/go-timezone-local/tzlocal"
	"golang.org/x/net/http/httpguts"

	"graft/connectors/network"
)

// Account is one user of one Redmine.
type Account struct {
	URL string `json:"url"`
	// Token is the user's API access key.
	Token string `json:"token"`
	// User is the login that the key must belong to. It may be empty, but with it reviews outlive a change of key.
	User string `json:"user,omitempty"`
	// CAFile holds the PEM certificates of a private authority, trusted beside the system's.
	CAFile string `json:"ca_file,omitempty"`
	// Zone names the user's time zone, such as Europe/Berlin, which the API does not tell. Without it, this machine's is taken.
	Zone string `json:"zone,omitempty"`
	// Locale is the user's language as BCP 47, which the API does not tell either. It may be empty.
	Locale string `json:"locale,omitempty"`
}

// String leaves the key out, so that printing an account is safe.
func (a Account) String() string { return cmp.Or(a.User, "a user") + " at " + a.URL }

// Trimmed drops the spaces and invisible characters that come with a pasted key or address.
func (a Account) Trimmed() Account {
	for _, text := range []*string{&a.URL, &a.Token, &a.User, &a.Zone} {
		*text = network.TrimPasted(*text)
	}
	return a
}

func (a Account) validate() error {
	switch {
	case a.Token == "":
		return errors.New("no Redmine API key is set; copy it from My account > API access key, and run graft connect --app redmine")
	case !httpguts.ValidHeaderFieldValue(a.Token):
		return errors.New("the Redmine API key holds a line break or a control character; copy it again from My account > API access key")
	default:
		return nil
	}
}

func (a Account) zone() (*time.Location, error) {
	if a.Zone == "" {
		name, _ := tzlocal.RuntimeTZ() // a machine that names no zone keeps UTC
		zone, _ := time.LoadLocation(name)
		return cmp.Or(zone, time.UTC), nil
	}
	zone, err := time.LoadLocation(a.Zone)
	if err != nil {
		return nil, fmt.Errorf("the time zone %.60q is unknown; write it as Europe/Berlin", a.Zone)
	}
	return zone, nil
}

// TokenPage is the address, below the base, at which a user finds their API key.
const TokenPage = "my/api_key"

// pagePath matches what follows the base in the address of a page.
// A bare /projects or /issues is left, since it is as likely to be the sub-path itself.
var pagePath = regexp.MustCompile(`/(login|my/(page|account|api_key)|(issues|users|versions|news)/\d+(/.*)?|issues\.json|issues/(new|gantt|calendar)|` +
	`time_entries(/.*)?|activity|search|projects/[^/]+(/(issues|roadmap|versions|activity|time_entries|wiki|news|documents|files|boards|repository|search|settings)(/.*)?)?)/?$`)

// BaseURL turns any spelling of a Redmine's address, or of one of its pages, into its base, which ends in a slash.
func BaseURL(text string) (*url.URL, error) { return network.BaseURL(text, "Redmine", pagePath) }

// TaskURL is the address of an issue's page.
func (c *Connector) TaskURL(id int64) string { return c.link("issues/", id) }

// ProjectURL is the address of a project's page.
func (c *Connector) ProjectURL(id int64) string { return c.link("projects/", id) }

func (c *Connector) link(path string, id int64) string {
	return c.linkBase + path + strconv.FormatInt(id, 10)
}
