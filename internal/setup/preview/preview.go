// Package preview fills a throwaway home with features to look at.
package preview

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"time"

	"graft/blueprint"
	shared "graft/connectors/templates"
	"graft/fixtures/blueprints"
	"graft/internal/service"
	"graft/internal/xslices"
)

const (
	firstExample = "release-room"
	checkEvery   = 250 * time.Millisecond
)

// AddExamples saves every template that is not saved yet, the gallery and the cards, and gives the id of the feature to open first.
func AddExamples(ctx context.Context, s service.Agent) (string, error) {
	templates, err := s.Templates()
	if err != nil {
		return "", err
	}
	for _, template := range templates {
		if _, err := s.Saved(ctx, template.Name); err == nil {
			continue
		}
		if _, err := s.Manage(ctx, service.Command{Action: service.AddTemplate, ID: template.Name}); err != nil {
			return "", fmt.Errorf("%s: %w", template.Name, err)
		}
	}
	for _, folder := range []fs.FS{blueprints.Gallery, blueprints.Cards} {
		if err := importAll(ctx, s, folder); err != nil {
			return "", err
		}
	}
	_, err = s.Manage(ctx, service.Command{Action: service.Reorder, Order: firstExamples(templates)})
	return firstExample, err
}

// firstExamples leads with the app's own templates, since its menu may have room for only a few.
func firstExamples(all []service.Template) []string {
	first := []string{firstExample}
	for _, template := range all {
		if _, isShared := shared.Groups[template.Name]; !isShared && template.App == all[0].App {
			first = append(first, template.Name)
		}
	}
	return first
}

// AppOf gives the app that a blueprint names, or nothing if it cannot be read.
func AppOf(document []byte) string {
	var named struct{ App string }
	_ = json.Unmarshal(document, &named) // publishing it says what is wrong
	return named.App
}

// importAll leaves out the blueprints of an app that is not set up.
func importAll(ctx context.Context, s service.Agent, folder fs.FS) error {
	files, err := fs.Glob(folder, "*/*.json")
	if err != nil {
		return err
	}
	for _, file := range files {
		document, err := fs.ReadFile(folder, file)
		if err != nil {
			return err
		}
		if app := AppOf(document); app != s.Catalogs()[0].App && app != blueprint.NoApp {
			continue
		}
		if _, err := s.Manage(ctx, service.Command{Action: service.Import, Document: document}); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return nil
}

// Listener hears the outcome of each load of a followed blueprint.
type Listener func(warnings []string, err error)

// Follow publishes a blueprint and gives its id. Until ctx ends, it then revises the feature whenever the text differs.
func Follow(ctx context.Context, s service.Owner, read func() ([]byte, error), listener Listener) (string, error) {
	document, err := read()
	if err != nil {
		return "", err
	}
	f := &followed{service: s, listener: listener}
	if err := f.publish(ctx, document); err != nil {
		return "", err
	}
	id := f.ID
	go func() {
		for ticks := time.Tick(checkEvery); ctx.Err() == nil; <-ticks {
			// An editor may remove or empty the file for a moment while it saves.
			if document, err := read(); err == nil && len(document) > 0 && !bytes.Equal(document, f.Document) {
				if err := f.publish(ctx, document); err != nil {
					listener(nil, err)
				}
			}
		}
	}()
	return id, nil
}

type followed struct {
	service.Publication
	service  service.Owner
	listener Listener
}

func (f *followed) publish(ctx context.Context, document []byte) error {
	f.Document = document
	// The owner's pane can revise the feature too.
	if current, err := f.service.Saved(ctx, f.ID); err == nil {
		f.Base = current.Revision
	}
	feature, result, err := f.service.Publish(ctx, f.Publication)
	if err != nil {
		return err
	}
	f.ID = feature.ID
	if feature.NeedsConsent() { // the owner has asked to see this file, and the sample's pages run nobody else's script
		asked, err := f.service.Consent(ctx, f.ID)
		if err == nil {
			err = f.service.GiveConsent(ctx, f.ID, asked.Digest)
		}
		if err != nil {
			return err
		}
	}
	f.listener(xslices.Map(result.BlueprintWarnings, blueprint.Problem.String), nil)
	return nil
}
