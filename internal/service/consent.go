package service

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine"
	"graft/internal/store"
	"graft/internal/xslices"
)

// Consent is what the owner is asked, before a feature shows other apps' or sources' data in its own app's pages.
// Any script in those pages can read what they show.
type Consent struct {
	Feature string `json:"feature_id"`
	Title   string `json:"title"`
	// App is the title of the app whose pages would get the data.
	App    string         `json:"app"`
	Tables []ConsentTable `json:"tables"`
	// Given says that the owner has agreed to all of this already.
	Given bool `json:"given"`
	// Digest identifies what is asked. Agreeing takes it.
	Digest string `json:"digest"`
}

// ConsentTable is what a feature reads of one entity, in any of its records.
type ConsentTable struct {
	// From is the title of the app or the source, and Name is the entity as the blueprint writes it.
	From   string   `json:"from"`
	Name   string   `json:"name"`
	Fields []string `json:"fields"`
	// Added has those of the fields that an earlier consent lacks. It is empty if there was none.
	Added []string `json:"added,omitempty"`
}

var errConsentChanged = blueprint.Say("The feature has changed meanwhile, and reads other data now. Check it again.").Err()

// Consent gives what a feature asks of the owner. It fails for one that shows no outside data in its app's pages.
func (s Owner) Consent(ctx context.Context, id string) (*Consent, error) {
	f, err := s.Feature(ctx, id)
	if err != nil {
		return nil, err
	}
	if !f.NeedsConsent() {
		return nil, blueprint.Say("This feature shows no other app's or source's data in an app's pages, so it needs no consent.").Err()
	}
	agreed, err := s.features.Consent(ctx, id)
	if err != nil {
		return nil, err
	}
	wanted := f.outsideReads()
	added := f.beyond(agreed)
	asked := &Consent{Feature: f.ID, Title: f.Title, App: f.Catalog().Title, Given: len(added) == 0, Digest: digestOf(wanted)}
	for _, read := range wanted.Reads {
		name := blueprint.UsedName(read.App, read.Entity)
		if len(asked.Tables) == 0 || asked.Tables[len(asked.Tables)-1].Name != name {
			asked.Tables = append(asked.Tables, ConsentTable{From: f.app.findUsed(read.App).title(), Name: name})
		}
		shown := &asked.Tables[len(asked.Tables)-1]
		for _, field := range f.fieldsShownBy(name, read.Field) {
			shown.Fields = withNew(shown.Fields, field)
			if len(agreed.Reads) > 0 && slices.Contains(added, read) {
				shown.Added = withNew(shown.Added, field)
			}
		}
	}
	return asked, nil
}

// fieldsShownBy gives a field's heading. Whatever reads a record can also show its name and its link.
func (f *Feature) fieldsShownBy(entity, field string) (labels []string) {
	stored, _ := f.Catalog().Stored(entity) // the feature has compiled
	names := []string{field}
	if field == "" || field == "id" {
		names = []string{"id", stored.Naming, stored.Handle, stored.Link}
	}
	for _, name := range names {
		if name == stored.Link && name != "" {
			labels = append(labels, "Link")
		} else if declared, known := stored.Field(name); known {
			labels = append(labels, cmp.Or(declared.Label, name))
		}
	}
	return labels
}

// GiveConsent lets the pages of a feature's app show what the Consent with that digest lists, in this revision and in any that reads no more.
func (s Owner) GiveConsent(ctx context.Context, id, digest string) error {
	f, err := s.Feature(ctx, id)
	if err != nil {
		return err
	}
	wanted := f.outsideReads()
	if !f.NeedsConsent() || digest != digestOf(wanted) {
		return errConsentChanged
	}
	return s.features.SetConsent(ctx, id, wanted)
}

// WithdrawConsent takes the data out of the pages again. It works for a feature that no longer compiles, too.
func (s Owner) WithdrawConsent(ctx context.Context, id string) error {
	if _, err := s.features.Get(ctx, id); err != nil {
		return err
	}
	return s.features.DeleteConsent(ctx, id)
}

func digestOf(wanted store.Consent) string {
	encoded, _ := json.Marshal(wanted) // it holds only text
	return fmt.Sprintf("%.16x", sha256.Sum256(encoded))
}

// NeedsConsent says that the feature would show outside data in its app's pages.
func (f *Feature) NeedsConsent() bool { return f.hasPages() && len(f.outsideReads().Reads) > 0 }

