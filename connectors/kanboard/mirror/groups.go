package mirror

import (
	"cmp"
	"context"
	"slices"

	"graft/connectors/kanboard/rpc"
	"graft/engine/table"
)

// groups is the part that has every group with its members.
const groups Part = "groups"

// A scan for members ends at this many ids in a row that are in no group, and one for names at so many that are no project.
const (
	maxUserGap    = 5000
	maxProjectGap = 200
)

// Group is a group of users.
type Group struct {
	ID      rpc.Int  `json:"id"`
	Name    rpc.Text `json:"name"`
	Size    rpc.Int  `json:"nb_users"`
	Members []int64  `json:",omitempty"` // in ascending order
}

func (index *Index) forgetGroups() {
	index.Groups = nil
	delete(index.Marks, groups)
}

const groupsHidden = "Kanboard shows who is in a group only to administrators"

// groupGaps says why there are no groups to show, if there is a reason.
func (index *Index) groupGaps(user User) []table.Gap {
	reason := ""
	switch mark := index.Marks[groups]; {
	case !user.maySeeGroups():
		reason = groupsHidden
	case !index.ByReader:
		reason = "Graft reads them only with a reader token, which graft connect can add"
	case mark.failed():
		reason = mark.Fault
	default:
		return nil
	}
	return []table.Gap{{Name: "Groups", Reason: reason}}
}

// fetchGroups avoids getGroupMembers and getAllUsers, which give each user's password hash and tokens.
// It asks instead for the groups of one user id after another, and for the names of each project's users.
func (u *updater) fetchGroups(j job) fetch {
	var found []Group
	var names []rpc.Map
	return fetch{
		job: j, costs: groups,
		read: func(ctx context.Context, client *caller) (rpc.Timing, error) {
			listing, err := client.scan(ctx, []rpc.Call{{Method: "getAllGroups", Result: &found}})
			if err != nil || len(found) == 0 {
				return listing, err
			}
			slices.SortFunc(found, func(a, b Group) int { return cmp.Compare(a.ID, b.ID) })
			if err := findMembers(ctx, client, found, &listing); err != nil {
				return listing, err
			}
			names, err = projectUsers(ctx, client, &listing)
			return listing, err
		},
		keep: func(Mark) error {
			u.index.Groups = found
			for _, people := range names {
				u.index.learnNames(people)
			}
			return nil
		},
	}
}

// scanIDs calls a procedure for the ids from first on, a batch of them, and adds the time to total.
func scanIDs[T any](ctx context.Context, client *caller, method, param string, first int64, total *rpc.Timing) ([]T, error) {
	results, calls := make([]T, scanBatch), make([]rpc.Call, scanBatch)
	for i := range calls {
		calls[i] = rpc.Call{Method: method, Params: rpc.Params{param: first + int64(i)}, Result: &results[i]}
	}
	timing, err := client.scan(ctx, calls)
	total.Took += timing.Took
	return results, err
}

// findMembers goes on until each group has as many members as Kanboard counted.
func findMembers(ctx context.Context, client *caller, all []Group, total *rpc.Timing) error {
	byID := map[rpc.Int]*Group{}
	for i := range all {
		byID[all[i].ID] = &all[i]
	}
	incomplete := func(g Group) bool { return len(g.Members) < int(g.Size) }
	var lastMember int64
	for first := int64(1); slices.ContainsFunc(all, incomplete); first += scanBatch {
		if first > lastMember+maxUserGap {
			return &rpc.Error{Cause: rpc.ErrServer, Message: "not all of their members were found; they may have changed while Graft read them"}
		}
		memberships, err := scanIDs[[]Group](ctx, client, "getMemberGroups", "user_id", first, total)
		if err != nil {
			return err
		}
		for i, joined := range memberships {
			for _, listed := range joined {
				if group := byID[listed.ID]; group != nil {
					lastMember = first + int64(i)
					group.Members = append(group.Members, lastMember)
				}
			}
		}
	}
	return nil
}

// projectUsers names the users of every project, which an administrator may see whether or not they are a member.
func projectUsers(ctx context.Context, client *caller, total *rpc.Timing) (names []rpc.Map, err error) {
	lastProject := slices.Max(append(client.viewer().projects, 0))
	for first := int64(1); first <= lastProject+maxProjectGap; first += scanBatch {
		projects, err := scanIDs[rpc.Map](ctx, client, "getProjectUsers", "project_id", first, total)
		if err != nil {
			return nil, err
		}
		for i, people := range projects {
			if len(people) > 0 {
				names, lastProject = append(names, people), max(lastProject, first+int64(i))
			}
		}
	}
	return names, nil
}
