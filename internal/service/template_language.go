package service

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/fixtures/blueprints"
	"graft/internal/store"
	"graft/internal/xslices"
	"graft/renderer"
)

type rewordedRevision struct {
	revision string
	// spec is nil where the saved wording stays.
	spec *blueprint.Blueprint
}

// forReader words a feature that began as a template in the reader's language. What is saved does not change.
func (s *workspace) forReader(ctx context.Context, saved store.Feature) store.Feature {
	if saved.Template == "" || readerOf(ctx) == "" {
		return saved
	}
	language := renderer.Language(readerOf(ctx))
	key := planKey{member: s.config.Member, feature: saved.ID, language: language}
	kept, found := s.home.reworded.Load(key)
	if !found || kept.(rewordedRevision).revision != revisionKey(saved) {
		kept = rewordedRevision{revisionKey(saved), s.reword(saved, language)}
		s.home.reworded.Store(key, kept)
	}
	if spec := kept.(rewordedRevision).spec; spec != nil {
		saved.Spec, saved.Title, saved.Description, saved.Language = spec, spec.Title, spec.Description, language
	}
	return saved
}

func (s *workspace) allForReader(ctx context.Context, all []store.Feature) []store.Feature {
	return xslices.Map(all, func(saved store.Feature) store.Feature { return s.forReader(ctx, saved) })
}

// retitle gives a notice of a template the titles that its feature and its watch have for the reader.
func (s *workspace) retitle(ctx context.Context, notice store.Notice, saved store.Feature) store.Notice {
	if saved.Template == "" || readerOf(ctx) == "" {
		return notice
	}
	saved = s.forReader(ctx, saved)
	notice.FeatureTitle = saved.Title
	if i := slices.IndexFunc(saved.Spec.Watches, func(w blueprint.Watch) bool { return w.ID == notice.Watch }); i >= 0 {
		notice.Title = saved.Spec.Watches[i].Title
	}
	return notice
}

// retitleAll is retitle for notices that may have been raised before a change of language.
func (s *workspace) retitleAll(ctx context.Context, notices []store.Notice) error {
	if readerOf(ctx) == "" || len(notices) == 0 {
		return nil
	}
	features, err := s.features.List(ctx)
	for i, notice := range notices {
		if at := slices.IndexFunc(features, func(saved store.Feature) bool { return saved.ID == notice.Feature }); at >= 0 {
			notices[i] = s.retitle(ctx, notice, features[at])
		}
	}
	return err
}

// revisionKey also names the watches, since a viewer has only those to which they subscribe.
func revisionKey(saved store.Feature) string {
	return fmt.Sprint(saved.Revision, xslices.Map(saved.Spec.Watches, func(w blueprint.Watch) string { return w.ID }))
}

// reword gives nil if the feature has none of its template's texts in another language.
func (s *workspace) reword(saved store.Feature, language string) *blueprint.Blueprint {
	app, err := s.findApp(saved.App)
	if err != nil {
		return nil
	}
	template, say := app.Catalog().Templates[saved.Template], renderer.Translator(language)
	var texts []string
	_, err = blueprints.Translate(template, func(english string) string { texts = append(texts, english); return english })
	if err != nil || slices.ContainsFunc(texts, func(english string) bool { return say(english) == saved.Description }) {
		return nil
	}
	from := renderer.Translator(languageOf(saved.Spec, texts))
	words := map[string]string{}
	for _, english := range slices.Sorted(slices.Values(texts)) {
		words[from(english)] = say(english)
	}
	// An expression's texts and a control's options may be compared with something that a revision added, so only a
	// feature that is still the template has those translated.
	if translated := translateTemplate(template, say); translated != nil && isUnrevised(saved, translateTemplate(template, from)) {
		translated.App = saved.Spec.App
		if _, isTemplates := words[saved.Title]; !isTemplates {
			translated.Title = saved.Title
		}
		return translated
	}
	spec, err := blueprint.Read(blueprints.Relabel(saved.Spec.JSON(), words))
	if err != nil {
		return nil
	}
	return spec
}

// isUnrevised says that a feature differs from its template, as that was added, in no more than its title and its app.
func isUnrevised(saved store.Feature, added *blueprint.Blueprint) bool {
	if added == nil {
		return false
	}
	added.Title, added.App = saved.Title, saved.Spec.App
	return bytes.Equal(added.JSON(), saved.Spec.JSON())
}

func translateTemplate(template []byte, say func(string) string) *blueprint.Blueprint {
	document, _ := blueprints.Translate(template, say) // reading what it could not translate fails
	spec, err := blueprint.Read(document)
	if err != nil {
		return nil
	}
	return spec
}

// languageOf gives the language in which a blueprint has the most of some English texts.
func languageOf(spec *blueprint.Blueprint, texts []string) string {
	document, _ := json.Marshal(spec) // a struct of plain values
	count := func(language string) int {
		say := renderer.Translator(language)
		return len(xslices.Filter(texts, func(english string) bool {
			quoted, _ := json.Marshal(say(english))
			return bytes.Contains(document, quoted)
		}))
	}
	return slices.MaxFunc(renderer.Languages(), func(a, b string) int { return count(a) - count(b) })
}
