package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"graft/blueprint"
	"graft/internal/store/sqlite"
	"graft/internal/xslices"
)

// Feature is a saved feature at its current revision.
type Feature struct {
	ID          string `json:"feature_id"`
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	App         string `json:"app"`
	Revision    int    `json:"revision"`
	// Hidden keeps it out of every page. Archived also takes it off the list.
	Hidden   bool      `json:"hidden,omitempty"`
	Archived bool      `json:"archived,omitempty"`
	Updated  time.Time `json:"updated"`
	// Template names the one that it began as, if any.
	Template string `json:"template,omitempty"`
	// Language is set where the template's texts in Content were put into a language other than the saved one.
	Language string `json:"-"`
	// Group is the one that the owner put it in, if any.
	Group string `json:"group,omitempty"`
	// Shown says that the agent has shown it in a chat, and Unlisted that it was never saved for more than that.
	Shown    bool `json:"-"`
	Unlisted bool `json:"-"`

	// SharedBy names its author, if that is another member. Received then says more.
	SharedBy string    `json:"shared_by,omitempty"`
	Received *Received `json:"-"`
	// Released is the revision that others get, if it is the member's own and they share it.
	Released int `json:"released,omitempty"`
	// TeamID names it for every member of a team, whose own ids for it may differ. It is empty in one-person mode.
	TeamID string `json:"-"`

	Content `json:"-"`
}

// LinkNames lists the names by which an address may open the feature. The first is for new links, which may be passed on.
// It is nil in one-person mode, where the id is enough.
func (f Feature) LinkNames() []string {
	switch {
	case f.TeamID == "":
		return nil
	case f.Released > 0 || f.Received != nil:
		return []string{f.TeamID, f.ID}
	default:
		return []string{f.ID, f.TeamID}
	}
}

// ErrNotFound is wrapped by the error for a feature or revision that does not exist.
var ErrNotFound = errors.New("not found")

// Features reads and writes the features of one member, with their revisions and refs. Only old unlisted ones are deleted before the member leaves.
type Features struct {
	db     *sql.DB
	member string
	// projects is set by SetProjects.
	projects func(ctx context.Context, app string) ([]int64, error)
}

// NewFeatures uses a database from Open. In one-person mode, member is empty.
func NewFeatures(db *sql.DB, member string) *Features { return &Features{db: db, member: member} }

// List gives every feature in the owner's order, hidden, archived and shared ones too, but no unlisted one.
func (s *Features) List(ctx context.Context) ([]Feature, error) { return s.list(ctx, "") }

// list keeps those of the shared features that meet a condition.
func (s *Features) list(ctx context.Context, whereShared string) ([]Feature, error) {
	own, err := s.own(ctx, "AND NOT unlisted")
	if err != nil {
		return nil, err
	}
	received, err := s.received(ctx, whereShared)
	rows := append(own, received...)
	slices.SortStableFunc(rows, func(a, b featureRow) int { return a.position - b.position })
	return xslices.Map(rows, func(row featureRow) Feature { return row.Feature }), err
}

// Get finds one feature. The error for an unknown id names the nearest.
func (s *Features) Get(ctx context.Context, id string) (Feature, error) {
	found, err := s.own(ctx, "AND id = ?", id)
	if err == nil && len(found) == 0 {
		found, err = s.received(ctx, "AND f.id = ?3", id)
	}
	if err != nil {
		return Feature{}, err
	}
	if len(found) > 0 {
		return found[0].Feature, nil
	}
	if err := s.checkNotPaused(ctx, id); err != nil {
		return Feature{}, err
	}
	all, err := s.List(ctx) // one that was only just shared gets its id here
	if err != nil {
		return Feature{}, err
	}
	ids := xslices.Map(all, func(f Feature) string { return f.ID })
	if at := slices.Index(ids, id); at >= 0 {
		return all[at], nil
	}
	if len(ids) == 0 {
		return Feature{}, fmt.Errorf("feature %q %w; none is saved yet", id, ErrNotFound)
	}
	return Feature{}, fmt.Errorf("feature %q %w; %s", id, ErrNotFound, blueprint.Suggest(id, ids))
}

// featureRow is a feature as it is stored.
type featureRow struct {
	Feature
	current   revisionRow
	position  int
	firstNote string
}

func (r *featureRow) fields() []any {
	return append(r.current.fields(), &r.ID, &r.position, &r.Hidden, &r.Archived, &r.Group, &r.Shown, &r.Unlisted, &r.firstNote, &r.TeamID, &r.Released)
}

func (r *featureRow) decode() error {
	current, err := r.current.decode(r.ID)
	if err != nil {
		return err
	}
	r.Revision, r.Content, r.Updated, r.Template = current.Revision, current.Content, current.Saved, templateOf(r.ID, r.firstNote)
	r.Title, r.Description, r.App = r.Spec.Title, r.Spec.Description, r.Spec.App
	return nil
}

