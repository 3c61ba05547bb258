package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/store"
)

// maxRefChoices bounds the records offered for one ref, beside those of its name. The newest are offered.
const maxRefChoices = 1000

// UnboundError refuses an import whose refs are missing or ambiguous here. An agent reads its Problems.
type UnboundError struct {
	blueprint.Problems
	Refs []UnboundRef
}

func (e *UnboundError) Unwrap() error { return e.Problems }

// UnboundRef asks a person to choose the record for a ref.
type UnboundRef struct {
	Name     string            `json:"name"`
	Sentence blueprint.Message `json:"sentence"`
	// Choices starts with the records of the ref's name.
	Choices []blueprint.Choice `json:"choices"`
}

// The notes of the revisions that an import saves.
const (
	importedNote = "Imported"
	updatedNote  = "Updated by an import"
)

// importFeature saves an export, or any blueprint, as a new feature or as the next revision of the one that the command names.
// Each ref is bound to the one record of its name, or to the id chosen for it. If any cannot be, all such are named and nothing is saved.
func (s Agent) importFeature(ctx context.Context, c Command) (done Managed, err error) {
	var before store.Feature
	if c.Update {
		before, err = s.features.Get(ctx, c.ID)
		if err = cmp.Or(err, before.Unrevisable()); err != nil {
			return done, err
		}
	}
	feature, err := s.Draft(c.Document)
	if err == nil {
		err = cmp.Or(feature.takeChosen(c.Bind), checkTableRows(feature.Spec, feature.Spec.Entered))
	}
	if err != nil {
		return done, blueprint.Explain(err, whyUnusable(c.Document, err))
	}
	if err := feature.rebind(ctx, c.Bind, c.Refresh.started()); err != nil {
		return done, err
	}
	rows := feature.Spec.Entered
	feature.Spec.Site, feature.Spec.Entered = "", nil
	if !c.Update {
		done.Feature, err = s.features.Create(ctx, FeatureID(feature.Spec.Title), feature.Content, importedNote)
	} else {
		done, err = s.update(ctx, before, cmp.Or(c.Revision, before.Revision), feature)
	}
	if err != nil {
		return done, err
	}
	feature.refGuard.adopt(ctx, done.Feature)
	feature.holder = done.Feature
	kept, err := feature.fillTables(ctx, rows)
	done.Warnings = append(done.Warnings, kept...)
	return done, err
}

// update saves an import as the revision after base, and warns of the entries that this hides.
func (s Agent) update(ctx context.Context, before store.Feature, base int, imported *Feature) (done Managed, err error) {
	entered, err := s.enteredIn(ctx, before)
	if err != nil {
		return done, err
	}
	imported.continues(before)
	done.Warnings = s.hiddenEntries(entered, before.Revision, before.Spec, imported.Spec)
	done.Feature, err = s.features.Revise(ctx, before.ID, base, imported.Content, updatedNote)
	if _, overtaken := errors.AsType[*store.ConflictError](err); overtaken {
		err = blueprint.Explain(err, *blueprint.SentenceOf(errRevisedMeanwhile))
	}
	return done, err
}

// whyUnusable tells a person what is wrong with a file. Only an agent can use the problems themselves.
func whyUnusable(document []byte, err error) blueprint.Message {
	problems, _ := errors.AsType[blueprint.Problems](err)
	at := func(path string) bool {
		return slices.ContainsFunc(problems, func(p blueprint.Problem) bool { return p.Path == path })
	}
	spec, _ := blueprint.Read(document)
	switch {
	case spec == nil && problems[0].Line > 0:
		return blueprint.Say("That file is damaged at line {line}, or is not an exported feature. Export the feature again.", "line", strconv.Itoa(problems[0].Line))
	case spec == nil && at("/version"):
		return blueprint.Say("That feature was made by a newer Graft. Upgrade Graft to import it.")
	case spec == nil || len(spec.Widgets) == 0:
		return blueprint.Say("That file is not an exported feature.")
	case at("/app") && spec.App != "":
		return blueprint.Say("That feature is for “{app}”, which this Graft does not know.", "app", spec.App)
	default:
		return blueprint.Say("That feature has a mistake, or needs a newer Graft. Ask your agent to import it: it is told what to mend.")
	}
}

// rebind lets an exported id choose only among the records of its name: another installation can have the same address.
func (f *Feature) rebind(ctx context.Context, chosen map[string]any, refresh Refresh) error {
	refs, unbound := f.Spec.Refs, &UnboundError{}
	leaveUnbound := func(name string, sentence blueprint.Message, problem, hint string) {
		unbound.Add("/refs/"+name, problem, hint)
		unbound.Refs = append(unbound.Refs, UnboundRef{Name: name, Sentence: sentence})
	}
	err := f.eachRef(ctx, refresh, func(name string, ref blueprint.Ref, found candidates) {
		_, isChosen := chosen[name]
		choose, label := fmt.Sprintf("choose one by binding %s to its id", name), labelOf(ref.Name, ref.Within)
		switch {
		case found.byID != nil && (isChosen || f.Spec.Site == f.Site && slices.Contains(found.byName, *found.byID)):
			refs[name] = *found.byID
		case isChosen:
			leaveUnbound(name, blueprint.Say("What you chose for “{name}” is gone. Choose another.", "name", label),
				fmt.Sprintf("%s has no record with the id %s", ref.Entity, literal(ref.ID)), found.hint(ref))
		case len(found.byName) == 1:
			refs[name] = found.byName[0]
		case len(found.byName) == 0:
			leaveUnbound(name, blueprint.Say("“{name}” was not found here. Choose what to use in its place, or create it and import again.", "name", label),
				fmt.Sprintf("%s is missing from %s", describeRef(ref), ref.Entity), "create it, or "+choose)
		default:
			leaveUnbound(name, blueprint.Say("More than one is called “{name}”. Choose which is meant.", "name", label),
				fmt.Sprintf("%s is ambiguous: it could be %s", describeRef(ref), found.ids()), choose)
		}
	})
	if err == nil {
		err = f.offerChoices(ctx, unbound.Refs, refresh)
	}
	switch {
	case err != nil:
		return blueprint.Explain(err, blueprint.Say("Nothing was imported, because {app} could not be read. Check the connection and try again.", "app", f.Catalog().Title))
	case unbound.Refs != nil:
		return unbound
	default:
		return nil
	}
}

