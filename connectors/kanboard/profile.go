package kanboard

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // the user's zone must load on any machine

	"graft/connectors/kanboard/rpc"
)

// Identity is the account's user as Kanboard knows them.
type Identity struct {
	ID       int64
	Username string
	Name     string
	Zone     *time.Location
	// Locale is the profile's language as BCP 47. The API does not tell the installation's, so the default is English.
	Locale string
}

// profile is what is kept of the user. It has no field for the token that getMe also returns.
type profile struct {
	Me struct {
		ID        rpc.Int  `json:"id"`
		Username  rpc.Text `json:"username"`
		Name      rpc.Text `json:"name"`
		Language  rpc.Text `json:"language"`
		Role      rpc.Text `json:"role"`
		TwoFactor rpc.Flag `json:"twofactor_activated"`
	}
	Zone rpc.Text
}

func (p *profile) calls() []rpc.Call {
	return []rpc.Call{{Method: "getMe", Result: &p.Me}, {Method: "getTimezone", Result: &p.Zone}}
}

func (p *profile) identity() (Identity, error) {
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
var irregularLocales = map[string]string{"": "en", "de_DE_du": "de-DE", "my_MY": "ms-MY", "ar_SY": "ar"}

func locale(language string) string {
	return cmp.Or(irregularLocales[language], strings.ReplaceAll(language, "_", "-"))
}
