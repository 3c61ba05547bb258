package blueprint

import (
	"maps"
	"slices"
)

// Watch makes a feature speak first. Which of Query, Schedule and Change it has decides what it does.
type Watch struct {
	ID       string         `json:"id" jsonschema_description:"What the watch has seen is kept under it, so keep it from one revision to the next."`
	Title    string         `json:"title" jsonschema_description:"The heading of its notices, such as 'Newly overdue'."`
	Query    string         `json:"query,omitempty" jsonschema_description:"The query or entity whose new rows it tells of."`
	Schedule string         `json:"schedule,omitempty" jsonschema_description:"A cron expression in the user's zone, such as '0 9 * * 1'. At those times the feature is sent as a digest."`
	Change   map[string]any `json:"change,omitempty" jsonschema_description:"Makes it a rule, which opens one review of this change for the new rows. It has the form that graft_propose takes."`
	Key      []string       `json:"key,omitempty" jsonschema_description:"Expressions that tell one row from another. Default: the row's record, or its group's keys."`
}

// ActionOf reads a change in the form that a proposal gives it: the action's name, its values, and maybe compute, on and then.
// What is of the wrong type is left among the values, where checking them finds it.
func ActionOf(change map[string]any) Action {
	action := Action{Set: maps.Clone(change), Compute: map[string]string{}}
	action.Type, _ = change["action"].(string)
	delete(action.Set, "action")
	if on, isText := change["on"].(string); isText {
		action.On = on
		delete(action.Set, "on")
	}
	computed, isObject := change["compute"].(map[string]any)
	for name, source := range computed {
		action.Compute[name], _ = source.(string)
	}
	if isObject {
		delete(action.Set, "compute")
	}
	steps, isList := change["then"].([]any)
	for _, step := range steps {
		further, _ := step.(map[string]any)
		action.Then = append(action.Then, stepOf(further))
	}
	if isList {
		delete(action.Set, "then")
	}
	return action
}

// stepOf reads a further change, which may also have a condition of its own, but no further ones.
func stepOf(change map[string]any) Step {
	action := ActionOf(change)
	step := Step{Type: action.Type, On: action.On, Set: action.Set, Compute: action.Compute}
	if when, isText := change["when"].(string); isText {
		step.When = when
		delete(step.Set, "when")
	}
	if nested, given := change["then"]; given {
		step.Set["then"] = nested
	}
	return step
}

// QueriesBehind lists the queries that a table's rows depend on, itself first if it is one.
func (bp *Blueprint) QueriesBehind(table string) (behind []Query) {
	names := []string{table}
	for next := 0; next < len(names); next++ {
		if own, isOwn := bp.Table(names[next]); isOwn && !slices.Contains(names, own.Each) {
			names = append(names, own.Each)
		}
		for _, q := range bp.Queries {
			if q.ID == names[next] {
				behind = append(behind, q)
				names = append(names, slices.DeleteFunc(q.Sources(), func(source string) bool { return slices.Contains(names, source) })...)
			}
		}
	}
	return behind
}

// OuterPage is the key of the pages that hold all others, such as project. It is empty for an app without pages.
func (c *Catalog) OuterPage() string {
	for _, place := range c.Places {
		if len(place.Page) > 0 {
			return place.Page[0]
		}
	}
	return ""
}
