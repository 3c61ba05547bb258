package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"graft/blueprint"
	"graft/internal/store/sqlite"
)

// doubtGrace is how long a share goes on while the app cannot prove its author's right. One lost call is no loss of it.
const doubtGrace = 30 * time.Second

// Received describes a feature that another member shares.
type Received struct {
	// Author is that member's key, and Original the feature's id among theirs.
	Author, Original string
	// Editable lets the viewer edit its tables.
	Editable bool
	// Projects is nil unless it is shared only with some of the viewer's projects.
	Projects []int64
	// Watches are all that the released revision has. The feature's Spec keeps only those that the viewer subscribes to.
	Watches []blueprint.Watch
}

// Unrevisable refuses to change another member's feature. It is nil for one's own.
func (f Feature) Unrevisable() error {
	if f.Received == nil {
		return nil
	}
	forAgent := fmt.Errorf("%s is shared by another person, and only they can change it; graft_manage's copy makes one that you can revise", f.ID)
	return blueprint.Explain(forAgent, blueprint.Say("Only {author} can change this feature. Make a copy to change it.", "author", f.SharedBy))
}

// Whole is the feature's content with every watch, subscribed to or not.
func (f Feature) Whole() Content {
	spec := *f.Spec
	if f.Received != nil {
		spec.Watches = f.Received.Watches
	}
	return Content{Spec: &spec, Site: f.Site}
}

// SetProjects tells how to find the member's projects in an app at present. Without it, no share with a project reaches them.
func (s *Features) SetProjects(projects func(ctx context.Context, app string) ([]int64, error)) {
	s.projects = projects
}

// inForce is the condition that a share's recipient t is not paused, given the time ?2 from which doubts are still within their grace.
// No pass checks the rights of an author who is suspended.
const inForce = `(t.viewer NOTNULL OR coalesce(t.doubted_since, ?2) >= ?2
	AND EXISTS (SELECT 1 FROM member_accounts WHERE member = t.member AND app = t.app AND NOT suspended))`

// usesItsApp is the condition that the member ?1 has an account in the app of the revision r, if that is one of the team's.
const usesItsApp = `NOT EXISTS (SELECT 1 FROM team_apps WHERE app = r.spec ->> 'app' AND app NOT IN (SELECT app FROM member_accounts WHERE member = ?1))`

// ErrSharePaused also matches ErrNotFound. Unlike the end of a share, it is no reason to give up what depends on the feature.
var ErrSharePaused = fmt.Errorf("%w: its share is paused until Graft can check who may give it and get it", ErrNotFound)

// checkNotPaused fails for a feature that the member has received, and may lack only because the author's right or their own projects cannot be proved.
func (s *Features) checkNotPaused(ctx context.Context, id string) error {
	if s.member == "" || s.projects == nil {
		return nil
	}
	var shares, paused int
	var app string
	err := s.db.QueryRowContext(ctx, `
		SELECT count(*), count(*) FILTER (WHERE NOT `+inForce+`), coalesce(max(t.app), '') FROM received_features mine
		JOIN share_recipients t ON t.member = mine.author AND t.feature_id = mine.original AND t.viewer ISNULL
		WHERE mine.member = ?1 AND mine.feature_id = ?3`, s.member, time.Now().Add(-doubtGrace).Unix(), id).Scan(&shares, &paused, &app)
	if err != nil || shares == 0 {
		return err
	}
	if _, unproved := s.projects(ctx, app); paused > 0 || unproved != nil {
		return fmt.Errorf("feature %q %w", id, ErrSharePaused)
	}
	return nil
}

// offer is a share that may reach the member, with their own row of it if they have one.
type offer struct {
	featureRow
	Received
	direct bool
	// projectsApp is the app that its Projects are in.
	projectsApp string
	subscribed  map[string]bool
}

