package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/export"
	"graft/internal/store"
	"graft/internal/xslices"
)

const (
	// accessLimit bounds the wait for the app's word on someone's projects or rights.
	accessLimit = 5 * time.Second
	// maxRolesAsked bounds the calls of a preview. Someone with more projects is offered them all, and is checked for those that they choose.
	maxRolesAsked = 30
)

// Sharing is whom an author shares a feature with.
type Sharing struct {
	// People holds members' keys, and Projects the ids of projects that the author manages.
	People   []string `json:"people"`
	Projects []int64  `json:"projects"`
	// Everyone is for an administrator.
	Everyone bool `json:"everyone,omitempty"`
	// Editable lets the others edit the feature's tables.
	Editable bool `json:"editable,omitempty"`
}

// SharePreview is what an author sees before sharing a feature, or releasing a revision of it.
type SharePreview struct {
	Sharing Sharing `json:"sharing"`
	// People and Projects are the choices.
	People        []blueprint.Choice `json:"people"`
	Projects      []blueprint.Choice `json:"projects"`
	Administrator bool               `json:"administrator,omitempty"`
	HasTables     bool               `json:"has_tables,omitempty"`

	// Revision is the one that the others have, or would get, and Reveals what it shows them.
	Revision int     `json:"revision"`
	Reveals  Reveals `json:"reveals"`
	// Blueprint is all of that revision, which each of them can read.
	Blueprint string `json:"blueprint"`
	// Unreleased is set if the author has a later one.
	Unreleased *Release `json:"unreleased,omitempty"`
}

// Release is how an author's latest revision differs from the released one.
type Release struct {
	Revision int      `json:"revision"`
	Changes  []string `json:"changes"`
	Diff     string   `json:"diff"`
	// Reveals has only what the released one does not.
	Reveals Reveals `json:"reveals"`
}

func (s *workspace) shares() *store.Shares { return store.NewShares(s.home.DB, s.config.Member) }

func (s *workspace) ownProjects(ctx context.Context, name string) ([]int64, error) {
	app, err := s.findApp(name)
	if app.Access == nil {
		return nil, cmp.Or(err, app.Unavailable)
	}
	ctx, cancel := context.WithTimeout(ctx, accessLimit)
	defer cancel()
	return app.Access.Projects(ctx)
}

// sharingApp names the app whose projects a feature can be shared with, and whose administrators can share it with everyone.
// That is its own if the team uses it, and otherwise the team's main app.
func (s *workspace) sharingApp(spec *blueprint.Blueprint) string {
	if slices.Contains(s.config.Expected, spec.App) {
		return spec.App
	}
	return s.config.Expected[0]
}

// mayReceive says whether a member could use a feature: they still have a user, in its app if that is one of the team's.
func (s *workspace) mayReceive(member store.Member, spec *blueprint.Blueprint) bool {
	return slices.ContainsFunc(member.Accounts, func(account store.MemberAccount) bool {
		return account.UserID != 0 && (account.App == spec.App || !slices.Contains(s.config.Expected, spec.App))
	})
}

// InTeam says that there may be others to share with.
func (s Owner) InTeam() bool { return s.config.Member != "" }

// shareable finds a feature of the owner's own, with its share.
func (s Owner) shareable(ctx context.Context, id string) (store.Feature, store.Share, error) {
	if !s.InTeam() {
		return store.Feature{}, store.Share{}, blueprint.Say("Sharing needs a team's Graft. Export the feature to pass it on.").Err()
	}
	saved, err := s.features.Get(ctx, id)
	if err == nil && saved.Unlisted {
		err = fmt.Errorf("%s was only shown in a chat; publish it first", id)
	}
	if err = cmp.Or(err, saved.Unrevisable()); err != nil {
		return saved, store.Share{}, err
	}
	share, err := s.shares().Of(ctx, id)
	return saved, share, err
}

