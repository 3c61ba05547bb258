package service

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"graft/blueprint"
	"graft/connectors/declared"
	"graft/internal/store"
	"graft/internal/xslices"
)

const maxSourceDrafts = 10

// SourceDraft is a manifest as its owner reviews it.
type SourceDraft struct {
	Name string `json:"name"`
	// Digest must be sent back to grant it, so that a manifest which was changed meanwhile is not.
	Digest string `json:"digest"`
	// Replaces says that there is a source of its name, and KeepsSecrets that that one's secrets may serve.
	Replaces     bool `json:"replaces"`
	KeepsSecrets bool `json:"keeps_secrets"`

	Summary declared.Summary `json:"summary"`
	// Manifest is the whole of it, as indented JSON.
	Manifest string `json:"manifest"`
}

// DraftSource keeps a manifest for the owner to review. It reads, calls and starts nothing that the manifest names.
func (s Agent) DraftSource(ctx context.Context, name string, manifest []byte) error {
	m, err := declared.ReadManifest(manifest)
	if err != nil {
		return err
	}
	if err := s.checkSource(ctx, name, m); err != nil {
		return err
	}
	saved, err := store.NewSourceDrafts(s.home.DB, s.config.Member).Save(ctx, store.SourceDraft{Name: name, Manifest: jsonText(m)}, maxSourceDrafts)
	if err == nil && !saved {
		err = blueprint.Say("{n} drafts of sources wait already. Grant or discard one in the pane first.", "n", strconv.Itoa(maxSourceDrafts)).Err()
	}
	return err
}

// DraftTypedSource is DraftSource for what the owner has typed: a manifest, or the path of a table.
// With no text it drafts a source again as it was given, for when its file or its tools have changed.
func (s Owner) DraftTypedSource(ctx context.Context, name, typed string) error {
	typed = strings.TrimSpace(typed)
	switch {
	case typed == "":
		found, err := s.administeredSource(ctx, name)
		if err != nil {
			return err
		}
		typed = found.Given
	case !strings.HasPrefix(typed, "{"):
		typed = jsonText(declared.Manifest{File: strings.Trim(typed, `"`)}) // Windows copies a path in quotes
	}
	return s.DraftSource(ctx, name, []byte(typed))
}

// SourceDraftDigests has a digest for each draft that waits, by which a pane knows that one is new or changed.
func (s Owner) SourceDraftDigests(ctx context.Context) ([]string, error) {
	drafts, err := store.NewSourceDrafts(s.home.DB, s.config.Member).List(ctx)
	return xslices.Map(drafts, digestOfDraft), err
}

func digestOfDraft(draft store.SourceDraft) string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(draft.Name+" "+draft.Manifest)))
}

func (s *workspace) sourceDrafts(ctx context.Context) ([]SourceDraft, error) {
	drafts, err := store.NewSourceDrafts(s.home.DB, s.config.Member).List(ctx)
	if err != nil {
		return nil, err
	}
	shown := []SourceDraft{}
	for _, draft := range drafts {
		var m declared.Manifest
		former, err := s.findSource(ctx, draft.Name)
		if err := cmp.Or(err, json.Unmarshal([]byte(draft.Manifest), &m)); err != nil {
			return nil, err
		}
		shown = append(shown, SourceDraft{
			Name: draft.Name, Digest: digestOfDraft(draft), Replaces: former != nil, KeepsSecrets: len(s.keptSecrets(&m, former)) > 0,
			Summary: m.Summary(), Manifest: m.Indented(),
		})
	}
	return shown, nil
}

// GrantSource is AddSource for the draft that has a digest.
func (s Owner) GrantSource(ctx context.Context, digest string, consent SourceConsent) (AddedSource, error) {
	drafts, err := store.NewSourceDrafts(s.home.DB, s.config.Member).List(ctx)
	at := slices.IndexFunc(drafts, func(draft store.SourceDraft) bool { return digestOfDraft(draft) == digest })
	if at < 0 {
		return AddedSource{}, cmp.Or(err, blueprint.Say("That draft has been changed, granted or discarded meanwhile. Look at it again.").Err())
	}
	m, err := declared.ReadManifest([]byte(drafts[at].Manifest))
	if err == nil {
		m, err = m.ReadAs(consent.Reading)
	}
	if err != nil {
		return AddedSource{}, err
	}
	return s.AddSource(ctx, NewSource{Name: drafts[at].Name, Manifest: *m, Replace: true, SourceConsent: consent})
}

// DiscardSourceDraft deletes a draft.
func (s Owner) DiscardSourceDraft(ctx context.Context, name string) error {
	return store.NewSourceDrafts(s.home.DB, s.config.Member).Remove(ctx, name)
}

// Sources opens the pane where drafts wait.
func (l Links) Sources() string { return l.inPane("sources") }