// AwaitsConsent says that the owner has not agreed to all of that. What cannot be looked up is not agreed.
func (f *Feature) AwaitsConsent(ctx context.Context) bool {
	if !f.NeedsConsent() {
		return false
	}
	agreed, err := f.service.features.Consent(ctx, cmp.Or(f.ID, f.holder.ID))
	return err != nil || len(f.beyond(agreed)) > 0
}

// outsideReads lists, in order, all that the feature's widgets and watches read of the apps and sources that it uses.
func (f *Feature) outsideReads() store.Consent {
	all := store.Consent{App: f.App, Site: f.app.Site}
	fields := f.Plan.Fields()
	if watches := f.Plan.Watches(); watches != nil {
		fields = slices.Concat(fields, watches.Fields())
	}
	for _, name := range fields {
		if app, entity := blueprint.SplitUsed(name.Entity); app != "" {
			all.Reads = append(all.Reads, store.OutsideRead{App: app, Site: SiteOf(f.app.findUsed(app).Address), Entity: entity, Field: name.Field})
		}
	}
	slices.SortFunc(all.Reads, func(a, b store.OutsideRead) int {
		return cmp.Or(cmp.Compare(a.App, b.App), cmp.Compare(a.Entity, b.Entity), cmp.Compare(a.Field, b.Field))
	})
	all.Reads = slices.Compact(all.Reads)
	return all
}

// beyond lists what the feature reads and a consent does not cover. One for all of an entity's records covers any subset of them.
func (f *Feature) beyond(agreed store.Consent) []store.OutsideRead {
	wanted := f.outsideReads()
	if agreed.App != wanted.App || agreed.Site != wanted.Site {
		return wanted.Reads
	}
	return slices.DeleteFunc(wanted.Reads, func(read store.OutsideRead) bool {
		stored, _ := f.app.findUsed(read.App).Catalog().Stored(read.Entity) // the feature has compiled
		ofAll := read
		ofAll.Entity = stored.Name
		return slices.Contains(agreed.Reads, read) || slices.Contains(agreed.Reads, ofAll)
	})
}

// OutsideTitles names the apps and sources that the feature reads beside its own.
func (f *Feature) OutsideTitles() string {
	titles := xslices.Map(f.outsideReads().Reads, func(read store.OutsideRead) string { return f.app.findUsed(read.App).title() })
	return strings.Join(slices.Compact(titles), ", ")
}

// consentWanted says what to do. A team's members have no terminal.
func (f *Feature) consentWanted() blueprint.Message {
	names := []string{"sources", f.OutsideTitles(), "app", f.Catalog().Title, "id", f.ID}
	if f.service.config.Remote {
		return blueprint.Say("It would show data from {sources} in {app}'s pages. To allow that, open Features in Graft's pane.", names...)
	}
	return blueprint.Say("It would show data from {sources} in {app}'s pages. To allow that, open Features in Graft's pane, or run: graft features consent {id}", names...)
}

// consentWarnings tells whoever has just saved a feature that its pages wait for consent.
func (s *workspace) consentWarnings(ctx context.Context, saved store.Feature) []blueprint.Message {
	if feature, err := s.load(saved); err == nil && feature.AwaitsConsent(ctx) {
		return []blueprint.Message{feature.consentWanted()}
	}
	return nil
}

// loadForPages is load for an app's page. Where that may not be given what the feature uses, it gets only an outline of the feature,
// which has neither the plan nor the source to read that data, and the reason.
func (s *workspace) loadForPages(ctx context.Context, saved store.Feature) (*Feature, error) {
	feature, err := s.load(saved)
	if len(saved.Spec.Uses) == 0 || err == nil && !feature.AwaitsConsent(ctx) {
		return feature, err
	}
	why := blueprint.SentenceOf(err) // the error's own text may name the source's fields
	if err == nil {
		why = new(feature.consentWanted())
	}
	app, unknown := s.findApp(saved.App)
	if why == nil || unknown != nil {
		return nil, cmp.Or(err, unknown)
	}
	return &Feature{Feature: saved, Plan: engine.Outline(saved.Spec, app.Catalog()), app: app, service: s, withheld: withheldError{why.Err()}}, nil
}

// withheldError says why a page gets nothing of a feature that is placed in it.
type withheldError struct{ error }

func (e withheldError) Unwrap() error { return e.error }
