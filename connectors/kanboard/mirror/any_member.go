package mirror

import (
	"maps"
	"slices"

	"graft/engine/table"
	"graft/internal/xslices"
)

// ForAnyMember is the copy without what the user sees only as a manager or an administrator of the application.
func (c *Copy) ForAnyMember() *Copy {
	if c.Profile.Me.rank() == 0 {
		return c
	}
	plain := *c
	plain.Profile.Me.Role, plain.Version = userRole, c.Version+" for any member"
	if len(c.Groups) > 0 {
		plain.Groups, plain.Gaps = nil, append(slices.Clip(c.Gaps), table.Gap{Name: "Groups", Reason: groupsHidden})
	}
	plain.Projects = xslices.Map(c.Projects, func(p LoadedProject) LoadedProject {
		if comments, read := p.Details[Comments]; read {
			p.Details = maps.Clone(p.Details)
			p.Details[Comments] = readableBy(userRole, slices.Clone(comments))
		}
		return p
	})
	return &plain
}
