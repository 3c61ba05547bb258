package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"graft/connectors"
	"graft/engine"
	"graft/engine/view"
	"graft/internal/filelock"
)

// Links makes addresses of a server's pages. None holds a secret. With no server, each is empty.
type Links struct {
	// Apps has, by name, where each app is served with its features. Pane is the owner's pane. Each ends in a slash.
	Apps map[string]string `json:"apps"`
	Pane string            `json:"pane"`
}

// announced is what a server leaves in the home while it runs, beside a lock that ends with its process.
type announced struct {
	Links
	Person string `json:"person"`
}

// Announce tells other processes where this one serves the person's pages, until the function returned is called.
func (s Owner) Announce(links Links) (withdraw func() error, err error) {
	file := filepath.Join(s.home.LockDir(), "server-"+url.QueryEscape(links.Pane)+".json")
	content, _ := json.Marshal(announced{links, s.person()}) // it holds only text
	unlock, err := filelock.Wait(context.Background(), file+".lock")
	if err != nil {
		return nil, err
	}
	withdraw = func() error {
		defer unlock()
		return os.RemoveAll(file)
	}
	if err := os.WriteFile(file, content, 0o600); err != nil {
		return nil, errors.Join(err, withdraw())
	}
	return withdraw, nil
}

// Links gives a member those of their team. Otherwise it gives those of a server that runs for this person now, in any process.
func (s *workspace) Links() Links {
	if s.config.Member != "" {
		return s.config.Links
	}
	files, _ := os.ReadDir(s.home.LockDir()) // with no folder there is no server
	for _, entry := range files {
		if !strings.HasPrefix(entry.Name(), "server-") || filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		file := filepath.Join(s.home.LockDir(), entry.Name())
		var server announced
		content, err := os.ReadFile(file)
		if err == nil && json.Unmarshal(content, &server) == nil && server.Person == s.person() && filelock.IsHeld(file+".lock") {
			return server.Links
		}
	}
	return Links{}
}

// Review opens a review in the pane, in a browser that has been let in.
func (l Links) Review(id string) string { return l.inPane("review=" + url.QueryEscape(id)) }

// Notice opens the inbox at one notice.
func (l Links) Notice(id int64) string { return l.inPane(fmt.Sprint("inbox=", id)) }

func (l Links) inPane(fragment string) string {
	if l.Pane == "" {
		return ""
	}
	return l.Pane + "#" + fragment
}

// Feature opens a feature in the page of a project or a task if one is given, and with some controls unless they are nil.
// renderer/src/session/address.ts reads what it writes.
func (l Links) Feature(f *Feature, page view.Page, controls map[string]any) string {
	if f.Hidden || f.Archived {
		return ""
	}
	named := url.QueryEscape(f.ID) + controlsQuery(controls)
	inApp := url.QueryEscape(append(f.LinkNames(), f.ID)[0]) + controlsQuery(controls)
	slot, address := f.slotFor(page)
	served := l.Apps[f.App]
	switch {
	case f.Unlisted:
		return l.inPane("board=" + named)
	case slot != nil && served != "" && slot.Menu != nil:
		return served + address + "#graft=" + inApp
	case slot != nil && served != "":
		return served + address + "#panel=" + inApp
	case slices.Contains(f.Plan.Places(), engine.OwnBoard):
		return l.inPane("board=" + named)
	}
	return l.inPane("features") // it has no one page, as when it is a tab of every project
}

// slotFor finds the place in the feature's app that says most about a page, and that page's address.
func (f *Feature) slotFor(page view.Page) (best *connectors.Slot, address string) {
	if f.app.Pages == nil {
		return nil, ""
	}
	for _, slot := range f.app.Pages.Slots.Places {
		filled := slot.Address
		for key, id := range page {
			filled = strings.ReplaceAll(filled, "{"+key+"}", strconv.FormatInt(id, 10))
		}
		fits := slices.Contains(f.Plan.Places(), slot.Place) && !strings.Contains(filled, "{")
		if fits && (best == nil || len(slot.Keys) > len(best.Keys)) {
			best, address = &slot, filled
		}
	}
	return best, address
}

// controlsQuery writes each value as JSON, but a text as it is unless it could be taken for JSON.
func controlsQuery(controls map[string]any) string {
	if controls == nil {
		return ""
	}
	query := url.Values{}
	for id := range controls {
		encoded, _ := json.Marshal(controls[id]) // it came from JSON
		text, _ := controls[id].(string)
		if json.Valid([]byte(text)) {
			text = ""
		}
		query.Set(id, cmp.Or(text, string(encoded)))
	}
	return "?" + query.Encode()
}
