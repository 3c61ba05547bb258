package connectors

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"graft/blueprint"
	"graft/engine/draft"
	"graft/review"
)

// App is all that a connector hands over. Only Source is required.
type App struct {
	Source
	// Unavailable says what to do first, when the app is not set up. Only Catalog is then called.
	Unavailable error
	// Address tells this installation from any other, so that the ids of one are never read in another.
	Address string
	// Account names the user and the installation, and holds no secret. Reviews are bound to it, so it must never
	// change, nor be that of another app. It is required with a Writer.
	Account string

	// Writer carries out the catalog's actions.
	Writer Writer
	// WhatIf says what each action does to a snapshot, so that a view can show a draft.
	// Without it, a draft shows only the fields that the catalog says an action edits.
	WhatIf      draft.Rules
	Files       Files
	Pages       *Pages
	Doctor      Doctor
	Continuity  Continuity
	DoneColumns DoneColumns
	History     History
	Importer    HistoryImporter
	Access      Access
	Standing    Standing
}

// Environment is what a connector is given to open its app.
type Environment struct {
	// Settings are the user's, by name in lower case: GRAFT_SHOP_URL is shop_url.
	Settings map[string]string
	// Member is the key of the team's member for whom the app is opened. It is empty in one-person mode.
	Member string
	// DB is shared by every process. CacheDir may be deleted at any time; LockDir may not while Graft runs.
	DB                *sql.DB
	CacheDir, LockDir string
}

// Opener opens an app without calling it. One that is not set up is returned as Unavailable,
// or as the zero App if nobody should learn of it until it is.
type Opener func(Environment) App

// Unavailable is an app that is not set up. Blueprints for it still compile.
func Unavailable(catalog *blueprint.Catalog, why error) App {
	return App{Source: catalogOnly{catalog: catalog}, Unavailable: why}
}

type catalogOnly struct {
	Source
	catalog *blueprint.Catalog
}

func (c catalogOnly) Catalog() *blueprint.Catalog { return c.catalog }

// Writer makes reviewed changes.
type Writer interface {
	review.App
	// Choices lists the values that the app allows for a parameter of an action, on all of the records.
	Choices(ctx context.Context, action, param string, records []blueprint.ID) ([]blueprint.Choice, error)
	// Authenticate fails unless the app accepts the credentials now.
	Authenticate(ctx context.Context) error
}

// Pages is what it takes to draw features inside an app's own pages.
type Pages struct {
	Slots Slots
	// Base is the address that the pages lie under. It ends in a slash.
	Base *url.URL
	// Transport reaches the app, and adds no credentials.
	Transport http.RoundTripper
	// User gives the id of the account's user. Nobody else is shown anything.
	User func(context.Context) (int64, error)
	// Forwarding, if set, hears of each request that a browser sends to the app, and done of its end. Neither may wait.
	// The connector can so keep its reads out of a write's way, and have what the write touched read again.
	Forwarding func(method string, address *url.URL) (done func())
}

// Doctor finds out why an app cannot be used. Both methods try the credentials once, even if the app refused them before.
type Doctor interface {
	Diagnose(ctx context.Context) []Finding
	// Reconnect clears the trouble that the last read left, unless it still holds.
	Reconnect(ctx context.Context) error
}

// Finding is one result of Diagnose.
type Finding struct {
	Level   Level  `json:"level"`
	Subject string `json:"subject"`
	Message string `json:"message"`
	Advice  string `json:"advice,omitempty"`
	// Public is what a problem report may say of it: versions, counts and causes, but no name or address. Reports leave out Message and Advice.
	Public string `json:"-"`
}

// PublicCause gives the kind of a connector's error, without its text. It is empty for an error that names no kind.
func PublicCause(err error) string {
	var cause interface{ LogText() string }
	if !errors.As(err, &cause) {
		return ""
	}
	return cause.LogText()
}

// Level is how much a finding matters.
type Level string

// The levels.
const (
	Fine    Level = "ok"
	Warning Level = "warning"
	Failure Level = "failure"
)

// IsLoopback says whether an address is on this machine. A name that merely resolves to it does not count.
func IsLoopback(address *url.URL) bool {
	ip, err := netip.ParseAddr(address.Hostname())
	return strings.EqualFold(address.Hostname(), "localhost") || err == nil && ip.IsLoopback()
}

// Templates reads the files templates/NAME.json of a connector, for its catalog.
func Templates(files embed.FS) map[string][]byte {
	templates := map[string][]byte{}
	entries, _ := files.ReadDir("templates") // what is embedded can always be read
	for _, entry := range entries {
		templates[strings.TrimSuffix(entry.Name(), ".json")], _ = files.ReadFile("templates/" + entry.Name())
	}
	return templates
}
