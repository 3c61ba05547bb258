package kanboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // the user's zone must load on any machine

	"golang.org/x/net/http/httpguts"

	"graft/connectors"
	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
	"graft/connectors/network"
)

// Account is one user of one Kanboard.
type Account struct {
	URL   string `json:"url"`
	User  string `json:"user"`
	Token string `json:"token"`
	// ReaderToken is Kanboard's application token, if one was given. It is used only to read.
	ReaderToken string `json:"reader_token,omitempty"`
	// AuthHeader is Kanboard's API_AUTHENTICATION_HEADER, where that is set.
	AuthHeader string `json:"auth_header,omitempty"`
	// CAFile holds the PEM certificates of a private authority, trusted beside the system's.
	CAFile string `json:"ca_file,omitempty"`
	// DoneColumns names the columns whose tasks count as done, in any case. Without it, the usual names do.
	DoneColumns []string `json:"done_columns,omitempty"`
}

// String leaves the tokens out, so that printing an account is safe.
func (a Account) String() string { return a.User + " at " + a.URL }

// Trimmed drops the spaces and invisible characters that come with a pasted name, token or address.
func (a Account) Trimmed() Account {
	for _, text := range []*string{&a.URL, &a.User, &a.Token, &a.AuthHeader, &a.ReaderToken} {
		*text = network.TrimPasted(*text)
	}
	return a
}

func (a Account) validate() error {
	switch {
	case a.User == "":
		return errors.New("no Kanboard user name is set; run graft connect")
	case a.User == rpc.ApplicationUser:
		return errors.New("jsonrpc is Kanboard's application account, which is nobody's and sees everything; " +
			"use your own user name, with the token from My profile > API, and give the application token as the reader token")
	case a.Token == "":
		return errors.New("no Kanboard token is set; make one under My profile > API and run graft connect")
	case a.AuthHeader != "" && !httpguts.ValidHeaderFieldName(a.AuthHeader):
		return errors.New("the authentication header must be a header's name alone, such as X-API-Auth")
	default:
		return nil
	}
}

// Identity is the account's user as Kanboard knows them.
type Identity struct {
	ID       int64
	Username string
	Name     string
	Zone     *time.Location
	// Locale is the profile's language as BCP 47. It is empty if the profile has none: the API does not tell the installation's.
	Locale string
}

// Identity answers from what is kept, and asks Kanboard only when nothing is.
func (c *Connector) Identity(ctx context.Context) (Identity, error) {
	kept := c.mirror.Copy(mirror.Wants{})
	if !kept.Whole {
		if err := c.mirror.Sync(ctx, mirror.Wants{}, connectors.Recent); err != nil {
			return Identity{}, err
		}
		kept = c.mirror.Copy(mirror.Wants{})
	}
	return identityOf(kept.Profile)
}

// Check tries the credentials once, even if they were refused before.
func (c *Connector) Check(ctx context.Context) (Identity, error) {
	var profile mirror.Profile
	if err := c.client.Retry(ctx, profile.Calls()...); err != nil {
		return Identity{}, err
	}
	return identityOf(profile)
}

func identityOf(p mirror.Profile) (Identity, error) {
	if p.Me.ID == 0 {
		return Identity{}, errors.New("the server did not say who the user is, as Kanboard would; check the address")
	}
	zone, err := time.LoadLocation(string(p.Zone))
	if err != nil {
		return Identity{}, fmt.Errorf("the time zone %.60q is unknown to Graft; choose another in your Kanboard profile", p.Zone)
	}
	return Identity{
		ID:       int64(p.Me.ID),
		Username: string(p.Me.Username),
		Name:     string(cmp.Or(p.Me.Name, p.Me.Username)),
		Zone:     zone,
		Locale:   locale(string(p.Me.Language)),
	}, nil
}

// irregularLocales are Kanboard's language codes that do not spell their BCP 47 tag.
var irregularLocales = map[string]string{"de_DE_du": "de-DE", "my_MY": "ms-MY", "ar_SY": "ar"}

func locale(language string) string {
	return cmp.Or(irregularLocales[language], strings.ReplaceAll(language, "_", "-"))
}

// pagePath matches what follows the base in the address of a script, or of a page when URL rewriting is on.
// A bare /projects or /users is left, since it is as likely to be the sub-path itself.
var pagePath = regexp.MustCompile(`/((jsonrpc|index)\.php/?|login(/check)?|dashboard|my-activity|search(/activity)?|settings(/[a-z]+)?|` +
	`(board|b|list|l|task|t|project|p|overview|dashboard|(analytics|export)/[a-z-]+|user(/[a-z]+)?)/\d+(/.*)?)$`)

// BaseURL turns any spelling of a Kanboard's address, or of one of its pages, into its base, which ends in a slash.
func BaseURL(text string) (*url.URL, error) { return network.BaseURL(text, "Kanboard", pagePath) }

// TaskURL is the address of a task's page. Kanboard's own url fields are wrong unless its Application URL is set.
func (c *Connector) TaskURL(id int64) string {
	return c.linkBase + "?controller=TaskViewController&action=show&task_id=" + strconv.FormatInt(id, 10)
}

// ProjectURL is the address of a project's board.
func (c *Connector) ProjectURL(id int64) string {
	return c.linkBase + "?controller=BoardViewController&action=show&project_id=" + strconv.FormatInt(id, 10)
}
