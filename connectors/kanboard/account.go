package kanboard

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"
)

// Account is one user of one Kanboard.
type Account struct {
	URL   string `json:"url"`
	User  string `json:"user"`
	Token string `json:"token"`
	// AuthHeader is Kanboard's API_AUTHENTICATION_HEADER, where that is set.
	AuthHeader string `json:"auth_header,omitempty"`
	// CAFile holds the PEM certificates of a private authority, trusted beside the system's.
	CAFile string `json:"ca_file,omitempty"`
	// DoneColumns names the columns whose tasks count as done, in any case. Without it, the usual names do.
	DoneColumns []string `json:"done_columns,omitempty"`
}

// String leaves the token out, so that printing an account is safe.
func (a Account) String() string { return a.User + " at " + a.URL }

// Trimmed drops the spaces and invisible characters that come with a pasted name, token or address.
func (a Account) Trimmed() Account {
	a.URL, a.User, a.Token, a.AuthHeader = trimPasted(a.URL), trimPasted(a.User), trimPasted(a.Token), trimPasted(a.AuthHeader)
	return a
}

func trimPasted(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Cc) })
}

func (a Account) validate() error {
	switch {
	case a.User == "":
		return errors.New("no Kanboard user name is set; run graft connect")
	case a.User == "jsonrpc":
		return errors.New("jsonrpc is Kanboard's application account, which is nobody's and sees everything; " +
			"use your own user name, with the token from My profile > API")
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