// takeChosen puts each chosen id in its ref.
func (f *Feature) takeChosen(chosen map[string]any) error {
	var problems blueprint.Problems
	refs := f.Spec.Refs
	for _, name := range slices.Sorted(maps.Keys(chosen)) {
		if ref, ok := refs[name]; ok {
			ref.ID = chosen[name]
			refs[name] = ref
		} else {
			problems.Add("/refs", fmt.Sprintf("the blueprint has no ref %q", name), blueprint.Suggest(name, slices.Sorted(maps.Keys(refs))))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		if ref := refs[name]; !f.couldBeID(ref) {
			problems.Add("/refs/"+name, fmt.Sprintf("%s is not an id of %s", literal(ref.ID), ref.Entity), "graft_data lists ids and names")
		}
	}
	return problems.Err()
}

func (f *Feature) couldBeID(ref blueprint.Ref) bool {
	id := f.Catalog().IDType(ref.Entity) // the feature has compiled
	_, isNumber := ref.ID.(float64)
	_, isText := ref.ID.(string)
	return isNumber && id == blueprint.Number || isText && id == blueprint.Text
}

func (f *Feature) offerChoices(ctx context.Context, unbound []UnboundRef, refresh Refresh) (err error) {
	for i, ref := range unbound {
		unbound[i].Choices, err = f.choicesFor(ctx, f.Spec.Refs[ref.Name], refresh)
		if err != nil {
			return err
		}
	}
	return nil
}

// choicesFor lists the records that a ref could stand for, each with what tells it from its namesakes.
func (f *Feature) choicesFor(ctx context.Context, ref blueprint.Ref, refresh Refresh) ([]blueprint.Choice, error) {
	entity, _ := f.Catalog().Stored(ref.Entity) // the feature has compiled
	fields := []string{"id", entity.Naming}
	detail := cmp.Or(entity.Parent, entity.Handle)
	if detail != "" {
		fields = append(fields, detail)
	}
	choices := []blueprint.Choice{}
	for _, test := range []string{" == ", " != "} {
		query := blueprint.Query{From: entity.Name, Where: entity.Naming + test + literal(ref.Name), Sort: []string{"-id"}, Limit: maxRefChoices}
		rows, err := f.service.findRows(ctx, f.App, query, fields, nil, refresh)
		if err != nil {
			return nil, err
		}
		found := make([]blueprint.Choice, len(rows))
		for i, row := range rows {
			found[i] = blueprint.Choice{Value: row["id"], Label: labelOf(nameIn(row[entity.Naming]), nameIn(row[detail])) + " " + blueprint.IDOf(row["id"]).Label()}
		}
		slices.SortFunc(found, func(a, b blueprint.Choice) int {
			return cmp.Compare(strings.ToLower(a.Label), strings.ToLower(b.Label))
		})
		choices = append(choices, found...)
	}
	return choices, nil
}

// nameIn gives a cell's text, or the name of the record that it refers to.
func nameIn(cell any) string {
	record, _ := cell.(view.Ref)
	text, _ := cell.(string)
	return cmp.Or(text, record.Name)
}

func labelOf(name, detail string) string {
	if detail == "" {
		return name
	}
	return name + " (" + detail + ")"
}

func describeRef(ref blueprint.Ref) string {
	if ref.Within == "" {
		return fmt.Sprintf("%q", ref.Name)
	}
	return fmt.Sprintf("%q of %q", ref.Name, ref.Within)
}

// Export gives a feature as a blueprint file. Its refs carry today's names, by which an import finds them again.
func (s Agent) Export(ctx context.Context, id string) ([]byte, error) { return s.export(ctx, id, nil) }

// ExportWithTables is Export with the rows of the feature's tables, as far as the person can see them.
func (s Agent) ExportWithTables(ctx context.Context, id string) ([]byte, error) {
	feature, err := s.Feature(ctx, id)
	if err != nil {
		return nil, err
	}
	rows, err := feature.tableRows(ctx, false)
	if err != nil {
		return nil, err
	}
	document, err := s.export(ctx, id, rows)
	if len(document) > blueprint.MaxFileBytes {
		return nil, blueprint.Say("The tables are too large to travel with the feature. Export it without them, and download each as CSV.").Err()
	}
	return document, err
}

func (s Agent) export(ctx context.Context, id string, rows map[string][]map[string]any) ([]byte, error) {
	saved, err := s.features.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	spec := saved.Whole().Spec
	spec.Entered = rows
	if len(spec.Refs) == 0 {
		return spec.IndentedJSON(), nil
	}
	spec.Site, spec.Refs = saved.Site, maps.Clone(spec.Refs)
	if feature, err := s.load(saved); err == nil && feature.app.Site == saved.Site {
		// An app out of reach must not hold a feature captive: the names it was saved with then serve.
		_ = feature.eachRef(ctx, Refresh{Within: silenceLimit}, func(name string, _ blueprint.Ref, found candidates) {
			if found.byID != nil && feature.refGuard.stillNames(ctx, name) {
				spec.Refs[name] = *found.byID
			}
		})
	}
	return spec.IndentedJSON(), nil
}
