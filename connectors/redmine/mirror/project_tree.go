package mirror

import (
	"context"
	"net/url"
	"slices"

	"graft/connectors/redmine/rest"
)

// The API names no parent that the user cannot see, but Redmine's lists of issues still reach past such a project.

// Above gives the nearest project above one that the user can see, or 0.
func (s *state) Above(id int64) int64 {
	project := s.Directory.Project(id)
	switch {
	case project == nil:
		return 0
	case project.Parent.ID != 0:
		return project.Parent.ID
	case s.Directory.Project(s.Lists.Ancestors.Value[id]) == nil:
		return 0
	}
	return s.Lists.Ancestors.Value[id]
}

// mayHideLinks says that a project without a known parent comes after another, and so may be below it.
func (d *Directory) mayHideLinks() bool {
	return len(d.Tree) > 1 && slices.ContainsFunc(d.Tree[1:], func(id int64) bool { return d.Project(id).Parent.ID == 0 })
}

func (u *update) areAncestorsDue() bool {
	age := lifetime(2*len(u.Lists.Ancestors.Value), agePerCall)
	return u.Lists.Ancestors.isDue(u.now, age) && u.Directory.mayHideLinks()
}

// readAncestors goes down the tree. What is above a project is the one before it, or is above that one too.
func (u *update) readAncestors(ctx context.Context) error {
	began, tree := u.Now(), u.Directory.Tree
	children, err := rest.List[rest.Ref](ctx, u.Client, "projects.json", "projects", url.Values{"status": visibleProjects["status"], "parent_id": {"*"}})
	if err != nil {
		return err
	}
	ancestors, nextToTry := map[int64]int64{}, map[int64]int64{}
	for at, id := range tree {
		nextToTry[id] = u.Directory.Project(id).Parent.ID
		if at == 0 || nextToTry[id] != 0 || !slices.ContainsFunc(children, func(child rest.Ref) bool { return child.ID == id }) {
			continue
		}
		var candidates []int64
		for above := tree[at-1]; above != 0 && !slices.Contains(candidates, above); above = nextToTry[above] {
			candidates = append(candidates, above)
		}
		issue, err := u.issueBelow(ctx, tree[at:])
		if err != nil {
			return err
		}
		if issue == 0 { // nothing shows where it is, so it rules out no project for those after it
			ancestors[id], nextToTry[id] = 0, tree[at-1]
			continue
		}
		if ancestors[id], err = u.firstToList(ctx, candidates, issue); err != nil {
			return err
		}
		nextToTry[id] = ancestors[id]
	}
	u.Lists.Ancestors = Answer[map[int64]int64]{mark: mark{Read: began}, Value: ancestors}
	return nil
}

// issueBelow finds an issue in the first project of a part of the tree, or in its subprojects.
func (u *update) issueBelow(ctx context.Context, tree []int64) (int64, error) {
	for at, id := range tree {
		if at > 0 && !slices.Contains(tree[:at], u.Directory.Project(id).Parent.ID) {
			break
		}
		if issue, err := u.listedIn(ctx, id, url.Values{}); issue != 0 || err != nil {
			return issue, err
		}
	}
	return 0, nil
}

func (u *update) firstToList(ctx context.Context, projects []int64, issue int64) (int64, error) {
	for _, project := range projects {
		if listed, err := u.listedIn(ctx, project, url.Values{"issue_id": {decimal(issue)}}); listed != 0 || err != nil {
			return project, err
		}
	}
	return 0, nil
}

// listedIn gives an issue that a filter finds in a project or below it, however Redmine is set, or 0.
func (u *update) listedIn(ctx context.Context, project int64, filter url.Values) (int64, error) {
	filter.Set("project_id", decimal(project))
	filter.Set("subproject_id", "*")
	filter.Set("status_id", "*")
	filter.Set("limit", "1")
	page, err := rest.GetPage[rest.Issue](ctx, u.Client, "issues.json", "issues", filter)
	switch {
	case isDenied(err):
		return 0, nil
	case err != nil || len(page.Items) == 0:
		return 0, err
	}
	return page.Items[0].ID, nil
}
