package preview_test

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"graft/connectors/kanboard"
	"graft/engine"
	"graft/engine/control"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/fixtures/blueprints"
	"graft/internal/service"
	"graft/internal/setup"
)

// gallery opens the sample, and compiles the gallery's blueprints and the cards against it.
func gallery(t *testing.T) []*service.Feature {
	t.Helper()
	g, err := setup.Open(t.Context(), setup.Options{Home: t.TempDir(), Sample: &setup.Sample{Forget: true}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = g.Close() })
	var features []*service.Feature
	for _, folder := range []fs.FS{blueprints.Gallery, blueprints.Cards} {
		files, _ := fs.Glob(folder, "*/*.json")
		for _, file := range files {
			document, _ := fs.ReadFile(folder, file)
			feature, err := g.Draft(document)
			if err != nil {
				t.Fatalf("%s: %v", file, err)
			}
			features = append(features, feature)
		}
	}
	return features
}

func TestTheGalleryShowsEveryWidgetControlAndPlace(t *testing.T) {
	wanted := []string{"place " + engine.OwnBoard}
	for _, place := range kanboard.Catalog().Places {
		wanted = append(wanted, "place "+place.Name)
	}
	for _, kind := range widget.Docs() {
		wanted = append(wanted, "widget "+kind.Name)
	}
	for _, doc := range control.Docs() {
		wanted = append(wanted, "control "+doc.Name)
	}
	var shown []string
	for _, feature := range gallery(t) {
		for _, place := range feature.Plan.Places() {
			shown = append(append(shown, "place "+place), show(t, feature, place)...)
		}
	}
	if missing := slices.DeleteFunc(wanted, func(part string) bool { return slices.Contains(shown, part) }); len(missing) > 0 {
		t.Errorf("the gallery lacks: %s", strings.Join(missing, ", "))
	}
}

// show views a feature in a place, with every toggle on. It fails on any error or warning, and lists what was shown.
func show(t *testing.T, feature *service.Feature, place string) (shown []string) {
	t.Helper()
	wanted := service.ViewRequest{Place: place, Page: pageOf(place), Viewer: view.Viewer{Controls: map[string]any{}}, Strict: true, Warn: true}
	for _, control := range feature.Spec.Controls {
		if control.Type == "toggle" {
			wanted.Viewer.Controls[control.ID] = true
		}
	}
	where := fmt.Sprintf("%s in %s", feature.Spec.Title, place)
	result, err := feature.Show(t.Context(), wanted, service.Refresh{})
	if err != nil {
		t.Fatalf("%s: %v", where, err)
	}
	if len(result.BlueprintWarnings) > 0 || len(result.Warnings) > 0 {
		t.Errorf("%s warns: %q %q", where, result.BlueprintWarnings, result.Warnings)
	}
	for _, w := range result.Widgets {
		if shown = append(shown, "widget "+w.Type); w.State != view.Ready {
			t.Errorf("%s: %s is in state %s: %s", where, w.ID, w.State, w.Message)
		}
	}
	for _, control := range result.Controls {
		shown = append(shown, "control "+control.Type)
	}
	return shown
}

// pageOf names the first record of each kind that a place knows.
func pageOf(name string) view.Page {
	page := view.Page{}
	for _, place := range kanboard.Catalog().Places {
		for _, key := range place.Page {
			if place.Name == name {
				page[key] = 1
			}
		}
	}
	return page
}
