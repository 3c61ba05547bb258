package kanboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // the user's zone must load on any machine

	"graft/connectors"
	"graft/connectors/kanboard/mirror"
)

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
