package service

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"

	"graft/blueprint"
	"graft/fixtures/blueprints"
	"graft/internal/store"
	"graft/internal/xslices"
	"graft/renderer"
)

// Features lists every saved feature in the owner's order, hidden and archived ones too.
func (s Agent) Features(ctx context.Context) ([]store.Feature, error) {
	all, err := s.features.List(ctx)
	return s.allForReader(ctx, all), err
}

// Saved gives a feature as it is stored, even if it no longer compiles.
func (s Agent) Saved(ctx context.Context, id string) (store.Feature, error) {
	return s.features.Get(ctx, id)
}

// Action is a way to change the saved features, other than by publishing.
type Action string

// The actions, with the fields of Command that each takes. The first five save a revision.
const (
	AddTemplate Action = "add_template" // ID, Language
	Import      Action = "import"       // Document, Bind, Refresh; Update with an ID, and maybe a Revision
	Copy        Action = "copy"         // ID
	Rename      Action = "rename"       // ID, Title
	Restore     Action = "restore"      // ID, Revision
	Reorder     Action = "reorder"      // Order
	Group       Action = "group"        // ID, Group
	Hide        Action = "hide"         // ID
	Unhide      Action = "show"         // ID
	Archive     Action = "archive"      // ID
	Unarchive   Action = "unarchive"    // ID
)

// Command is an action with its arguments.
type Command struct {
	Action Action
	// ID is that of a feature or a template.
	ID       string
	Language string
	Title    string
	Revision int
	// Group is empty for the default.
	Group string
	// Order names the features to put first.
	Order    []string
	Document []byte
	// Bind holds a record's id for each ref that an import cannot find by name.
	Bind map[string]any
	// Update makes an import the next revision of the feature ID.
	Update  bool
	Refresh Refresh
}

// Managed is the revision that a command saved, if any, with warnings of the entries that it hides.
type Managed struct {
	store.Feature
	Warnings []blueprint.Message
}

// Manage carries out a command, for the tools, the pane and the terminal alike. Nothing is ever deleted.
func (s Agent) Manage(ctx context.Context, c Command) (Managed, error) {
	if c.Action == Archive || c.Action == Unarchive {
		saved, err := s.features.Get(ctx, c.ID)
		if err == nil && saved.Released > 0 {
			return Managed{}, fmt.Errorf("%s is shared, so this would change what others see; ask the user to %s it in the pane", c.ID, c.Action)
		}
	}
	return s.manage(ctx, c)
}

// Manage may also archive a shared feature, which takes it from the others until it is brought back.
func (s Owner) Manage(ctx context.Context, c Command) (Managed, error) { return s.manage(ctx, c) }

func (s Agent) manage(ctx context.Context, c Command) (done Managed, err error) {
	switch c.Action {
	case AddTemplate:
		done.Feature, err = s.addTemplate(ctx, c.ID, c.Language)
	case Import:
		done, err = s.importFeature(ctx, c)
	case Copy:
		done.Feature, err = s.copyFeature(ctx, c.ID)
	case Rename:
		done.Feature, err = s.rename(ctx, c.ID, c.Title)
	case Restore:
		done.Feature, done.Warnings, err = s.restore(ctx, c.ID, c.Revision)
	case Reorder:
		err = s.features.Reorder(ctx, c.Order)
	case Group:
		err = s.setGroup(ctx, c.ID, c.Group)
	case Hide, Unhide:
		err = s.features.SetHidden(ctx, c.ID, c.Action == Hide)
	case Archive, Unarchive:
		err = s.features.SetArchived(ctx, c.ID, c.Action == Archive)
	default:
		err = fmt.Errorf("unknown action %.40q", c.Action)
	}
	if err == nil && slices.Contains([]Action{AddTemplate, Import, Copy, Restore, Archive, Unarchive}, c.Action) {
		_ = s.followSave(ctx, cmp.Or(done.ID, c.ID), c.Refresh) // the command is carried out, and the next pass makes up for this
	}
	if err == nil && done.Spec != nil && len(done.Spec.Uses) > 0 {
		done.Warnings = append(done.Warnings, s.consentWarnings(ctx, done.Feature)...)
	}
	return done, err
}

// rename saves a revision that differs only in its title.
func (s Agent) rename(ctx context.Context, id, title string) (store.Feature, error) {
	saved, err := s.features.Get(ctx, id)
	if err != nil {
		return saved, err
	}
	saved.Spec.Title = title
	if _, err := s.Draft(saved.Spec.JSON()); err != nil {
		return saved, blueprint.Explain(fmt.Errorf("cannot rename %s: %w", id, err), blueprint.Say("That title is empty or too long."))
	}
	return s.features.Revise(ctx, id, saved.Revision, saved.Content, "Renamed")
}

// Template is a ready-made feature.
type Template struct {
	// Name is APP/NAME where an earlier app has a template of the same name.
	Name        string `json:"name"`
	Title       string `json:"title"`
	Description string `json:"description"`
	App         string `json:"app"`
	AppTitle    string `json:"app_title"`

	Document []byte `json:"-"`
}

// Templates lists the ready-made features of the apps that are set up.
func (s Agent) Templates() ([]Template, error) {
	templates := []Template{}
	for _, catalog := range s.Catalogs() {
		for _, name := range slices.Sorted(maps.Keys(catalog.Templates)) {
			template := Template{Name: name, AppTitle: catalog.Title, Document: catalog.Templates[name]}
			if slices.ContainsFunc(templates, func(earlier Template) bool { return earlier.Name == name }) {
				template.Name = catalog.App + "/" + name
			}
			if err := json.Unmarshal(template.Document, &template); err != nil {
				return nil, fmt.Errorf("the template %s: %w", name, err)
			}
			templates = append(templates, template)
		}
	}
	return templates, nil
}

// addTemplate saves a template as a new feature, worded in a language or else in the app user's.
func (s Agent) addTemplate(ctx context.Context, name, language string) (store.Feature, error) {
	templates, err := s.Templates()
	if err != nil {
		return store.Feature{}, err
	}
	names := xslices.Map(templates, func(template Template) string { return template.Name })
	i := slices.IndexFunc(templates, func(template Template) bool { return name == template.Name || name == template.App+"/"+template.Name })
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
	return s.features.Create(ctx, FeatureID(path.Base(name)), feature.Content, store.TemplateNote)
}