// PreviewShare says whom a feature is and can be shared with, and what that reveals.
func (s Owner) PreviewShare(ctx context.Context, id string) (*SharePreview, error) {
	saved, share, err := s.shareable(ctx, id)
	if err != nil {
		return nil, err
	}
	released, err := s.features.Revision(ctx, id, cmp.Or(share.Released, saved.Revision))
	if err != nil {
		return nil, err
	}
	preview := &SharePreview{
		Sharing: sharingOf(share), Revision: released.Revision, Blueprint: export.Visible(string(released.Spec.IndentedJSON())),
		HasTables: len(released.Spec.Tables)+len(saved.Spec.Tables) > 0,
	}
	if preview.Reveals, err = s.reveals(ctx, saved, released.Spec); err != nil {
		return nil, err
	}
	if released.Revision < saved.Revision {
		latest, err := s.reveals(ctx, saved, saved.Spec)
		if err != nil {
			return nil, err
		}
		preview.Unreleased = &Release{
			Revision: saved.Revision, Changes: summarizeChanges(ctx, released.Spec, saved.Spec), Reveals: latest.beyond(preview.Reveals),
			Diff: export.Visible(unifiedDiff(released.Spec, saved.Spec, released.Revision, saved.Revision)),
		}
	}
	return preview, s.addChoices(ctx, preview, saved.Spec)
}

func sharingOf(share store.Share) Sharing {
	sharing := Sharing{People: []string{}, Projects: []int64{}, Editable: share.Editable}
	for _, r := range share.Recipients {
		switch {
		case r.Member != "":
			sharing.People = append(sharing.People, r.Member)
		case r.Project != 0:
			sharing.Projects = append(sharing.Projects, r.Project)
		default:
			sharing.Everyone = true
		}
	}
	return sharing
}

func (s Owner) addChoices(ctx context.Context, preview *SharePreview, spec *blueprint.Blueprint) error {
	members, err := store.NewMembers(s.home.DB).List(ctx)
	if err != nil {
		return err
	}
	preview.People, preview.Projects = []blueprint.Choice{}, []blueprint.Choice{}
	for _, member := range members {
		if member.Key != s.config.Member && s.mayReceive(member, spec) {
			preview.People = append(preview.People, blueprint.Choice{Value: member.Key, Label: labelOf(cmp.Or(member.Name, member.Login), member.Login)})
		}
	}
	app := s.sharingApp(spec)
	preview.Administrator, _ = s.mayShareWith(ctx, store.Recipient{App: app}) // without proof, it is not offered
	projects, err := s.projectNames(ctx, app)
	for id, name := range projects {
		offered := len(projects) > maxRolesAsked || slices.Contains(preview.Sharing.Projects, id)
		if !offered {
			offered, _ = s.mayShareWith(ctx, store.Recipient{App: app, Project: id})
		}
		if offered {
			preview.Projects = append(preview.Projects, blueprint.Choice{Value: id, Label: name})
		}
	}
	for _, choices := range [][]blueprint.Choice{preview.People, preview.Projects} {
		slices.SortFunc(choices, func(a, b blueprint.Choice) int {
			return cmp.Compare(strings.ToLower(a.Label), strings.ToLower(b.Label))
		})
	}
	return err
}

// projectNames lists the projects of an app that the person is in, by id.
func (s *workspace) projectNames(ctx context.Context, name string) (map[int64]string, error) {
	app, err := s.findApp(name)
	if err != nil || app.Unavailable != nil {
		return nil, err
	}
	catalog := app.Catalog()
	entity, hasProjects := catalog.Entity(catalog.Page[catalog.OuterPage()])
	if !hasProjects {
		return nil, nil
	}
	rows, err := s.findRows(ctx, catalog.App, blueprint.Query{From: entity.Name}, []string{"id", entity.Naming}, nil, Refresh{Within: silenceLimit})
	names := map[int64]string{}
	for _, row := range rows {
		names[blueprint.IDOf(row["id"]).Number()] = nameIn(row[entity.Naming])
	}
	return names, err
}

