// Package params reads the values of a change, which anyone may have sent, for the connectors that write.
package params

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
	// maxText is the length of any text, in bytes: what MySQL's TEXT holds.
	maxText = 65535
	// maxName is the length of a name that stands for a record, in characters.
	maxName = 255
	// maxTags is how many tags a new task may be given.
	maxTags = 100
	// maxQuoted is how many characters of a bad value a refusal repeats.
	maxQuoted = 60
)

// Rules says which values an app can hold.
type Rules struct {
	// App is the app's title.
	App string
	// Numbers has the range of each parameter that is a number.
	Numbers map[string]Range
	// Lengths has the length, in characters, of the parameters that hold short texts.
	Lengths map[string]int
	// Time reads the value of a parameter that is a time.
	Time func(value any, zone *time.Location) (any, *review.Refusal)
	// UndoOnly declares the actions that take back what Graft itself has added. Nobody can propose them.
	UndoOnly []blueprint.ActionType
}

// Range is the numbers that a parameter takes.
type Range struct {
	Low, High float64
	Fractions bool
}

// Request is a change that is well formed. Whether the app allows it is not yet known.
type Request struct {
	blueprint.Change
	Kind *blueprint.ActionType
	// Args holds each value given: nil, a string, a float64, a bool, a []string, an int64 for an id, or what Rules.Time gives.
	Args map[string]any
	// From is the place in the proposal of the change that it was made for.
	From int
}

// Text is a parameter's value, or "".
func (r Request) Text(param string) string {
	text, _ := r.Args[param].(string)
	return text
}

// Number is a parameter's value, or 0.
func (r Request) Number(param string) float64 {
	n, _ := r.Args[param].(float64)
	return n
}

// ParseAll makes a request of each change. With each set, it makes one for each item of a parameter that takes several.
func (r Rules) ParseAll(catalog *blueprint.Catalog, changes []blueprint.Change, each bool, zone *time.Location) ([]Request, error) {
	var problems blueprint.Problems
	var requests []Request
	for i, change := range changes {
		parts := []blueprint.Change{change}
		if each {
			parts = catalog.Each(change)
		}
		for _, part := range parts {
			request, found := r.Parse(catalog, fmt.Sprintf("/changes/%d", i), part, zone)
			request.From = i
			requests, problems = append(requests, request), append(problems, found...)
			if len(requests) > review.MaxChanges {
				problems.AddSentence("/changes", blueprint.Say("That is more than the {limit} changes that a review holds.", "limit", strconv.Itoa(review.MaxChanges)), "propose them in several parts")
				return nil, problems
			}
			if len(found) > 0 {
				break
			}
		}
	}
	return requests, problems.Err()
}

// Parse checks the form of a change, which is at a JSON Pointer.
func (r Rules) Parse(catalog *blueprint.Catalog, at string, change blueprint.Change, zone *time.Location) (Request, blueprint.Problems) {
	if change.Record.Number() > math.MaxInt32 { // more than the apps' databases hold
		change.Record = blueprint.ID{}
	}
	if change.Undoing {
		widened := *catalog
		widened.Actions = slices.Concat(catalog.Actions, r.UndoOnly)
		catalog = &widened
	}
	kind, problems := catalog.CheckChange(at, change)
	if kind == nil {
		return Request{}, problems
	}
	request := Request{Change: change, Kind: kind, Args: map[string]any{}}
	for _, param := range kind.Params {
		if refusal := r.take(request, param, zone); refusal != nil {
			problems.AddSentence(at+"/"+param.Name, refusal.Reason, param.Doc)
		}
	}
	if len(problems) == 0 && len(request.Args) == 0 && len(kind.Params) > 0 && !kind.Adds {
		names := xslices.Map(kind.Params, func(p blueprint.Param) string { return p.Name })
		problems.AddSentence(at, blueprint.Say("Fill in at least one value."), "give "+strings.Join(names, " or "))
	}
	return request, problems
}

// take reads one parameter into Args.
func (r Rules) take(request Request, param blueprint.Param, zone *time.Location) *review.Refusal {
	given, isGiven := request.Values[param.Name]
	if param.Optional && (!isGiven || !param.Clearable && (given == nil || given == "")) {
		return nil
	}
	if !isGiven {
		return Refuse("A value is missing.")
	}
	value, refusal := r.convert(param, given, zone)
	switch {
	case refusal != nil:
		return refusal
	case value == nil && !param.Clearable && !param.Optional:
		return Refuse("This value cannot be empty.")
	case value != nil || param.Clearable:
		request.Args[param.Name] = value
	}
	return nil
}

