package edit

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"graft/blueprint"
	"graft/connectors/params"
	"graft/connectors/redmine/rest"
	"graft/internal/xslices"
)

// Choices lists the values of a parameter that are valid for every one of the records that the user may change.
// Across projects, a category or a version is chosen by its name.
func (w *Writer) Choices(ctx context.Context, action, param string, records []blueprint.ID) ([]blueprint.Choice, error) {
	kind, known := w.account.Catalog().Action(action)
	if !known || !slices.ContainsFunc(kind.Params, func(p blueprint.Param) bool { return p.Name == param && p.HasChoices() }) {
		return nil, fmt.Errorf("the action %.60q lists no choices for %.60q", action, param)
	}
	s, ids := w.session(ctx), xslices.Map(records, blueprint.ID.Number)
	s.me()
	if kind.Key == "task" {
		s.loadIssues(ids)
	}
	if actions[action].setsStatus {
		s.loadDetails(ids)
	}
	var issues []rest.Issue
	for _, id := range ids {
		if issue, refusal := s.locate(kind.Key, id); refusal == nil && s.permitted(issue, actions[action]) {
			issues = append(issues, issue)
		}
	}
	if len(issues) == 0 && s.err == nil {
		return nil, fmt.Errorf("you may not change any %s of those chosen", kind.Key)
	}
	var common []blueprint.Choice
	severalProjects := slices.ContainsFunc(issues, func(i rest.Issue) bool { return i.Project != issues[0].Project })
	for i, issue := range issues {
		own := s.choices(issue, param, severalProjects)
		if i == 0 {
			common = own
		}
		common = xslices.Filter(common, func(c blueprint.Choice) bool { return slices.Contains(own, c) })
	}
	if s.err != nil {
		return nil, s.err
	}
	return common, nil
}

func (s *session) choices(issue rest.Issue, param string, severalProjects bool) (choices []blueprint.Choice) {
	byName := func(name string) blueprint.Choice { return blueprint.Choice{Value: name, Label: name} }
	switch param {
	case "description":
		return []blueprint.Choice{{Value: plain(issue.Description)}}
	case "label":
		return xslices.Map(linkLabels(), byName)
	case "name":
		writable := xslices.Filter(issue.CustomFields, func(f rest.CustomField) bool {
			return s.checkWritable(issue, map[string]string{keyCustom + formatInt(f.ID): ""}) == nil
		})
		return xslices.Map(xslices.Map(writable, customName), byName)
	case "other", "parent":
		others := xslices.Filter(s.openIssues(issue.Project.ID, url.Values{}), func(o option) bool { return o.ID != issue.ID })
		return xslices.Map(others, func(o option) blueprint.Choice {
			return blueprint.Choice{Value: o.ID, Label: "#" + formatInt(o.ID) + " " + params.Quoted(o.Name)}
		})
	case "progress":
		for tenths := range int64(11) {
			choices = append(choices, blueprint.Choice{Value: float64(tenths) / 10, Label: formatInt(10*tenths) + "%"})
		}
		return choices
	case "priority":
		for i, o := range s.priorities(issue) {
			if o.usable {
				choices = append(choices, blueprint.Choice{Value: int64(i + 1), Label: o.Name})
			}
		}
		return choices
	}
	key := param
	if alias, has := map[string]string{"stage": "column", "swimlane": "version"}[param]; has {
		key = alias
	}
	options := s.usableOptions(issue, key)
	if key == "column" && issue.ID != 0 {
		options = xslices.Filter(options, func(o option) bool { return s.checkWorkflow(issue.ID, formatInt(o.ID)) == nil })
	}
	if param == "stage" || severalProjects && slices.Contains([]string{"version", "category", "activity"}, key) {
		return xslices.Map(xslices.Map(options, optionName), byName)
	}
	return xslices.Map(options, func(o option) blueprint.Choice { return blueprint.Choice{Value: o.ID, Label: label(options, o)} })
}
