package page

import (
	"encoding/json"
	"fmt"
	"net/url"

	"graft/connectors"
	"graft/renderer"
)

// Boot is what the renderer is told as it starts in an app's page.
type Boot struct {
	App string `json:"app"`
	// Address is the app's own, ending in a slash. Links under it are moved to the page's origin.
	Address string `json:"address"`
	// User is the id of the configured user. Nobody else is shown anything.
	User int64 `json:"user"`
	// Account keeps apart the choices and drafts of accounts or profiles that share a browser. It is no secret.
	Account string           `json:"account"`
	Slots   connectors.Slots `json:"slots"`
	// Pane is the address of the owner's pane, without its secret; empty when it has none.
	Pane string `json:"pane,omitempty"`

	// Endpoint is the path at which the proxy takes requests that carry Credential.
	// Without one, requests wait in a queue for a controller to drain.
	Endpoint   string `json:"endpoint,omitempty"`
	Credential string `json:"credential,omitempty"`
	// Team says that the proxy is a team's. It knows the visitor by the app's session, so Credential
	// only names the member whose page this is, and never needs renewing.
	Team bool `json:"team,omitempty"`
}

// Link is the address that opens a feature in the menu of a page, such as the app's dashboard.
func Link(pageAddress, feature string) string {
	return pageAddress + "#graft=" + url.PathEscape(feature)
}

// Bundle is the renderer that runs in an app's page.
func Bundle() []byte { return bundle("page") }

// VisitorBundle runs in the pages that show no features since the configured user is not logged in.
func VisitorBundle() []byte { return bundle("visitor") }

func bundle(name string) []byte {
	script, err := renderer.Bundles.ReadFile("dist/" + name + ".js")
	if err != nil {
		panic(err) // it is embedded
	}
	return script
}

// Injection is one statement that starts the renderer, for a controller that runs scripts in the page.
// It replaces any renderer that was injected before. renderer/src/host/queue.ts describes what follows.
func Injection(boot Boot) string {
	settings, _ := json.Marshal(boot) // it holds only text and numbers
	return fmt.Sprintf("(GRAFT_BOOT=>{%s})(%s);", Bundle(), settings)
}
