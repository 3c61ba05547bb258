package edit

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"graft/blueprint"
	"graft/internal/xslices"
	"graft/review"
)

const (
	// maxText is the length of a title, comment, description or custom value, in bytes: what MySQL's TEXT holds.
	maxText = 65535
	// maxTag and maxCustomName are the widths of Kanboard's columns, in characters.
	maxTag        = 191
	maxCustomName = 50
	// maxTags is how many tags a new task may be given.
	maxTags = 100
	// maxWhole is the largest score or priority that Kanboard takes.
	maxWhole = 1<<31 - 1
	maxHours = 1_000_000
	// maxShift is a hundred years, in days.
	maxShift = 36525
	// maxQuoted is how many characters of a bad value a refusal repeats.
	maxQuoted = 60
)

// request is a change that is well formed. Whether Kanboard allows it is not yet known.
type request struct {
	blueprint.Change
	kind *blueprint.ActionType
	// args holds each value given: nil, a string, a float64, a time.Time, a []string, or an int64 for an id.
	args map[string]any
	// from is the place in the proposal of the change that it was made for.
	from int
	// needless says that the proposal's other changes do its work.
	needless bool
	// span, if set, is the position that its task has before all of a proposal's reorders, and after them.
	span [2]int
}

func (r request) text(param string) string {
	text, _ := r.args[param].(string)
	return text
}

func (r request) number(param string) float64 {
	n, _ := r.args[param].(float64)
	return n
}

// parseAll makes a request of each change that split gives for one of the changes.
func parseAll(catalog *blueprint.Catalog, changes []blueprint.Change, split func(blueprint.Change) []blueprint.Change, zone *time.Location) ([]request, error) {
	var problems blueprint.Problems
	var requests []request
	for i, change := range changes {
		for _, part := range split(change) {
			r, found := parse(catalog, fmt.Sprintf("/changes/%d", i), part, zone)
			r.from = i
			requests, problems = append(requests, r), append(problems, found...)
			if len(requests) > review.MaxChanges {
				problems.AddSentence("/changes", blueprint.Say("That is more than the {limit} changes that a review holds.", "limit", formatInt(review.MaxChanges)), "propose them in several parts")
				return nil, problems
			}
			if len(found) > 0 {
				break
			}
		}
	}
	return requests, problems.Err()
}

func parse(catalog *blueprint.Catalog, at string, change blueprint.Change, zone *time.Location) (request, blueprint.Problems) {
	if change.Record.Number() > math.MaxInt32 { // more than Kanboard's databases hold
		change.Record = blueprint.ID{}
	}
	if change.Undoing {
		widened := *catalog
		widened.Actions = slices.Concat(catalog.Actions, undoOnly)
		catalog = &widened
	}
	kind, problems := catalog.CheckChange(at, change)
	if kind == nil {
		return request{}, problems
	}
	r := request{Change: change, kind: kind, args: map[string]any{}}
	for _, param := range kind.Params {
		if refusal := r.take(param, zone); refusal != nil {
			problems.AddSentence(at+"/"+param.Name, refusal.Reason, param.Doc)
		}
	}
	if len(problems) == 0 && len(r.args) == 0 && len(kind.Params) > 0 && !kind.Adds {
		names := xslices.Map(kind.Params, func(p blueprint.Param) string { return p.Name })
		problems.AddSentence(at, blueprint.Say("Fill in at least one value."), "give "+strings.Join(names, " or "))
	}
	return r, problems
}

// take reads one parameter into args.
func (r request) take(param blueprint.Param, zone *time.Location) *review.Refusal {
	given, isGiven := r.Values[param.Name]
	if param.Optional && (!isGiven || !param.Clearable && (given == nil || given == "")) {
		return nil
	}
	if !isGiven {
		return refuse("A value is missing.")
	}
	value, refusal := convert(param, given, zone)
	switch {
	case refusal != nil:
		return refusal
	case value == nil && !param.Clearable && !param.Optional:
		return refuse("This value cannot be empty.")
	case value != nil || param.Clearable:
		r.args[param.Name] = value
	}
	return nil
}

// convert checks the form of a value. It gives nil for one that is empty.
func convert(param blueprint.Param, given any, zone *time.Location) (any, *review.Refusal) {
	// Going through JSON leaves one kind of number, however the caller decoded or built the value.
	var value any
	if data, err := json.Marshal(given); err != nil || json.Unmarshal(data, &value) != nil {
		return nil, refuse("“{value}” is not a value that Kanboard can hold.", "value", quoted(given))
	}
	if value == nil {
		return nil, nil
	}
	switch param.Type.Kind {
	case blueprint.KindRef:
		return toReference(value)
	case blueprint.KindTime:
		return toTime(value, zone)
	case blueprint.KindNumber:
		return toNumber(param.Name, value)
	case blueprint.KindList:
		return toTags(value)
	case blueprint.KindBool: // only what writes a report reads one
		return value, nil
	default:
		return toText(param, value)
	}
}