// received gives the features that others share with the member now, at their released revisions and with none of the author's notes.
// A condition may name the member's own rows, f and mine.
func (s *Features) received(ctx context.Context, where string, args ...any) ([]featureRow, error) {
	if s.member == "" {
		return nil, nil
	}
	offers, err := sqlite.Collect(ctx, s.db, func(o *offer) []any {
		return append(o.fields(), &o.SharedBy, &o.Author, &o.Original, &o.Editable, &o.direct, &o.projectsApp, sqlite.JSON(&o.Projects), sqlite.JSON(&o.subscribed))
	}, `SELECT r.revision, '', spec, site, saved_at, coalesce(f.id, ''), coalesce(f.position, 0), coalesce(f.hidden, 0), coalesce(f.archived, 0),
			coalesce(f.group_name, ''), f.shown_at IS NOT NULL, 0, '', coalesce(s.feature_id || '~' || author.number, ''), 0,
			(SELECT iif(name = '', login, name) FROM member_accounts WHERE member = s.member ORDER BY rowid), s.member, s.feature_id, s.editable,
			max(t.project_id IS NULL), max(t.app), json_group_array(t.project_id), coalesce(mine.subscribed, '{}')
		FROM shares s
		JOIN share_recipients t ON t.member = s.member AND t.feature_id = s.feature_id
		JOIN members author ON author.key = s.member
		JOIN features original ON original.member = s.member AND original.id = s.feature_id AND NOT original.archived
		JOIN revisions r ON r.member = s.member AND r.feature_id = s.feature_id AND r.revision = s.released
		LEFT JOIN received_features mine ON mine.member = ?1 AND mine.author = s.member AND mine.original = s.feature_id
		LEFT JOIN features f ON f.member = ?1 AND f.id = mine.feature_id
		WHERE s.member != ?1 AND coalesce(t.viewer, ?1) = ?1 AND `+inForce+` AND `+usesItsApp+` `+where+`
		GROUP BY s.rowid ORDER BY s.rowid`, append([]any{s.member, time.Now().Add(-doubtGrace).Unix()}, args...)...)
	if err != nil {
		return nil, err
	}
	var rows []featureRow
	for _, o := range s.reaching(ctx, offers) {
		if o.ID == "" {
			if o.ID, o.position, err = s.receive(ctx, o.Received); err != nil {
				return nil, err
			}
		}
		if err := o.decode(); err != nil {
			return nil, err
		}
		o.Watches = o.Spec.Watches
		o.Spec.Watches = slices.DeleteFunc(slices.Clone(o.Watches), func(w blueprint.Watch) bool {
			wasRule, subscribed := o.subscribed[w.ID]
			return !subscribed || w.Change != nil && !wasRule // to be told is not to have changes proposed
		})
		o.Feature.Received = &o.Received
		rows = append(rows, o.featureRow)
	}
	return rows, nil
}

// reaching drops the shares with projects that the member is not in.
func (s *Features) reaching(ctx context.Context, offers []offer) (reaching []offer) {
	projects := map[string][]int64{}
	for _, o := range offers {
		if _, isKnown := projects[o.projectsApp]; !isKnown && !o.direct && s.projects != nil {
			projects[o.projectsApp], _ = s.projects(ctx, o.projectsApp) // without proof there are none
		}
		o.Projects = slices.DeleteFunc(o.Projects, func(id int64) bool { return !slices.Contains(projects[o.projectsApp], id) })
		if o.direct {
			o.Projects = nil
		}
		if o.direct || len(o.Projects) > 0 {
			reaching = append(reaching, o)
		}
	}
	return reaching
}

// receive gives a shared feature a row among the member's, under the author's id unless that is taken.
func (s *Features) receive(ctx context.Context, from Received) (id string, position int, err error) {
	err = sqlite.Transact(ctx, s.db, nil, func(tx *sql.Tx) error {
		known, err := sqlite.Strings(ctx, tx, "SELECT feature_id FROM received_features WHERE member = ? AND author = ? AND original = ?", s.member, from.Author, from.Original)
		if err != nil {
			return err
		}
		if len(known) > 0 { // another request came first
			id = known[0]
			return tx.QueryRowContext(ctx, "SELECT position FROM features WHERE member = ? AND id = ?", s.member, id).Scan(&position)
		}
		if id, position, err = s.insert(ctx, tx, from.Original); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, "INSERT INTO received_features (member, feature_id, author, original) VALUES (?, ?, ?, ?)", s.member, id, from.Author, from.Original)
		return err
	})
	return id, position, err
}

// Watched is List without the shared features to which the member does not subscribe, so it need not ask for their projects.
func (s *Features) Watched(ctx context.Context) ([]Feature, error) {
	return s.list(ctx, "AND mine.subscribed != '{}'")
}

// SetSubscribed runs a shared feature's watch for the member, or stops doing so.
func (s *Features) SetSubscribed(ctx context.Context, id string, watch blueprint.Watch, subscribed bool) error {
	patch := map[string]any{watch.ID: nil}
	if subscribed {
		patch[watch.ID] = watch.Change != nil
	}
	_, err := s.db.ExecContext(ctx, "UPDATE received_features SET subscribed = json_patch(subscribed, ?) WHERE member = ? AND feature_id = ?", sqlite.JSON(patch), s.member, id)
	return err
}
