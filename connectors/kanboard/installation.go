package kanboard

import (
	"cmp"
	"net/http"
	"net/url"
	"time"

	"graft/blueprint"
	"graft/connectors/cache"
	"graft/connectors/history"
	"graft/connectors/history/past"
	"graft/connectors/kanboard/rpc"
	"graft/connectors/network"
)

// installation is what a connector has that is not its account's own. A team's connectors share one.
type installation struct {
	base      *url.URL
	transport http.RoundTripper
	// config lacks a user and a token.
	config  rpc.Config
	reader  *rpc.Reader // nil without a reader token
	catalog *blueprint.Catalog
	now     func() time.Time

	recorder  *history.Recorder
	past      *past.Reader
	snapshots cache.Snapshots
	lastTasks taskRows // used only while snapshots is building one
}

func newInstallation(options Options) (*installation, error) {
	account := options.Account.Trimmed()
	base, err := BaseURL(account.URL)
	if err != nil {
		return nil, err
	}
	i := &installation{base: base, transport: options.Transport, catalog: Catalog(), now: options.Now}
	if i.now == nil {
		i.now = time.Now
	}
	var paceClock func() time.Time // a stand-in has no database to spare
	if i.transport == nil {
		paceClock = i.now
		i.transport, err = network.Transport(account.CAFile)
		if err != nil {
			return nil, err
		}
	}
	i.config = rpc.Config{
		Base: base, PrivateAddress: options.privateAddress, AuthHeader: account.AuthHeader,
		Transport: i.transport, Timeout: options.Timeout, DB: options.DB, LockDir: options.LockDir, PaceClock: paceClock,
	}
	if account.ReaderToken != "" {
		config := i.config
		config.Token = account.ReaderToken
		i.reader = rpc.NewReader(config)
	}
	return i, nil
}

// record sets up the installation's history.
func (i *installation) record(from history.Observer, account string, options Options) {
	cacheDir := cmp.Or(options.HomeCacheDir, options.CacheDir)
	i.recorder = history.NewRecorder(history.Config{
		Store: history.Store{DB: options.DB, Site: i.base.String()}, Catalog: i.catalog, Observer: from, Account: account,
		// The API sets tags, and subtasks set the hours, with no change to date_modification.
		Unstamped: []string{"tags", "estimated", "spent"},
		CacheDir:  cacheDir, Now: i.now,
	})
	i.past = past.NewReader(past.Options{Store: i.recorder.Store(), Catalog: i.catalog, CacheDir: cacheDir, Shared: account == teamAccount, Now: i.now})
}