var errRevisedMeanwhile = blueprint.Say("The feature was revised meanwhile. Look at it again first.").Err()

// SetSharing replaces whom a feature is shared with. With nobody, that ends the share.
// revision is the one whose preview the author saw: nobody gets another.
func (s Owner) SetSharing(ctx context.Context, id string, revision int, sharing Sharing) error {
	saved, share, err := s.shareable(ctx, id)
	if err != nil {
		return err
	}
	recipients, err := s.recipients(ctx, s.sharingApp(saved.Spec), sharing, share.Recipients)
	if err != nil {
		return err
	}
	share.Released = cmp.Or(share.Released, saved.Revision)
	if len(recipients) > 0 && revision != share.Released {
		return errRevisedMeanwhile
	}
	share.Recipients, share.Editable = recipients, sharing.Editable
	return s.shares().Save(ctx, share)
}

// recipients checks that the author may share with each of those asked for.
func (s Owner) recipients(ctx context.Context, app string, sharing Sharing, before []store.Recipient) (all []store.Recipient, err error) {
	for _, key := range slices.Compact(slices.Sorted(slices.Values(sharing.People))) {
		_, err := store.NewMembers(s.home.DB).ByKey(ctx, key)
		if errors.Is(err, store.ErrNoMember) || key == s.config.Member {
			return nil, blueprint.Say("One of those people is no longer in the team. Choose again.").Err()
		}
		if err != nil {
			return nil, err
		}
		all = append(all, store.Recipient{App: app, Member: key})
	}
	var names map[int64]string
	if len(sharing.Projects) > 0 {
		if names, err = s.projectNames(ctx, app); err != nil {
			return nil, err
		}
	}
	for _, project := range slices.Compact(slices.Sorted(slices.Values(sharing.Projects))) {
		if _, known := names[project]; !known {
			return nil, blueprint.Say("You are no longer in one of those projects. Choose again.").Err()
		}
		all = append(all, store.Recipient{App: app, Project: project, ProjectName: names[project]})
	}
	if sharing.Everyone {
		all = append(all, store.Recipient{App: app})
	}
	for i, r := range all {
		allowed, err := s.mayShareWith(ctx, r)
		if err != nil {
			return nil, err
		}
		if !allowed {
			return nil, lacksRight(r).Err()
		}
		all[i].Added = time.Now()
		if at := slices.IndexFunc(before, r.Same); at >= 0 && before[at].ProjectName == r.ProjectName {
			all[i].Added = before[at].Added
		}
	}
	return all, nil
}

func lacksRight(r store.Recipient) blueprint.Message {
	if r.Project == 0 {
		return blueprint.Say("Only an administrator can share with everyone.")
	}
	return blueprint.Say("Only a manager of “{project}” can share with it.", "project", r.ProjectName)
}

func (s *workspace) mayShareWith(ctx context.Context, r store.Recipient) (bool, error) {
	if r.Member != "" {
		return true, nil
	}
	app, err := s.findApp(r.App)
	access := app.Access
	if access == nil {
		return false, cmp.Or(err, app.Unavailable)
	}
	ctx, cancel := context.WithTimeout(ctx, accessLimit)
	defer cancel()
	if r.Project == 0 {
		return access.IsAdministrator(ctx)
	}
	role, err := access.Role(ctx, r.Project)
	return role == connectors.Manager, err
}

// Release gives the others the author's latest revision, which must be the one whose preview the author saw.
func (s Owner) Release(ctx context.Context, id string, revision int) error {
	saved, share, err := s.shareable(ctx, id)
	switch {
	case err != nil:
		return err
	case len(share.Recipients) == 0:
		return blueprint.Say("The feature is not shared with anyone.").Err()
	case revision != saved.Revision:
		return errRevisedMeanwhile
	default:
		return s.shares().Release(ctx, id, revision)
	}
}

