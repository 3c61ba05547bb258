// Package preview fills a throwaway home with features to look at.
package preview

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"time"

	"graft/blueprint"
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
	_, err = s.Manage(ctx, service.Command{Action: service.Reorder, Order: []string{firstExample}})
	return firstExample, err
}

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
		if _, err := s.Manage(ctx, service.Command{Action: service.Import, Document: document}); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return nil
}

// Listener hears the outcome of each load of a followed blueprint.
type Listener func(warnings []string, err error)

// Follow publishes a blueprint and gives its id. Until ctx ends, it then revises the feature whenever the text differs.
func Follow(ctx context.Context, s service.Agent, read func() ([]byte, error), listener Listener) (string, error) {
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
	service  service.Agent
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
	f.listener(xslices.Map(result.BlueprintWarnings, blueprint.Problem.String), nil)
	return nil
}
