package service

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"graft/blueprint"
	"graft/fixtures/blueprints"
	"graft/internal/store"
	"graft/renderer"
)

// Template is a ready-made feature.
type Template struct {
	Name        string `json:"name"`
	Title       string `json:"title"`
	Description string `json:"description"`
	App         string `json:"app"`

	Document []byte `json:"-"`
}

// Templates lists the ready-made features of the apps that are set up.
func (s Agent) Templates() ([]Template, error) {
	templates := []Template{}
	for _, catalog := range s.Catalogs() {
		for _, name := range slices.Sorted(maps.Keys(catalog.Templates)) {
			template := Template{Name: name, Document: catalog.Templates[name]}
			if err := json.Unmarshal(template.Document, &template); err != nil {
				return nil, fmt.Errorf("the template %s: %w", name, err)
			}
			templates = append(templates, template)
		}
	}
	return templates, nil
}

// addTemplate saves a template as a new feature, worded in a language or else in the app user's.
// It does not call the app.
func (s Agent) addTemplate(ctx context.Context, name, language string) (store.Feature, error) {
	templates, err := s.Templates()
	if err != nil {
		return store.Feature{}, err
	}
	names := make([]string, len(templates))
	for i, template := range templates {
		names[i] = template.Name
	}
	i := slices.Index(names, name)
	if i < 0 {
		return store.Feature{}, fmt.Errorf("no app that is set up has the template %q; %s", name, blueprint.Suggest(name, names))
	}
	document, err := blueprints.Translate(templates[i].Document, renderer.Translator(cmp.Or(language, s.Status(ctx).Locale)))
	if err != nil {
		return store.Feature{}, err
	}
	feature, err := s.Draft(document)
	if err != nil {
		return store.Feature{}, err
	}
	return s.features.Create(ctx, FeatureID(name), feature.Content, store.TemplateNote)
}