// convert checks the form of a value. It gives nil for one that is empty.
func (r Rules) convert(param blueprint.Param, given any, zone *time.Location) (any, *review.Refusal) {
	// Going through JSON leaves one kind of number, however the caller decoded or built the value.
	var value any
	if data, err := json.Marshal(given); err != nil || json.Unmarshal(data, &value) != nil {
		return nil, Refuse("“{value}” is not a value that {app} can hold.", "app", r.App, "value", Quoted(given))
	}
	if value == nil {
		return nil, nil
	}
	switch param.Type.Kind {
	case blueprint.KindRef:
		return toReference(value)
	case blueprint.KindTime:
		return r.Time(value, zone)
	case blueprint.KindNumber:
		return r.Numbers[param.Name].read(value)
	case blueprint.KindList:
		return r.toTags(value)
	case blueprint.KindBool:
		return toTruth(value)
	default:
		return r.toText(param, value)
	}
}

// toReference takes an id, a name, or a reference as a row shows it.
func toReference(value any) (any, *review.Refusal) {
	if row, ok := value.(map[string]any); ok && row["id"] != nil {
		value = row["id"]
	}
	if text, ok := value.(string); ok && strings.TrimSpace(text) != "" && utf8.RuneCountInString(text) <= maxName {
		return text, nil
	}
	id, ok := value.(float64)
	if !ok || id != math.Trunc(id) || id < 0 || id > 1<<53 {
		return nil, Refuse("“{value}” is not an id or a name.", "value", Quoted(value))
	}
	if id == 0 {
		return nil, nil
	}
	return int64(id), nil
}

func toTruth(value any) (any, *review.Refusal) {
	if _, ok := value.(bool); !ok {
		return nil, Refuse("{value} is not one of these: {options}.", "value", "“"+Quoted(value)+"”", "options", "true, false")
	}
	return value, nil
}

func (r Range) read(value any) (any, *review.Refusal) {
	n, ok := value.(float64)
	switch {
	case !ok:
		return nil, Refuse("“{value}” is not a number.", "value", Quoted(value))
	case !r.Fractions && n != math.Trunc(n):
		return nil, Refuse("{value} is not a whole number.", "value", Quoted(n))
	case n < r.Low || n > r.High:
		return nil, Refuse("The number must be from {low} to {high}, and {value} is not.", "low", Quoted(r.Low), "high", Quoted(r.High), "value", Quoted(n))
	}
	return n, nil
}

func (r Rules) toText(param blueprint.Param, value any) (any, *review.Refusal) {
	var text string
	switch value := value.(type) {
	case string:
		text = value
	case float64, bool:
		data, _ := json.Marshal(value)
		text = string(data)
	default:
		return nil, Refuse("“{value}” is not text.", "value", Quoted(value))
	}
	// A text that can be cleared has null for that, so here even spaces or nothing are a value.
	if !param.Clearable {
		text = strings.TrimSpace(text)
		if text == "" {
			return nil, nil
		}
	}
	return text, r.checkText(param, text)
}

// toTags takes a list, or one text with commas as a form sends it.
func (r Rules) toTags(value any) (any, *review.Refusal) {
	items, isList := value.([]any)
	if text, isText := value.(string); isText {
		items = xslices.Map(strings.Split(text, ","), func(item string) any { return item })
	} else if !isList {
		return nil, Refuse("“{value}” is not text.", "value", Quoted(value))
	}
	if len(items) > maxTags {
		return nil, Refuse("A task takes at most {limit} tags at once.", "limit", strconv.Itoa(maxTags))
	}
	var names []string
	for _, item := range items {
		name, refusal := r.toText(blueprint.Param{Name: "tag"}, item)
		if refusal != nil {
			return nil, refusal
		}
		if name != nil {
			names = append(names, name.(string))
		}
	}
	return names, nil
}

func (r Rules) checkText(param blueprint.Param, text string) *review.Refusal {
	if limit, short := r.Lengths[param.Name]; short && utf8.RuneCountInString(text) > limit {
		return Refuse("“{value}” is longer than {limit} characters.", "value", Quoted(text), "limit", strconv.Itoa(limit))
	}
	if len(text) > maxText {
		return Refuse("The text is longer than the {limit} bytes that {app} can hold.", "app", r.App, "limit", strconv.Itoa(maxText))
	}
	for _, c := range text {
		isBreak := c == '\n' || c == '\r'
		if isBreak && (!param.Multiline || param.Each) {
			return Refuse("The text must be one line.")
		}
		if unicode.IsControl(c) && !isBreak && c != '\t' {
			return Refuse("The text holds the invisible control character {character}. Type it again without it.", "character", fmt.Sprintf("%U", c))
		}
	}
	return nil
}

// Quoted is a bad value as a refusal repeats it.
func Quoted(value any) string {
	if n, isNumber := value.(float64); isNumber && math.Abs(n) < 1e21 {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	text := []rune(fmt.Sprint(value))
	if len(text) > maxQuoted {
		return string(text[:maxQuoted]) + "…"
	}
	return string(text)
}

// Refuse says why a change would not be made, from a template and pairs of name and value.
func Refuse(template string, pairs ...string) *review.Refusal {
	return &review.Refusal{Reason: review.Say(template, pairs...)}
}

// At names the parameter at fault in a refusal, if there is one.
func At(param string, refusal *review.Refusal) *review.Refusal {
	if refusal != nil {
		refusal.Param = param
	}
	return refusal
}
