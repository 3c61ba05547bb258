package redmine

import (
	"context"
	"fmt"
	"slices"

	"graft/connectors"
	"graft/connectors/donecolumns"
	"graft/connectors/redmine/mirror"
)

// allProjects is the one board that the owner chooses for, since all projects share the statuses.
const allProjects = 0

// doneRule has the names of the open statuses that the owner counts as done, such as Resolved. A closed status always does.
type doneRule []string

// doneRule is given even when time has run out, like all that is kept.
func (c *Connector) doneRule(ctx context.Context) (rule doneRule, err error) {
	choices, err := c.doneChoices.All(context.WithoutCancel(ctx))
	for name, counts := range choices[allProjects].Columns {
		if counts {
			rule = append(rule, name)
		}
	}
	slices.Sort(rule)
	return rule, err
}

// doneStatuses has the ids of those that count as done.
func (r doneRule) doneStatuses(directory *mirror.Directory) map[int64]bool {
	done := map[int64]bool{}
	for _, status := range directory.Statuses {
		done[status.ID] = status.Closed || slices.Contains(r, status.Name)
	}
	return done
}

// Boards implements connectors.DoneColumns. It offers only the open statuses.
func (c *Connector) Boards(ctx context.Context) ([]connectors.ProjectBoard, error) {
	directory, err := c.Directory(ctx)
	if err != nil {
		return nil, err
	}
	rule, err := c.doneRule(ctx)
	board := connectors.ProjectBoard{Project: allProjects, Name: c.catalog.Title, Chosen: len(rule) > 0, Columns: []connectors.BoardColumn{}}
	for _, status := range directory.Statuses {
		if !status.Closed {
			board.Columns = append(board.Columns, connectors.BoardColumn{Name: status.Name, Done: slices.Contains(rule, status.Name)})
		}
	}
	return []connectors.ProjectBoard{board}, err
}

// ChooseDone implements connectors.DoneColumns.
func (c *Connector) ChooseDone(ctx context.Context, project int64, columns []string) error {
	if project != allProjects {
		return fmt.Errorf("all of Redmine's projects share their statuses, so project #%d cannot have its own that count as done", project)
	}
	if len(columns) == 0 {
		return c.doneChoices.Forget(ctx, allProjects)
	}
	directory, err := c.Directory(ctx)
	if err != nil {
		return err
	}
	choice := donecolumns.Choice{Columns: map[string]bool{}}
	for _, status := range directory.Statuses {
		choice.Columns[status.Name] = slices.Contains(columns, status.Name)
	}
	for _, name := range columns {
		if !choice.Columns[name] {
			return fmt.Errorf("there is no status %q in Redmine, so nothing was changed", name)
		}
	}
	return c.doneChoices.Save(ctx, allProjects, choice)
}
