package kanboard

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"graft/connectors"
	"graft/connectors/donecolumns"
	"graft/connectors/kanboard/done"
	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
	"graft/engine/table"
	"graft/engine/view"
	"graft/internal/xslices"
)

// doneRule says which columns count as done: the owner's choice for the project, else the account's list, else the name.
type doneRule struct {
	named  []string
	chosen map[rpc.Int]map[string]bool
	last   map[rpc.Int]rpc.Text
}

func (c *Connector) doneRule(choices map[int64]donecolumns.Choice, kept *mirror.Copy, wants mirror.Wants) doneRule {
	rule := doneRule{xslices.Map(c.account.DoneColumns, stageKey), map[rpc.Int]map[string]bool{}, map[rpc.Int]rpc.Text{}}
	for _, p := range kept.Projects {
		rule.last[p.ID] = p.LastColumn(wants)
		if choice := choices[int64(p.ID)]; choice.Project == string(p.Name) {
			rule.chosen[p.ID] = choice.Columns
		}
	}
	return rule
}

func (r doneRule) counts(project rpc.Int, column rpc.Text) bool {
	if counts, chosen := r.chosen[project][string(column)]; chosen {
		return counts
	}
	if len(r.named) > 0 {
		return slices.Contains(r.named, stageKey(string(column)))
	}
	meaning := done.MeaningOf(string(column))
	return meaning == done.Finished || meaning == done.FinishedIfLast && column == r.last[project]
}

// Boards implements connectors.DoneColumns.
func (c *Connector) Boards(ctx context.Context) ([]connectors.ProjectBoard, error) {
	wants := mirror.Wants{Parts: []mirror.Part{mirror.Columns}}
	if err := c.sync(ctx, wants, connectors.Recent); err != nil {
		return nil, err
	}
	choices, err := c.doneChoices.All(ctx)
	if err != nil {
		return nil, err
	}
	kept := c.mirror.Copy(wants)
	rule := c.doneRule(choices, kept, wants)
	return xslices.Map(kept.Projects, func(p mirror.LoadedProject) connectors.ProjectBoard { return boardOf(p, rule, kept.Gaps) }), nil
}

func boardOf(p mirror.LoadedProject, rule doneRule, gaps []table.Gap) connectors.ProjectBoard {
	board := connectors.ProjectBoard{Project: int64(p.ID), Name: string(p.Name), Chosen: rule.chosen[p.ID] != nil, Columns: []connectors.BoardColumn{}}
	gap := slices.IndexFunc(gaps, func(gap table.Gap) bool { return gap.Name == board.Name })
	if !p.Described && gap >= 0 {
		board.Trouble = gaps[gap].Reason
		return board
	}
	columns := slices.SortedFunc(slices.Values(p.Listed[mirror.Columns]), func(x, y mirror.Grouping) int { return cmp.Compare(x.Position, y.Position) })
	for _, column := range columns {
		board.Columns = append(board.Columns, connectors.BoardColumn{Name: string(column.Name), Done: rule.counts(p.ID, column.Name)})
	}
	return board
}

// ChooseDone implements connectors.DoneColumns.
func (c *Connector) ChooseDone(ctx context.Context, project int64, columns []string) error {
	if columns == nil {
		return c.doneChoices.Forget(ctx, project)
	}
	need := witnessNeed(OpenTasks, Projects)
	need.Fields, need.Page, need.PageOnly = append(need.Fields, table.FieldName{Entity: Columns}), view.Page{"project": project}, true
	if err := c.Sync(ctx, need, connectors.Recent); err != nil {
		return err
	}
	kept := c.mirror.Copy(wantsOf(need))
	if len(kept.Projects) == 0 || !kept.Projects[0].Described {
		return fmt.Errorf("project #%d cannot be read, so nothing was changed", project)
	}
	witnesses, err := c.witnesses(ctx, need, Projects, project, time.Time{})
	if err != nil {
		return err
	}
	p := kept.Projects[0]
	// Never nil, for which Unreplaced would sync, and so reach followRenames again.
	choice := donecolumns.Choice{Columns: map[string]bool{}, Project: string(p.Name), Witnesses: append([]connectors.Witness{}, witnesses...)}
	for _, column := range p.Listed[mirror.Columns] {
		choice.Columns[string(column.Name)] = slices.Contains(columns, string(column.Name))
	}
	for _, name := range columns {
		if !choice.Columns[name] {
			return fmt.Errorf("%s has no column %q, so nothing was changed", p.Name, name)
		}
	}
	return c.doneChoices.Save(ctx, project, choice)
}

// followRenames settles each choice whose project has another name now. It stays with a project that still has
// one of its tasks. Otherwise that project was deleted, and another was given its id.
func (c *Connector) followRenames(ctx context.Context, wants mirror.Wants) error {
	choices, err := c.doneChoices.All(context.WithoutCancel(ctx))
	if err != nil || len(choices) == 0 {
		return err
	}
	for _, p := range c.mirror.Copy(wants).Projects {
		choice, chosen := choices[int64(p.ID)]
		if !chosen || !p.Described || choice.Project == string(p.Name) {
			continue
		}
		if err := c.followRename(ctx, p.ProjectRecord, choice); err != nil {
			return err
		}
	}
	return nil
}

func (c *Connector) followRename(ctx context.Context, p mirror.ProjectRecord, choice donecolumns.Choice) error {
	same, err := c.Unreplaced(ctx, Projects, int64(p.ID), choice.Witnesses, time.Time{})
	if err != nil {
		return err
	}
	if !same {
		return c.doneChoices.Forget(ctx, int64(p.ID))
	}
	choice.Project = string(p.Name)
	return c.doneChoices.Save(ctx, int64(p.ID), choice)
}