// own gives the features of which the member is the author.
func (s *Features) own(ctx context.Context, where string, args ...any) ([]featureRow, error) {
	rows, err := sqlite.Collect(ctx, s.db, (*featureRow).fields,
		`SELECT `+revisionColumns+`, id, position, hidden, archived, group_name, shown_at IS NOT NULL, unlisted,
			(SELECT note FROM revisions WHERE member = f.member AND feature_id = f.id AND revision = 1),
			coalesce(id || '~' || (SELECT number FROM members WHERE key = f.member), ''), coalesce(s.released, 0)
		FROM features f JOIN revisions r ON r.member = f.member AND r.feature_id = f.id AND r.revision = f.revision
		LEFT JOIN shares s ON s.member = f.member AND s.feature_id = f.id
			AND EXISTS (SELECT 1 FROM share_recipients WHERE member = f.member AND feature_id = f.id)
		WHERE f.member = ? `+where, append([]any{s.member}, args...)...)
	for i := range rows {
		if err := rows[i].decode(); err != nil {
			return nil, err
		}
	}
	return rows, err
}

func (s *Features) orderedIDs(ctx context.Context, q sqlite.Querier) ([]string, error) {
	return sqlite.Strings(ctx, q, "SELECT id FROM features WHERE member = ? AND NOT unlisted ORDER BY position", s.member)
}

// TemplateNote is the first note of a feature that began as a template. Its id is the template's name.
const TemplateNote = "Added from a template"

var copyNumber = regexp.MustCompile(`-\d+$`)

// templateOf goes by a feature's id, since no revision changes that.
func templateOf(id, firstNote string) string {
	if firstNote != TemplateNote {
		return ""
	}
	return copyNumber.ReplaceAllString(id, "")
}

// Create saves revision 1 of a new feature, last in the order. If the id wanted is taken, a number is added to it.
// The caller has checked the blueprint.
func (s *Features) Create(ctx context.Context, wantedID string, content Content, note string) (Feature, error) {
	var id string
	err := sqlite.Transact(ctx, s.db, nil, func(tx *sql.Tx) (err error) {
		if id, _, err = s.insert(ctx, tx, wantedID); err != nil {
			return err
		}
		return s.insertRevision(ctx, tx, id, 1, content, note)
	})
	return s.saved(ctx, id, 1, err)
}

func (s *Features) insert(ctx context.Context, tx *sql.Tx, wantedID string) (id string, position int, err error) {
	taken, err := s.orderedIDs(ctx, tx)
	if err != nil {
		return "", 0, err
	}
	id = wantedID
	for n := 2; slices.Contains(taken, id); n++ {
		id = wantedID + "-" + strconv.Itoa(n)
	}
	_, err = tx.ExecContext(ctx, "INSERT INTO features (member, id, revision, position) VALUES (?, ?, 1, ?)", s.member, id, len(taken))
	return id, len(taken), err
}

// SetHidden takes a feature out of every page, or puts it back.
func (s *Features) SetHidden(ctx context.Context, id string, hidden bool) error {
	return s.set(ctx, "UPDATE features SET hidden = ? WHERE member = ? AND id = ?", hidden, id)
}

// SetArchived puts a feature away with its history, or brings it back.
func (s *Features) SetArchived(ctx context.Context, id string, archived bool) error {
	return s.set(ctx, "UPDATE features SET archived = ? WHERE member = ? AND id = ?", archived, id)
}

// SetGroup puts a feature in a group, or with no name leaves that to the default.
func (s *Features) SetGroup(ctx context.Context, id, name string) error {
	return s.set(ctx, "UPDATE features SET group_name = ? WHERE member = ? AND id = ?", name, id)
}

func (s *Features) set(ctx context.Context, statement string, value any, id string) error {
	if _, err := s.Get(ctx, id); err != nil {
		return err
	}
	_, err := s.db.ExecContext(ctx, statement, value, s.member, id)
	return err
}

// Reorder puts the named features first, in that order. The others follow as they stood.
func (s *Features) Reorder(ctx context.Context, first []string) error {
	for _, id := range first {
		if _, err := s.Get(ctx, id); err != nil {
			return err
		}
	}
	rank := func(id string) int {
		if i := slices.Index(first, id); i >= 0 {
			return i
		}
		return len(first)
	}
	return sqlite.Transact(ctx, s.db, nil, func(tx *sql.Tx) error {
		ids, err := s.orderedIDs(ctx, tx)
		if err != nil {
			return err
		}
		slices.SortStableFunc(ids, func(a, b string) int { return rank(a) - rank(b) })
		for position, id := range ids {
			if _, err := tx.ExecContext(ctx, "UPDATE features SET position = ? WHERE member = ? AND id = ?", position, s.member, id); err != nil {
				return err
			}
		}
		return nil
	})
}
