package setup

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/xslices"
)

// App describes an app that a person uses through an account of their own. Each has a file app_NAME.go.
type App struct {
	// Name is the app's in blueprints and settings, and Title what people call it.
	Name  string `json:"name"`
	Title string `json:"title"`
	// Fields are what a person must give to connect, in the order in which they are asked.
	Fields []Field `json:"fields"`
	// TokenPage is the address, below the app's, at which a user finds their token.
	TokenPage string `json:"token_page"`

	// optional names the other settings that its accounts take.
	optional []string
	// file holds the saved account, within a home.
	file    string
	catalog func() *blueprint.Catalog
	// baseURL turns the address of any of its pages into that of the app.
	baseURL func(string) (*url.URL, error)
	// open makes no request.
	open func(opening) (connectors.App, error)
	// check tries the account once, even if it was refused before.
	check func(context.Context, opening) (Connected, error)
	// explain words a failure of check as `graft doctor` would.
	explain func(error) connectors.Finding

	// The rest is for a team. share opens what its members have in common, and needs no token.
	share func(opening, roster) (installation, error)
	// identify is Server.Identify.
	identify func(context.Context, opening) (user connectors.User, token string, err error)
	// existedAt is Server.ExistedAt, for an app that can give a deleted user's id to a new one.
	existedAt func(ctx context.Context, o opening, user int64, at time.Time) (bool, error)
	// hasTokenForm, if set, tells the app's tokens from passwords and slips.
	hasTokenForm func(string) bool
}

// Field is one thing that a person gives to connect an app.
type Field struct {
	// Name is url, user or token.
	Name  string            `json:"name"`
	Label blueprint.Message `json:"label"`
	// Secret says that it is not to be shown while it is typed.
	Secret bool `json:"secret,omitempty"`
}

// The settings of an account. In a variable's name they follow the app's, as in GRAFT_KANBOARD_URL.
const (
	urlSetting         = "url"
	userSetting        = "user"
	tokenSetting       = "token"
	readerTokenSetting = "reader_token"
	authHeaderSetting  = "auth_header"
	caFileSetting      = "ca_file"
	doneColumnsSetting = "done_columns"
	zoneSetting        = "zone"
	languageSetting    = "language"
)

// opening is what it takes to open one account of an app.
type opening struct {
	connectors.Environment
	Options
	account Account
	// homeCacheDir is that of one-person mode, which a team's members share.
	homeCacheDir string
	// transport stands in for the network, for a sample.
	transport http.RoundTripper
}

// Apps lists the apps that can be connected. Of those that are connected at the same time, the first becomes the main one.
func Apps() []*App { return []*App{kanboardApp, redmineApp} }

// FindApp gives the app with a name, in any case.
func FindApp(name string) (*App, error) {
	names := xslices.Map(Apps(), func(app *App) string { return app.Name })
	at := slices.Index(names, strings.ToLower(strings.TrimSpace(name)))
	if at < 0 {
		return nil, fmt.Errorf("there is no app called %.40q to connect; the apps are %s", name, strings.Join(names, " and "))
	}
	return Apps()[at], nil
}

// Asks says whether a setting is one of the app's Fields.
func (a *App) Asks(setting string) bool {
	return slices.ContainsFunc(a.Fields, func(field Field) bool { return field.Name == setting })
}

func (a *App) takes(setting string) bool {
	return a.Asks(setting) || slices.Contains(a.optional, setting)
}

// Variable names the environment variable that gives one of the app's settings.
func (a *App) Variable(setting string) string {
	return strings.ToUpper("GRAFT_" + a.Name + "_" + setting)
}

// flag names the app in a command, where the first of all needs no name.
func (a *App) flag() string {
	if a == Apps()[0] {
		return ""
	}
	return " --app " + a.Name
}

func (a *App) connectCommand() string { return "graft connect" + a.flag() }

func (a *App) sameAddress(first, second string) bool {
	one, oneErr := a.baseURL(first)
	other, otherErr := a.baseURL(second)
	return oneErr == nil && otherErr == nil && one.String() == other.String()
}
