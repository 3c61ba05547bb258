package kanboard

import (
	"context"

	"graft/connectors"
	"graft/connectors/kanboard/mirror"
	"graft/internal/xslices"
)

// access implements connectors.Access.
type access struct{ *Connector }

// Access tells what the account may do at present.
func (c *Connector) Access() connectors.Access { return access{c} }

func (a access) proved(ctx context.Context, wants mirror.Wants) (*mirror.Copy, error) {
	if err := a.mirror.Sync(ctx, wants, connectors.Recent); err != nil {
		return nil, err
	}
	return a.mirror.Copy(wants), nil
}

func (a access) Projects(ctx context.Context) ([]int64, error) {
	if a.member != nil { // every request of a member asks
		return a.member.Projects(ctx)
	}
	kept, err := a.proved(ctx, mirror.Wants{Archived: true})
	if err != nil {
		return nil, err
	}
	return xslices.Map(kept.Projects, func(p mirror.LoadedProject) int64 { return int64(p.ID) }), nil
}

func (a access) Role(ctx context.Context, project int64) (connectors.Role, error) {
	if project <= 0 {
		return connectors.NoRole, nil
	}
	role, listed, err := a.roleIn(ctx, project)
	if err != nil || !listed {
		return connectors.NoRole, err
	}
	return max(projectRoles[role], connectors.Viewer), nil
}

func (a access) roleIn(ctx context.Context, project int64) (role string, listed bool, err error) {
	if a.member != nil {
		return a.member.Role(ctx, project)
	}
	kept, err := a.proved(ctx, mirror.Wants{Only: project, Parts: []mirror.Part{mirror.Role}})
	if err != nil || len(kept.Projects) == 0 {
		return "", false, err
	}
	return kept.Projects[0].Role, true, nil
}

var projectRoles = map[string]connectors.Role{"project-member": connectors.Editor, "project-manager": connectors.Manager}

func (a access) IsAdministrator(ctx context.Context) (bool, error) {
	kept, err := a.proved(ctx, mirror.Wants{})
	if err != nil {
		return false, err
	}
	return userOf(kept.Profile.Me).Administrator, nil
}
