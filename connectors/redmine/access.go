package redmine

import (
	"context"

	"graft/connectors"
	"graft/connectors/redmine/mirror"
	"graft/connectors/redmine/rest"
	"graft/internal/xslices"
)

// access implements connectors.Access.
type access struct{ *Connector }

// Projects includes the public ones, whose issues Redmine shows to those who are no members.
func (a access) Projects(ctx context.Context) ([]int64, error) {
	directory, err := a.Directory(ctx)
	if err != nil {
		return nil, err
	}
	return xslices.Map(directory.Projects, func(p rest.Project) int64 { return p.ID }), nil
}

func (a access) Role(ctx context.Context, project int64) (connectors.Role, error) {
	directory, err := a.Directory(ctx)
	if err != nil {
		return connectors.NoRole, err
	}
	return roleIn(directory, project), nil
}

// roleIn goes by permissions, since each installation names its roles as it likes.
func roleIn(directory *mirror.Directory, project int64) connectors.Role {
	switch {
	case directory.Project(project) == nil:
		return connectors.NoRole
	case directory.Allows(project, "manage_members"):
		return connectors.Manager
	case directory.Allows(project, "edit_issues"):
		return connectors.Editor
	}
	return connectors.Viewer
}

func (a access) IsAdministrator(ctx context.Context) (bool, error) {
	directory, err := a.Directory(ctx)
	return err == nil && directory.Me.Admin, err
}
