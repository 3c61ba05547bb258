package setup

import (
	"strings"
	"testing"

	"graft/internal/store"
)

func TestATeamsAddressesAreCheckedAndSpelledAsABrowserWould(t *testing.T) {
	const own, app, pane = "http://127.0.0.1:8080", "https://kb.example", "https://graft.example"
	for _, c := range [][4]string{
		{own, app, pane, "https://kb.example/ https://graft.example/"},
		{own + "/kb", " https://KB.example:443", "https://bücher.example:8443/", "https://kb.example/kb/ https://xn--bcher-kva.example:8443/"},
		{own + "/kb", app + "/kb", pane, "https://kb.example/kb/ "},
		{own, "http://127.0.0.1:8462", "http://localhost:8463", "http://127.0.0.1:8462/ http://localhost:8463/"},
		{own, "http://kb.localhost", "http://[::1]:80", "http://kb.localhost/ http://[::1]/"},
		{own, app, "https://KB.example.:8443", "a host name of its own"},
		{own, "http://127.0.0.1:8462", "http://127.0.0.1:8463", "a host name of its own"},
		{own, "http://kb.example", pane, "--url has plain HTTP"},
		{own, app, "http://localhost.example", "--pane-url has plain HTTP"},
		{own, app, pane + "/graft", "takes no path"},
		{own, app + "/kb", pane, "must be the same"},
		{app, app, pane, "pass each request to itself"},
		{own, "kb.example", pane, "--url takes a whole address"},
		{own, "https://me:secret@kb.example", pane, "no user"},
		{own, app, "", "give --pane-url"},
		{"", app, pane, "set GRAFT_KANBOARD_URL"},
	} {
		links, err := teamLinks(store.TeamAddresses{}, Options{Accounts: Accounts{"kanboard": {URL: c[0]}}}, PublicAddresses{App: c[1], Pane: c[2]})
		got := links.Apps["kanboard"] + " " + links.Pane
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c[3]) || strings.Contains(got, "secret") {
			t.Errorf("%q: %s", c[:3], got)
		}
	}
}