// checkShares ends each share whose author has lost the right to it. While the app cannot tell, the share only pauses.
func (s Owner) checkShares(ctx context.Context, _ connectors.Freshness) error {
	shares, err := s.shares().List(ctx)
	for _, share := range shares {
		for _, r := range xslices.Filter(share.Recipients, func(r store.Recipient) bool { return r.Member == "" }) {
			err = errors.Join(err, s.checkRecipient(ctx, share.Feature, r))
		}
	}
	return err
}

func (s Owner) checkRecipient(ctx context.Context, feature string, r store.Recipient) error {
	now := r
	allowed, doubt := s.mayShareWith(ctx, r)
	if allowed && doubt == nil && r.Project != 0 {
		now.ProjectName, allowed, doubt = s.sameProject(ctx, r)
	}
	now.Doubted = doubt != nil
	switch {
	case !allowed && doubt == nil:
		return s.shares().End(ctx, feature, r)
	case now != r:
		return s.shares().Update(context.WithoutCancel(ctx), feature, now)
	default:
		return nil
	}
}

// sameProject tells a project that was renamed from a new one that has its id, and gives the name to go by from now on.
func (s Owner) sameProject(ctx context.Context, r store.Recipient) (name string, same bool, err error) {
	app, _ := s.findApp(r.App) // it has just vouched for the author
	need := app.projectsNeed("id")
	guard := refGuard{Source: app.Source}
	reading, err := app.Read(ctx, need)
	if err != nil || app.Continuity == nil {
		return r.ProjectName, true, err
	}
	entity := need.Fields[0].Entity
	now := guard.lineage(reading.Snapshot, blueprint.Ref{Entity: entity, ID: r.Project})
	if now == nil || now[0].Name == "" || now[0].Name == r.ProjectName { // a project has no name while access to it is not proved
		return r.ProjectName, true, nil
	}
	if same, err = app.Continuity.Unreplaced(ctx, entity, r.Project, nil, r.Added); !same {
		return r.ProjectName, false, err
	}
	return now[0].Name, true, nil
}

// Subscribe runs one watch of a shared feature for this person, or stops doing so. It begins with the rows that it finds now.
func (s Owner) Subscribe(ctx context.Context, id store.WatchID, subscribed bool) error {
	saved, err := s.features.Get(ctx, id.Feature)
	if err != nil {
		return err
	}
	watches := saved.Whole().Spec.Watches
	at := slices.IndexFunc(watches, func(w blueprint.Watch) bool { return w.ID == id.Watch })
	if at < 0 || saved.Received == nil {
		return blueprint.Say("The feature no longer has this watch.").Err()
	}
	if err := s.features.SetSubscribed(ctx, id.Feature, watches[at], subscribed); err != nil {
		return err
	}
	_ = s.followSave(ctx, id.Feature, Refresh{}) // it is subscribed to, and the next pass makes up for this
	return nil
}

// copyFeature saves a feature again as the person's own, with the rows of its tables that they can see.
// The watches of a shared one are muted in the copy, unless the person had subscribed to them.
func (s Agent) copyFeature(ctx context.Context, id string) (store.Feature, error) {
	original, err := s.Feature(ctx, id)
	if err != nil {
		return store.Feature{}, err
	}
	rows, err := original.tableRows(ctx, original.hasPages())
	if err != nil {
		return store.Feature{}, err
	}
	content := original.Whole()
	saved, err := s.features.Create(ctx, FeatureID(original.Title), content, "Copied")
	if err != nil {
		return saved, err
	}
	for _, watch := range content.Spec.Watches {
		if !hasWatch(original.Spec.Watches, watch.ID) {
			err = errors.Join(err, s.notices().SetMuted(ctx, s.config.Member, store.WatchID{Feature: saved.ID, Watch: watch.ID}, true))
		}
	}
	copied, loadErr := s.load(saved)
	if err = errors.Join(err, loadErr, s.entries.Copy(ctx, id, saved.ID)); err != nil {
		return saved, err
	}
	_, err = copied.fillTables(ctx, rows)
	return saved, err
}
