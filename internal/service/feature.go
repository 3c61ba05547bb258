package service

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"graft/blueprint"
	"graft/engine"
	"graft/internal/store"
)

// Feature is a compiled blueprint, ready to be viewed. One that is not saved has no ID.
type Feature struct {
	store.Feature
	Plan *engine.Plan

	app     wiredApp
	service *workspace
	// inApp says that it was loaded for an app's page, and holds only what is placed there.
	inApp bool
	// inChat says that it was loaded for a chat, which edits no table.
	inChat bool
	// holder is the saved feature whose entries and tables it shows: itself, or the one that it is to revise.
	holder store.Feature
	// refGuard is nil unless the feature has refs whose ids the app may use again.
	refGuard *refGuard
	// withheld is set when it is only an outline for an app's page, and says why.
	withheld error
}

// planKey names a feature in a home, where ids are unique only for each member.
type planKey struct{ member, feature, language string }

type compiledRevision struct {
	revision string
	plan     *engine.Plan
	// digest, catalog and sources are what the plan was compiled from.
	digest  [sha256.Size]byte
	catalog *blueprint.Catalog
	sources []*blueprint.Catalog
}

// Feature loads the current revision of a saved feature.
func (s Agent) Feature(ctx context.Context, id string) (*Feature, error) {
	saved, err := s.features.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.load(s.forReader(ctx, saved))
}

func (s *workspace) load(saved store.Feature) (*Feature, error) {
	app, err := s.findApp(saved.App)
	if err != nil {
		return nil, err
	}
	if app.Unavailable == nil && len(saved.Spec.Refs) > 0 && saved.Site != app.Site {
		return nil, fmt.Errorf("%s names records of another %s; export it and import it here to find them by name", saved.ID, app.Catalog().Title)
	}
	used, err := s.findUses(app, saved.Spec.Uses)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be shown: %w", saved.ID, err)
	}
	plan, err := s.planOf(saved, app, used)
	if err != nil {
		return nil, explainMisfit(saved.Spec, fmt.Errorf("%s no longer compiles: %w", saved.ID, err))
	}
	feature := &Feature{Feature: saved, Plan: plan, app: s.join(app, used, plan.Catalog()), service: s, holder: saved}
	feature.guardRefs(saved)
	feature.guardTables()
	return feature, nil
}

// planOf compiles a saved feature, unless neither it nor a source that it uses has changed since the last time.
func (s *workspace) planOf(saved store.Feature, app wiredApp, used []usedApp) (*engine.Plan, error) {
	revision, key := revisionKey(saved), planKey{s.config.Member, saved.ID, saved.Language}
	found, _ := s.home.plans.Load(key)
	if kept, ok := found.(compiledRevision); ok && kept.revision == revision && slices.Equal(kept.sources, sourceCatalogs(used)) {
		return kept.plan, nil
	}
	compiled, err := s.home.compileOnce(saved.Spec, app, used)
	if err != nil {
		return nil, err
	}
	compiled.revision = revision
	s.home.plans.Store(key, compiled)
	return compiled.plan, nil
}

// compileOnce takes the plan of any kept feature with an equal blueprint. A plan is large, and a shared feature is every member's.
func (h *Home) compileOnce(spec *blueprint.Blueprint, app wiredApp, used []usedApp) (compiled compiledRevision, err error) {
	document, err := json.Marshal(spec)
	if err != nil {
		return compiled, err
	}
	compiled.digest, compiled.catalog, compiled.sources = sha256.Sum256(document), app.Catalog(), sourceCatalogs(used)
	for _, kept := range h.plans.Range {
		if kept := kept.(compiledRevision); kept.digest == compiled.digest && kept.catalog == compiled.catalog && slices.Equal(kept.sources, compiled.sources) {
			return kept, nil
		}
	}
	compiled.plan, err = engine.Compile(spec, app.catalogUsing(used))
	return compiled, err
}

// Draft reads and compiles a blueprint without saving it. Problems of shape and of meaning come in one round.
func (s Agent) Draft(document []byte) (*Feature, error) {
	spec, shapeErr := blueprint.Read(document)
	if spec == nil {
		return nil, shapeErr
	}
	feature, err := s.compile(spec)
	if err := blueprint.JoinProblems(shapeErr, err); err != nil {
		return nil, err
	}
	return feature, nil
}

// compile makes an unsaved feature of a blueprint.
func (s *workspace) compile(spec *blueprint.Blueprint) (*Feature, error) {
	app, err := s.findApp(spec.App)
	if err != nil {
		return nil, err
	}
	used, err := s.findUses(app, spec.Uses)
	if err != nil {
		return nil, err
	}
	plan, err := engine.Compile(spec, app.catalogUsing(used))
	if err != nil {
		return nil, s.hintAtUses(app, used, spec, err)
	}
	unsaved := store.Feature{Title: spec.Title, App: spec.App, Content: store.Content{Spec: spec, Site: app.Site}}
	feature := &Feature{Feature: unsaved, Plan: plan, app: s.join(app, used, plan.Catalog()), service: s}
	feature.guardRefs(unsaved)
	feature.guardTables()
	return feature, nil
}

// Catalog is that of the feature's app, with the entities of what it uses.
func (f *Feature) Catalog() *blueprint.Catalog { return f.app.Catalog() }

const maxIDLength = 40

var (
	accents      = regexp.MustCompile(`\p{Mn}`)
	idSeparators = regexp.MustCompile(`[^a-z0-9]+`)
)

// FeatureID makes from a title an id that is easy to type and safe in an address.
func FeatureID(title string) string {
	plain := accents.ReplaceAllString(norm.NFD.String(strings.ToLower(title)), "")
	id := idSeparators.ReplaceAllString(plain, "-")
	return cmp.Or(strings.Trim(id[:min(len(id), maxIDLength)], "-"), "feature")
}
