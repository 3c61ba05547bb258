package setup

import (
	"context"
	"fmt"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/connectors/kanboard/rpc"
)

const kanboardName = "kanboard"

var kanboardApp = &App{
	Name: kanboardName, Title: "Kanboard", TokenPage: kanboard.TokenPage,
	Fields: []Field{
		{Name: urlSetting, Label: blueprint.Say("{app}'s address", "app", "Kanboard")},
		{Name: userSetting, Label: blueprint.Say("Your user name")},
		{Name: tokenSetting, Label: blueprint.Say("Your API token, from My profile > API"), Secret: true},
	},
	optional: []string{readerTokenSetting, authHeaderSetting, caFileSetting, doneColumnsSetting},
	file:     "account.json", catalog: kanboard.Catalog, baseURL: kanboard.BaseURL,
	open: func(o opening) (connectors.App, error) {
		connector, err := openKanboard(o)
		if err != nil {
			return connectors.App{}, err
		}
		return connector.App(), nil
	},
	check: checkKanboard, explain: kanboard.FindingOf, share: shareKanboard, identify: identifyInKanboard, hasTokenForm: kanboard.HasTokenForm,
	existedAt: func(ctx context.Context, o opening, user int64, at time.Time) (bool, error) {
		connector, err := openKanboard(o)
		if err != nil {
			return false, err
		}
		return connector.ExistedAt(ctx, user, at)
	},
}

func kanboardAccount(a Account) kanboard.Account {
	return kanboard.Account{
		URL: a.URL, User: a.User, Token: a.Token, ReaderToken: a.ReaderToken, AuthHeader: a.AuthHeader, CAFile: a.CAFile, DoneColumns: a.DoneColumns,
	}
}

func openKanboard(o opening) (*kanboard.Connector, error) {
	team, _ := o.installations[kanboardName].(*kanboard.Team)
	return kanboard.Open(kanboard.Options{
		Account: kanboardAccount(o.account), Member: o.Member, Team: team, LinkBase: o.Links.Apps[kanboardName], Transport: o.transport,
		DB: o.DB, CacheDir: o.CacheDir, HomeCacheDir: o.homeCacheDir, LockDir: o.LockDir, Now: o.Now,
	})
}

func checkKanboard(ctx context.Context, o opening) (Connected, error) {
	connector, err := openKanboard(o)
	if err != nil {
		return Connected{}, err
	}
	identity, err := connector.Check(ctx)
	if err != nil {
		return Connected{}, err
	}
	connected := Connected{Address: connector.Base().String(), Login: o.account.User, Name: identity.Name, Zone: identity.Zone.String()}
	if projects := connector.CheckProjects(ctx); projects.Level != connectors.Fine {
		connected.Warnings = []string{fmt.Sprintf("%s. %s", projects.Message, projects.Advice)}
	}
	return connected, nil
}

// shareKanboard opens the members' one copy of Kanboard's projects.
func shareKanboard(o opening, members roster) (installation, error) {
	return kanboard.OpenTeam(kanboard.Options{Account: kanboardAccount(o.account), DB: o.DB, CacheDir: o.CacheDir, LockDir: o.LockDir, Now: o.Now}, members)
}

func identifyInKanboard(ctx context.Context, o opening) (connectors.User, string, error) {
	if o.account.User == rpc.ApplicationUser { // it is nobody's, and its token must not be open to guessing here
		return connectors.User{}, "", connectors.ErrRefused
	}
	connector, err := openKanboard(o)
	if err != nil {
		return connectors.User{}, "", err
	}
	return connector.Identify(ctx)
}
