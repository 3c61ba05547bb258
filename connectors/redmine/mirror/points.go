package mirror

import (
	"context"
	"maps"
	"slices"
	"sync"

	"graft/connectors/redmine/rest"
)

// Points may be a key/value list, of which the API gives only an item's id. The number that the item stands for is its name.

// pointsInUse has, for each field of points, an issue for each of its values.
type pointsInUse map[int64]map[string]int64

func (s *state) pointsInUse(w Wants) pointsInUse {
	inUse := pointsInUse{}
	for issue := range s.Issues.All() {
		at := slices.IndexFunc(issue.Custom, rest.CustomField.HoldsPoints)
		if at < 0 || !w.covers(issue) {
			continue
		}
		field := issue.Custom[at]
		if inUse[field.ID] == nil {
			inUse[field.ID] = map[string]int64{}
		}
		inUse[field.ID][field.Value[0]] = issue.ID
	}
	return inUse
}

func (p pointsInUse) fields() []int64 { return slices.Sorted(maps.Keys(p)) }

// withNewItems lists the key/value lists of which an issue holds an item whose name is not read yet.
func (p pointsInUse) withNewItems(answers Answers[map[string]string]) (fields []int64) {
	for field, values := range p {
		answer := answers[field]
		for value := range values {
			if _, named := answer.Value[value]; !named && answer.Value != nil && answer.Failure == "" {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

func (u *update) pointsSteps() []step {
	answers, earlier := u.Lists.Points, u.Lists.Points.values()
	inUse := sync.OnceValue(func() pointsInUse { return u.pointsInUse(u.wants) })
	ask := func(ctx context.Context, field int64) (map[string]string, error) {
		return u.readItems(ctx, field, inUse()[field], earlier[field])
	}
	return []step{
		answerStep(u, "points", answers, func() []int64 { return inUse().fields() }, personAge, ask),
		{func() bool { return len(inUse().withNewItems(answers)) > 0 }, func(context.Context) error {
			answers.expire()
			return nil
		}},
	}
}

// readItems names every value, or none if the field is no key/value list. It takes one page for someone who may edit the field.
// A field never changes its format, and history needs the earlier items that no issue holds any longer.
func (u *update) readItems(ctx context.Context, field int64, issues map[string]int64, earlier map[string]string) (map[string]string, error) {
	names := map[string]string{}
	for _, value := range slices.Sorted(maps.Keys(issues)) {
		if _, named := names[value]; named {
			continue
		}
		more, err := u.Client.ListItems(ctx, issues[value], field, value)
		switch {
		case err != nil || more == nil && len(names) == 0 && earlier == nil:
			return nil, err
		case more == nil:
			return nil, u.Client.Unexpected("an issue's page lacks its points")
		}
		maps.Copy(names, more)
	}
	all := map[string]string{}
	maps.Copy(all, earlier)
	maps.Copy(all, names)
	return all, nil
}

func (c *Copy) addPoints(w Wants) {
	inUse, asOf := c.pointsInUse(w), c.AsOf // the names of the items do not date a view
	addAnswers(c, "Points", c.Lists.Points, inUse.fields(), func(id int64) string { return "#" + decimal(id) })
	c.AsOf, c.Whole = asOf, c.Whole && len(inUse.withNewItems(c.Lists.Points)) == 0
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
func (c *Copy) PointsItems() map[int64]map[string]string {
	items := c.Lists.Points.values()
	maps.DeleteFunc(items, func(_ int64, names map[string]string) bool { return names == nil })
	return items
}
