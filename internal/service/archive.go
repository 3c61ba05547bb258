package service

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"graft/blueprint"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/export"
)

const (
	// maxArchiving is how many archives one person may have under way, since each holds a file in memory.
	maxArchiving = 2
	// listingLimit bounds the wait for the list of an archive's files.
	listingLimit = 45 * time.Second
)

// FileArchive is the files of one widget, just listed and not yet read.
type FileArchive struct {
	Name string
	// Bytes is the size of the files in all.
	Bytes int64

	feature *Feature
	body    widget.ArchiveBody
}

// Archive lists the files of an archive widget anew. It fails unless the list is whole, current and within the limits.
func (f *Feature) Archive(ctx context.Context, request ViewRequest, id string) (*FileArchive, error) {
	request.Only = id
	// No stamp in the app tells of a new file.
	result, err := f.Show(ctx, request, Refresh{Within: listingLimit, everything: true})
	if err != nil {
		return nil, err
	}
	if len(result.Widgets) == 0 || result.Widgets[0].Type != widget.ArchiveType {
		return nil, blueprint.Explain(fmt.Errorf("%s does not show an archive widget %q here", cmp.Or(f.ID, "the blueprint"), id), widget.NotShownHere)
	}
	shown := result.Widgets[0]
	if shown.State == view.Failed {
		return nil, cmp.Or(shown.Sentence, new(blueprint.Message{Text: shown.Message, Template: shown.Message})).Err()
	}
	body, _ := shown.Body.(widget.ArchiveBody)
	switch {
	case !result.Whole() || result.Stale || result.Trouble != "" || len(result.Gaps) > 0:
		return nil, blueprint.Say("Not all the files could be listed just now, so no archive was made.").Err()
	case body.Files == 0:
		return nil, blueprint.Say("There are no files to download.").Err()
	case body.Refusal != nil:
		return nil, body.Refusal.Err()
	}
	return &FileArchive{Name: export.ArchiveName(body.Entries, cmp.Or(f.ID, id)), Bytes: int64(body.Bytes), feature: f, body: body}, nil
}

// Write reads one file after another with the person's own rights, and writes each before it reads the next.
// After an error, what was written is not an archive.
func (a *FileArchive) Write(ctx context.Context, out io.Writer) error {
	archiving := &a.feature.service.archiving
	defer archiving.Add(-1)
	if archiving.Add(1) > maxArchiving {
		return blueprint.Say("Other archives of yours are still being made. Try again when they are done.").Err()
	}
	return export.Archive(out, a.body.Entries, func(entry widget.ArchiveEntry) ([]byte, error) {
		contents, err := a.feature.app.Files.Contents(ctx, a.body.Entity, entry.ID, entry.Holder)
		if err != nil {
			why := blueprint.Say("“{name}” could not be read, so no archive was made: {error}", "name", entry.Name, "error", a.feature.service.Explain(err).Error())
			return nil, why.Err()
		}
		if float64(len(contents)) != entry.Size {
			return nil, blueprint.Say("“{name}” is missing or damaged in the app, so no archive was made.", "name", entry.Name).Err()
		}
		return contents, nil
	})
}

// Archive is Feature.Archive for a page. A chat gets none: nothing else lets an agent's host read a file.
func (s Page) Archive(ctx context.Context, feature string, request ViewRequest, widget string) (*FileArchive, error) {
	if s.chat {
		return nil, blueprint.Say("Files cannot be downloaded in a chat. Open the feature in the app or on Graft's own board.").Err()
	}
	f, err := s.Feature(ctx, feature, request.Place)
	if err != nil {
		return nil, err
	}
	return f.Archive(ctx, request, widget)
}
