package service

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/store"
	"graft/internal/xslices"
)

const (
	// mostUngrouped is the longest list that needs no headings.
	mostUngrouped = 6
	maxGroupName  = 40
)

// ownGroup holds the features that have no other group.
var ownGroup = blueprint.Say("Your features").Text

// Headings gives the heading under which a list shows each of its features: the group that the owner chose, or else its template's.
// Unless the owner has grouped any, they are all empty for a short list, and for one that would have a single heading.
func (s *workspace) Headings(list []store.Feature) []string {
	headings := xslices.Map(list, s.groupOf)
	chosen := slices.ContainsFunc(list, func(f store.Feature) bool { return f.Group != "" })
	differ := slices.ContainsFunc(headings, func(heading string) bool { return heading != headings[0] })
	if !chosen && (!differ || len(list) <= mostUngrouped) {
		clear(headings)
	}
	return headings
}

func (s *workspace) groupOf(f store.Feature) string {
	app, err := s.findApp(f.App)
	if err != nil {
		return cmp.Or(f.Group, ownGroup)
	}
	return cmp.Or(f.Group, app.Catalog().TemplateGroups[f.Template], ownGroup)
}

// setGroup takes the spelling of a group that exists, so that "planning" does not become a second one.
func (s Agent) setGroup(ctx context.Context, id, name string) error {
	name = strings.Join(strings.Fields(name), " ")
	if utf8.RuneCountInString(name) > maxGroupName {
		return blueprint.Say("A group's name has at most {n} characters.", "n", strconv.Itoa(maxGroupName)).Err()
	}
	all, err := s.features.List(ctx)
	if err != nil {
		return err
	}
	for _, other := range all {
		if other.ID != id && strings.EqualFold(s.groupOf(other), name) {
			name = s.groupOf(other)
		}
	}
	return s.features.SetGroup(ctx, id, name)
}

// Destination is a feature that the switcher in an app's page can open.
type Destination struct {
	Feature     string `json:"feature"`
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	Heading     string `json:"heading,omitempty"`
	// Place is where it opens, and Address that of a page with that place, relative to the app's own.
	Place   string `json:"place"`
	Address string `json:"address"`
}

// Destinations lists the features that can be reached from a page: those of its own records, and those that need no record.
func (s Page) Destinations(ctx context.Context, page view.Page) ([]Destination, error) {
	all, err := s.Features(ctx)
	var found []Destination
	var saved []store.Feature
	for _, f := range all {
		slot, address := f.slotFor(page)
		if slot == nil {
			continue
		}
		there := view.Page{}
		for _, key := range slot.Keys {
			there[key] = page[key]
		}
		if f.appearsIn(ctx, ViewRequest{Place: slot.Place, Page: there}) {
			found = append(found, Destination{Feature: f.ID, Title: f.Title, Description: f.Description, Place: slot.Place, Address: address})
			saved = append(saved, f.Feature)
		}
	}
	for i, heading := range s.Headings(saved) {
		found[i].Heading = heading
	}
	return found, err
}
