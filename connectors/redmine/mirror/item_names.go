package mirror

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"graft/connectors/redmine/rest"
	"graft/internal/xslices"
)

// Of a custom field that holds users, versions or a key/value list's items, the API gives only ids. Their names are in Redmine's pages.

const (
	// maxRenamePages bounds the pages that are read for a field's items that have names already.
	maxRenamePages = 10
	// maxSetPages bounds those that are read for several items at once, of which each issue may have a set of its own.
	maxSetPages = 50
)

// holder is a record whose page shows some items.
type holder struct {
	kind  string
	id    int64
	items rest.Values
}

// itemsInUse has, for each field that may hold ids, a record for each of its values.
type itemsInUse map[int64]map[string]holder

func (in itemsInUse) add(kind string, id int64, field rest.CustomField) {
	isNoID := func(item string) bool { return item[0] == '0' || strings.Trim(item, "0123456789") != "" }
	if len(field.Value) == 0 || slices.ContainsFunc(field.Value, isNoID) {
		return
	}
	if in[field.ID] == nil {
		in[field.ID] = map[string]holder{}
	}
	in[field.ID][field.Value.Text()] = holder{kind, id, field.Value}
}

func (s *state) pointsInUse(w Wants) itemsInUse {
	inUse := itemsInUse{}
	for issue := range s.Issues.All() {
		if at := slices.IndexFunc(issue.Custom, rest.CustomField.HoldsPoints); at >= 0 && w.covers(issue) {
			field := issue.Custom[at]
			field.Value = field.Value[:1]
			inUse.add("issues", issue.ID, field)
		}
	}
	return inUse
}

func (s *state) customInUse(w Wants) itemsInUse {
	inUse := itemsInUse{}
	for issue := range s.Issues.All() {
		for _, field := range issue.Custom {
			if w.IssueCustom && w.covers(issue) {
				inUse.add("issues", issue.ID, field)
			}
		}
	}
	for _, project := range s.Directory.Projects {
		for _, field := range project.CustomFields {
			if w.ProjectCustom {
				inUse.add("projects", project.ID, field)
			}
		}
	}
	return inUse
}

func (in itemsInUse) fields() []int64 { return slices.Sorted(maps.Keys(in)) }

// withNewItems lists the fields of which a record holds an item whose name is not read yet.
func (in itemsInUse) withNewItems(answers Answers[rest.ItemNames]) []int64 {
	return xslices.Filter(in.fields(), func(field int64) bool {
		answer := answers[field]
		return answer.Value != nil && answer.Failure == "" &&
			slices.ContainsFunc(slices.Collect(maps.Values(in[field])), func(h holder) bool { return !answer.Value.Has(h.items) })
	})
}

func (u *update) itemSteps(part string, answers Answers[rest.ItemNames], find func(Wants) itemsInUse) []step {
	earlier, inUse := answers.values(), sync.OnceValue(func() itemsInUse { return find(u.wants) })
	ask := func(ctx context.Context, field int64) (rest.ItemNames, error) {
		return u.readItems(ctx, field, inUse()[field], earlier[field])
	}
	return []step{
		answerStep(u, part, answers, func() []int64 { return inUse().fields() }, personAge, ask),
		{func() bool { return len(inUse().withNewItems(answers)) > 0 }, func(context.Context) error {
			for _, field := range inUse().withNewItems(answers) {
				answers[field] = Answer[rest.ItemNames]{mark: mark{Read: answers[field].Read, Stale: true}, Value: answers[field].Value}
			}
			return nil
		}},
	}
}

// readItems names every value, or none if the field has another format. One page names all that the user could choose there.
// A field never changes its format, and history needs the earlier items that no issue holds any longer.
func (u *update) readItems(ctx context.Context, field int64, holders map[string]holder, earlier rest.ItemNames) (rest.ItemNames, error) {
	names, renames, sets := rest.ItemNames{}, 0, 0
	// Lone items come first, since they may name a set. The order is otherwise left to chance, so that each has its turn to be read again.
	for _, h := range slices.SortedFunc(maps.Values(holders), func(a, b holder) int { return cmp.Compare(len(a.items), len(b.items)) }) {
		switch {
		case names.Has(h.items), earlier.Has(h.items) && renames == maxRenamePages:
			continue
		case earlier.Has(h.items):
			renames++
		case len(h.items) > 1 && sets == maxSetPages:
			names[h.items.Text()] = ""
			continue
		case len(h.items) > 1:
			sets++
		}
		more, err := u.Client.ListItems(ctx, h.kind, h.id, field, h.items)
		switch {
		case err != nil || more == nil && len(names) == 0 && earlier == nil:
			return nil, err
		case more == nil:
			return nil, u.Client.Unexpected("a page lacks a custom field")
		}
		maps.Copy(names, more)
	}
	all := rest.ItemNames{}
	maps.Copy(all, earlier)
	maps.Copy(all, names)
	return all, nil
}

func (c *Copy) addItems(kind string, answers Answers[rest.ItemNames], inUse itemsInUse) {
	asOf := c.AsOf // the names of the items do not date a view
	addAnswers(c, kind, answers, inUse.fields(), func(id int64) string { return "#" + decimal(id) })
	c.AsOf, c.Whole = asOf, c.Whole && len(inUse.withNewItems(answers)) == 0
}

// CustomText gives a field's value with names in place of ids, as far as they are known.
func (c *Copy) CustomText(field rest.CustomField) string {
	return c.Lists.Custom[field.ID].Value.Text(field.Value)
}

// PointsText gives what a value of a field of points stands for. known is false for an item of a key/value list that has not been seen.
func (c *Copy) PointsText(field int64, value string) (text string, known bool) {
	answer := c.Lists.Points[field]
	if value == "" || answer.Value == nil && answer.Failure == "" {
		return value, true
	}
	text, known = answer.Value[value]
	return text, known
}

// PointsItems has the names of the items of each field of points that is a key/value list.
func (c *Copy) PointsItems() map[int64]rest.ItemNames {
	items := c.Lists.Points.values()
	maps.DeleteFunc(items, func(_ int64, names rest.ItemNames) bool { return names == nil })
	return items
}
