package setup

import (
	"context"
	"fmt"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/network"
	"graft/connectors/redmine"
)

const redmineName = "redmine"

var redmineApp = &App{
	Name: redmineName, Title: "Redmine", TokenPage: redmine.TokenPage,
	Fields: []Field{
		{Name: urlSetting, Label: blueprint.Say("{app}'s address", "app", "Redmine")},
		{Name: tokenSetting, Label: blueprint.Say("Your API key, from My account > API access key"), Secret: true},
	},
	optional: []string{caFileSetting, zoneSetting, languageSetting},
	file:     "account-redmine.json", catalog: redmine.Catalog, baseURL: redmine.BaseURL,
	open: func(o opening) (connectors.App, error) {
		connector, err := openRedmine(o)
		if err != nil {
			return connectors.App{}, err
		}
		return connector.App(), nil
	},
	check: checkRedmine, explain: redmine.FindingOf, share: shareRedmine, identify: identifyInRedmine,
}

func openRedmine(o opening) (*redmine.Connector, error) {
	a := o.account
	return redmine.Open(redmine.Options{
		Account: redmine.Account{URL: a.URL, User: a.User, Token: a.Token, CAFile: a.CAFile, Zone: a.Zone, Locale: a.Language},
		Member:  o.Member, LinkBase: o.Links.Apps[redmineName], Transport: o.transport,
		DB: o.DB, CacheDir: o.CacheDir, LockDir: o.LockDir, Now: o.Now,
	})
}

func checkRedmine(ctx context.Context, o opening) (Connected, error) {
	o.account.User = "" // the key says whose it is
	connector, err := openRedmine(o)
	if err != nil {
		return Connected{}, err
	}
	user, err := connector.Check(ctx)
	connected := Connected{Address: connector.Base().String(), Login: user.Login, Name: user.Name, Zone: o.account.Zone}
	if connected.Zone == "" {
		connected.Notes = []string{fmt.Sprintf("Redmine does not tell your time zone, so Graft takes this machine's, %s. --zone sets another.", connector.Zone())}
	}
	return connected, err
}

// redmineSite is all that a team shares of Redmine. Its permissions are per issue, so each member reads with their own key.
type redmineSite struct{ pages connectors.Pages }

func (s redmineSite) Pages() connectors.Pages { return s.pages }

func (redmineSite) Tidy(context.Context) error { return nil }

func shareRedmine(o opening, _ roster) (installation, error) {
	base, err := redmine.BaseURL(o.account.URL)
	if err != nil {
		return nil, err
	}
	transport, err := network.Transport(o.account.CAFile)
	return redmineSite{connectors.Pages{Slots: redmine.Slots, Base: base, Transport: transport}}, err
}

func identifyInRedmine(ctx context.Context, o opening) (connectors.User, string, error) {
	connector, err := openRedmine(o)
	if err != nil {
		return connectors.User{}, "", err
	}
	user, err := connector.Check(ctx)
	return user, o.account.Token, err
}