// toReference takes an id, a name, or a reference as a row shows it.
func toReference(value any) (any, *review.Refusal) {
	if row, ok := value.(map[string]any); ok && row["id"] != nil {
		value = row["id"]
	}
	if text, ok := value.(string); ok && strings.TrimSpace(text) != "" && utf8.RuneCountInString(text) <= maxTag {
		return text, nil
	}
	id, ok := value.(float64)
	if !ok || id != math.Trunc(id) || id < 0 || id > 1<<53 {
		return nil, refuse("“{value}” is not an id or a name.", "value", quoted(value))
	}
	if id == 0 {
		return nil, nil
	}
	return int64(id), nil
}

type numberRule struct {
	low, high float64
	fractions bool
}

var numberRules = map[string]numberRule{
	"days":         {low: -maxShift, high: maxShift},
	"score":        {low: -maxWhole, high: maxWhole},
	"priority":     {low: -maxWhole, high: maxWhole},
	"hours":        {high: maxHours, fractions: true},
	"estimated":    {high: maxHours, fractions: true},
	"spent":        {high: maxHours, fractions: true},
	"position":     {low: 1, high: maxWhole},
	"repeat_every": {low: 1, high: maxShift},
	"file":         {low: 1, high: maxWhole},
}

func toNumber(name string, value any) (any, *review.Refusal) {
	rule := numberRules[name]
	n, ok := value.(float64)
	switch {
	case !ok:
		return nil, refuse("“{value}” is not a number.", "value", quoted(value))
	case !rule.fractions && n != math.Trunc(n):
		return nil, refuse("{value} is not a whole number.", "value", quoted(n))
	case n < rule.low || n > rule.high:
		return nil, refuse("The number must be from {low} to {high}, and {value} is not.", "low", quoted(rule.low), "high", quoted(rule.high), "value", quoted(n))
	}
	return n, nil
}

// shortTexts holds the length, in characters, of the parameters that have less room than maxText.
var shortTexts = map[string]int{"tag": maxTag, "name": maxCustomName, "stage": maxTag, "color": maxTag, "status": maxTag, "reference": maxTag, "label": maxTag}

func toText(param blueprint.Param, value any) (any, *review.Refusal) {
	var text string
	switch value := value.(type) {
	case string:
		text = value
	case float64, bool:
		data, _ := json.Marshal(value)
		text = string(data)
	default:
		return nil, refuse("“{value}” is not text.", "value", quoted(value))
	}
	// A text that can be cleared has null for that, so here even spaces or nothing are a value.
	if !param.Clearable {
		text = strings.TrimSpace(text)
		if text == "" {
			return nil, nil
		}
	}
	return text, checkText(param, text)
}

// toTags takes a list, or one text with commas as a form sends it.
func toTags(value any) (any, *review.Refusal) {
	items, isList := value.([]any)
	if text, isText := value.(string); isText {
		items = xslices.Map(strings.Split(text, ","), func(item string) any { return item })
	} else if !isList {
		return nil, refuse("“{value}” is not text.", "value", quoted(value))
	}
	if len(items) > maxTags {
		return nil, refuse("A task takes at most {limit} tags at once.", "limit", formatInt(maxTags))
	}
	var names []string
	for _, item := range items {
		name, refusal := toText(blueprint.Param{Name: "tag"}, item)
		if refusal != nil {
			return nil, refusal
		}
		if name != nil {
			names = append(names, name.(string))
		}
	}
	return names, nil
}

func checkText(param blueprint.Param, text string) *review.Refusal {
	if limit, short := shortTexts[param.Name]; short && utf8.RuneCountInString(text) > limit {
		return refuse("“{value}” is longer than {limit} characters.", "value", quoted(text), "limit", formatInt(limit))
	}
	if len(text) > maxText {
		return refuse("The text is longer than the {limit} bytes that Kanboard can hold.", "limit", formatInt(maxText))
	}
	for _, r := range text {
		isBreak := r == '\n' || r == '\r'
		if isBreak && (!param.Multiline || param.Each) {
			return refuse("The text must be one line.")
		}
		if unicode.IsControl(r) && !isBreak && r != '\t' {
			return refuse("The text holds the invisible control character {character}. Type it again without it.", "character", fmt.Sprintf("%U", r))
		}
	}
	return nil
}

// quoted is a bad value as a refusal repeats it.
func quoted(value any) string {
	if n, isNumber := value.(float64); isNumber && math.Abs(n) < 1e21 {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	text := []rune(fmt.Sprint(value))
	if len(text) > maxQuoted {
		return string(text[:maxQuoted]) + "…"
	}
	return string(text)
}
