package redmine

import (
	"context"
	"slices"
	"strconv"
	"time"

	"graft/connectors"
	"graft/connectors/redmine/mirror"
	"graft/connectors/redmine/rest"
)

// On SQLite, Redmine gives the id of its newest record to the next once that is deleted. A time of creation tells the two apart.

// datedEntities has what to read for the entities whose records have such a time.
var datedEntities = map[string]mirror.Wants{Tasks: {Issues: true, Closed: true}, Projects: {}, Versions: {Versions: true}}

// createdAt is in Unix seconds, and 0 if the copy lacks the record.
func createdAt(kept *mirror.Copy, entity string, id int64) int64 {
	switch entity {
	case Tasks:
		if issue := kept.Issues.Get(id); issue != nil {
			return issue.Created
		}
	case Projects:
		if project := kept.Directory.Project(id); project != nil {
			return project.CreatedOn.Unix()
		}
	case Versions:
		versions, _ := kept.Versions()
		if at := slices.IndexFunc(versions, func(v rest.Version) bool { return v.ID == id }); at >= 0 {
			return versions[at].CreatedOn.Unix()
		}
	}
	return 0
}

// Witnesses implements connectors.Continuity.
func (c *Connector) Witnesses(_ context.Context, entity string, id int64) ([]connectors.Witness, error) {
	created := createdAt(c.mirror.Copy(datedEntities[entity], false), entity, id)
	if created == 0 {
		return nil, nil
	}
	return []connectors.Witness{{Record: id, Fact: strconv.FormatInt(created, 10)}}, nil
}

// Unreplaced implements connectors.Continuity. A record with no time of creation, such as a status, is taken to have been renamed.
func (c *Connector) Unreplaced(ctx context.Context, entity string, id int64, witnesses []connectors.Witness, since time.Time) (bool, error) {
	wants, dated := datedEntities[entity]
	if !dated {
		return true, nil
	}
	asked := wants
	asked.Closed = false // one that is closed is among the changes, if it is not kept already
	if err := c.mirror.Sync(ctx, asked, connectors.Recent); err != nil {
		return false, markRefusal(err)
	}
	created := createdAt(c.mirror.Copy(wants, false), entity, id)
	if len(witnesses) > 0 {
		return witnesses[0].Fact == strconv.FormatInt(created, 10), nil
	}
	return created != 0 && created <= since.Unix(), nil
}
