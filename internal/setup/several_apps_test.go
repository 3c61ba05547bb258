package setup_test

import (
	"net/http/httptest"
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/redmine"
	"graft/fixtures/redmine/site"
	"graft/fixtures/standin"
	"graft/internal/channel"
	"graft/internal/service"
	"graft/internal/setup"
)

// twoApps is a home, and an account in each app that it may be opened with.
type twoApps struct {
	t        *testing.T
	home     string
	accounts setup.Accounts
	redmine  *redmine.Server
}

func newTwoApps(t *testing.T) twoApps {
	k, r := kanboardtest.Standin(t, standin.Options{}), redmine.New(redmine.Options{Data: redmine.Team})
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	return twoApps{t, t.TempDir(), setup.Accounts{"kanboard": {URL: k.URL, User: k.User, Token: k.Token}, "redmine": {URL: server.URL, Token: redmine.Key}}, r}
}

// use opens the home with some of the apps, adds a channel unless its name is empty, and gives the main app with the names of all channels.
func (a twoApps) use(newChannel string, apps ...string) string {
	a.t.Helper()
	options, ctx := setup.Options{Home: a.home, Accounts: setup.Accounts{}}, a.t.Context()
	for _, app := range apps {
		options.Accounts[app] = a.accounts[app]
	}
	g, err := setup.Open(ctx, options)
	if err != nil {
		a.t.Fatal(err)
	}
	defer g.Close()
	if newChannel != "" {
		_, err = g.AddChannel(ctx, service.NewChannel{Name: newChannel, Kind: "webhook", Settings: channel.Settings{"url": "https://hooks.invalid/"}})
	}
	channels, listErr := g.Channels(ctx)
	if err != nil || listErr != nil {
		a.t.Fatal(err, listErr)
	}
	found := []string{g.Main().Catalog().App}
	for _, c := range channels {
		found = append(found, c.Name)
	}
	return strings.Join(found, " ")
}

func (a twoApps) want(wanted string, apps ...string) {
	a.t.Helper()
	if got := a.use("", apps...); got != wanted {
		a.t.Errorf("with %v, the main app and the channels are %q, and not %q", apps, got, wanted)
	}
}

func TestASecondAppLeavesTheMainAppAndTheChannelsAsTheyWere(t *testing.T) {
	for first, second := range map[string]string{"kanboard": "redmine", "redmine": "kanboard"} {
		a := newTwoApps(t)
		a.use("mine", first)
		a.want(first+" mine", first, second)
		a.want(second+" mine", second)
		a.want(first+" mine", first, second)
	}
}

func TestAccountsThatWereUsedApartKeepAllTheirChannelsTogether(t *testing.T) {
	a := newTwoApps(t)
	a.use("one", "redmine")
	a.use("two", "kanboard")
	a.want("redmine one two", "kanboard", "redmine")
}

func TestANewKeyKeepsThePersonAndAnotherUsersKeyDoesNot(t *testing.T) {
	a := newTwoApps(t)
	a.use("mine", "redmine")
	a.redmine.Edit(func(s *site.Site) { s.UserByLogin(redmine.User).Key = "new" })
	for key, wanted := range map[string]string{"new": "redmine mine", redmine.KeyOf("zoe"): "redmine"} {
		a.accounts["redmine"] = setup.Account{URL: a.accounts["redmine"].URL, Token: key}
		a.want(wanted, "redmine")
	}
}
