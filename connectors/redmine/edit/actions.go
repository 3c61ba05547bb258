package edit

import (
	"strings"
	"time"

	"graft/blueprint"
	"graft/connectors/params"
	"graft/connectors/redmine/rest"
	"graft/review"
)

// action is how one of the catalog's action types is carried out.
type action struct {
	// permissions are those of which the user needs one. Nil stands for editing the issue.
	permissions []string
	setsStatus  bool
	// more reads the values that only this action needs. It may be nil.
	more func(s *session, issue rest.Issue, change blueprint.Change) review.Values
	// aim fills in the values that the draft is to write, or says why Redmine should not be asked.
	aim func(*draft) *review.Refusal
	// explain adds what the owner should know first. It may be nil.
	explain func(*draft)
	// request is the one write. Nil stands for setting the issue's fields.
	request func(*attempt) request
	// undo is the change that restores the values before an order; nil when there is none.
	undo func(s *session, order review.Order, before review.Values) blueprint.Change

	// matches is set for an action that creates a record. It lists the user's records that are like the one ordered.
	matches func(*attempt) []int64
	// made tells of the record that was created, and how to take it back.
	made func(a *attempt, id int64, seen *review.Observation)
}

// request is a call that changes something.
type request struct {
	method, path string
	body         map[string]any
}

var actions = map[string]action{
	"reassign":        setPicked("owner", "owner"),
	"set_version":     setPicked("version", "version"),
	"move_swimlane":   setPicked("swimlane", "version"),
	"set_tracker":     setPicked("tracker", "tracker"),
	"set_category":    setPicked("category", "category"),
	"set_title":       setTitle,
	"set_description": setDescription,
	"set_priority":    setPriority,
	"set_estimated":   setEstimated,
	"set_progress":    setProgress,
	"set_parent":      setParent,
	"set_custom":      setCustom,
	"set_score":       setScore,

	"set_due":     onDates(setDates(map[string]string{"date": "due"})),
	"set_start":   onDates(setDates(map[string]string{"date": "started"})),
	"set_dates":   onDates(setDates(map[string]string{"start": "started", "due": "due"})),
	"shift_due":   onDates(shiftDates("due")),
	"shift_start": onDates(shiftDates("started")),
	"shift_dates": onDates(shiftDates("started", "due")),
	"clear_due":   onDates(clearDate("due")),
	"clear_start": onDates(clearDate("started")),

	"move_column": onStatus(aimAtOption("column", "column")),
	"move_stage":  onStatus(aimAtOption("stage", "column")),
	"close":       onStatus(firstStatus(true)),
	"reopen":      onStatus(firstStatus(false)),

	"add_link":    addLink,
	"remove_link": removeLink,
	"unlink":      unlink,

	"comment":           addNote,
	"remove_comment":    removeNote,
	"log_time":          logTime,
	"remove_time_entry": removeTimeEntry,
	"create_task":       createIssue,
	"create_subtask":    createIssue,
}

const (
	maxWhole = 1<<31 - 1
	// maxShift is a hundred years, in days.
	maxShift = 36525
)

// Rules says which values Redmine can hold.
var Rules = params.Rules{
	App: "Redmine",
	Numbers: map[string]params.Range{
		"days":      {Low: -maxShift, High: maxShift},
		"delay":     {Low: -maxShift, High: maxShift},
		"priority":  {Low: 1, High: maxWhole},
		"score":     {Low: -maxWhole, High: maxWhole, Fractions: true},
		"hours":     {High: 1_000_000, Fractions: true},
		"estimated": {High: 1_000_000, Fractions: true},
		"progress":  {High: 1, Fractions: true},
		"id":        {Low: 1, High: maxWhole},
	},
	Lengths: map[string]int{"title": 255, "name": 255, "stage": 255, "label": 255, "comment": 1024},
	Time:    toDay,
	// The parameter "as" is how Graft left the record, so that one which has changed since is not deleted.
	UndoOnly: []blueprint.ActionType{
		{Name: "unlink", Label: "Remove link", Entity: "tasks", Key: "task", Params: []blueprint.Param{{Name: "label", Type: blueprint.Text}, {Name: "other", Type: blueprint.RefTo("tasks")}}},
		{Name: "remove_comment", Label: "Remove comment", Entity: "tasks", Key: "task", Params: addedParams},
		{Name: "remove_time_entry", Label: "Remove time entry", Entity: "tasks", Key: "task", Params: addedParams},
	},
}

var addedParams = []blueprint.Param{{Name: "id", Type: blueprint.Number}, {Name: "as", Type: blueprint.Text}}

const firstYear, lastYear = 1900, 9999

// toDay reads a date, a time on the user's clock, or an instant. It gives the day as YYYY-MM-DD.
func toDay(value any, zone *time.Location) (any, *review.Refusal) {
	text, _ := value.(string)
	text = strings.TrimSpace(text)
	if instant, err := time.Parse(time.RFC3339, text); err == nil {
		return dayOf(instant.In(zone))
	}
	for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", "2006-01-02T15:04"} {
		if reading, err := time.Parse(layout, text); err == nil {
			return dayOf(reading)
		}
	}
	return nil, refuse("“{value}” is not a real date. Write a date like 2027-03-10.", "value", params.Quoted(value))
}

func dayOf(t time.Time) (string, *review.Refusal) {
	if t.Year() < firstYear || t.Year() > lastYear {
		return "", refuse("The date would be outside the years {first} to {last}.", "first", formatInt(firstYear), "last", formatInt(lastYear))
	}
	return t.Format(time.DateOnly), nil
}

var (
	refuse = params.Refuse
	merged = params.Merged
)

// change is a change to the issue of an order, with pairs of parameter and value.
func change(order review.Order, action string, pairs ...any) blueprint.Change {
	_, id := recordOf(order)
	values := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		values[pairs[i].(string)] = pairs[i+1]
	}
	return blueprint.Change{Action: action, Record: blueprint.NumberID(id), Values: values}
}
