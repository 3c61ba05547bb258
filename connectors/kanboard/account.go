package kanboard

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // the user's zone must load on any machine
	"unicode"

	"golang.org/x/net/http/httpguts"

	"graft/connectors"
	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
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
	a.URL, a.User, a.Token, a.AuthHeader = trimPasted(a.URL), trimPasted(a.User), trimPasted(a.Token), trimPasted(a.AuthHeader)
	a.ReaderToken = trimPasted(a.ReaderToken)
	return a
}

func trimPasted(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Cc) })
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

func (a Account) transport() (http.RoundTripper, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	if a.CAFile == "" {
		return transport, nil
	}
	certificates, err := os.ReadFile(a.CAFile)
	if err != nil {
		return nil, fmt.Errorf("reading the CA file: %w", err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, fmt.Errorf("reading the system's certificates: %w", err)
	}
	if !roots.AppendCertsFromPEM(certificates) {
		return nil, fmt.Errorf("the CA file %s holds no PEM certificate", a.CAFile)
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	return transport, nil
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
	return c.linkBase + "?controller=TaskViewController&action=show&task_id=" + strconv.FormatInt(id, 10)
}

// ProjectURL is the address of a project's board.
func (c *Connector) ProjectURL(id int64) string {
	return c.linkBase + "?controller=BoardViewController&action=show&project_id=" + strconv.FormatInt(id, 10)
}
