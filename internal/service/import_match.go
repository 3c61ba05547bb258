package service

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/internal/store"
)

// ImportMatch is a saved feature of which an export seems to be another version.
type ImportMatch struct {
	ID    string `json:"feature_id"`
	Title string `json:"title"`
	// Same is the latest of its revisions that the export equals, if any. Revision is its current one.
	Same     int `json:"same,omitempty"`
	Revision int `json:"revision"`
	// Changes is what updating it would change.
	Changes []string `json:"changes"`
	// RevisedHere says that it has changes of its own, which an update would replace.
	RevisedHere bool `json:"revised_here,omitempty"`
}

// MatchImport finds the feature that an import of a document could update. It gives nil if there is none, or the document is faulty.
// An export names no original, so it goes by the title of any revision, and else by the widgets.
func (s Agent) MatchImport(ctx context.Context, document []byte) (*ImportMatch, error) {
	spec, err := blueprint.Read(document)
	if err != nil {
		return nil, nil //nolint:nilerr // importing it says what is wrong
	}
	all, err := s.features.List(ctx)
	if err != nil {
		return nil, err
	}
	var best *ImportMatch
	bestScore := 0
	for _, saved := range all {
		if saved.Archived || saved.Received != nil || saved.App != spec.App {
			continue
		}
		revisions, err := s.features.Revisions(ctx, saved.ID)
		if err != nil {
			return nil, err
		}
		if score := likeness(spec, revisions); score > bestScore {
			best, bestScore = matchOf(ctx, spec, saved, revisions), score
		}
	}
	return best, nil
}

// likeness is zero for a feature that is probably another. Of two alike, one that was itself imported is preferred.
func likeness(spec *blueprint.Blueprint, revisions []store.Revision) (score int) {
	current, common := revisions[0].Spec, 0
	for _, w := range spec.Widgets {
		if slices.ContainsFunc(current.Widgets, func(other blueprint.Widget) bool {
			return other.ID == w.ID && other.Type == w.Type && other.Query == w.Query
		}) {
			common++
		}
	}
	sameTitle := slices.ContainsFunc(revisions, func(r store.Revision) bool { return strings.EqualFold(r.Title, spec.Title) })
	sameWidgets := common >= 2 && 3*common >= 2*max(len(spec.Widgets), len(current.Widgets))
	if !sameTitle && !sameWidgets {
		return 0
	}
	score = 1 + 2*common
	if sameTitle {
		score += 1000
	}
	if revisions[len(revisions)-1].Note == importedNote {
		score++
	}
	return score
}

func matchOf(ctx context.Context, spec *blueprint.Blueprint, saved store.Feature, revisions []store.Revision) *ImportMatch {
	match := &ImportMatch{ID: saved.ID, Title: saved.Title, Revision: saved.Revision, Changes: []string{}}
	match.RevisedHere = len(revisions) > 1 && revisions[0].Note != updatedNote
	for _, r := range slices.Backward(revisions) {
		if bytes.Equal(portable(r.Spec).JSON(), portable(spec).JSON()) {
			match.Same = r.Revision
		}
	}
	match.Changes = append(match.Changes, summarizeChanges(ctx, portable(saved.Spec), portable(spec))...)
	return match
}

// portable leaves out what differs from one installation to another.
func portable(spec *blueprint.Blueprint) *blueprint.Blueprint {
	plain := *spec
	plain.Site, plain.Entered, plain.Refs = "", nil, map[string]blueprint.Ref{}
	for name, ref := range spec.Refs {
		plain.Refs[name] = blueprint.Ref{Entity: ref.Entity, Name: ref.Name}
	}
	return &plain
}
