package edit

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"graft/blueprint"
	"graft/review"
)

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
	"days":     {low: -maxShift, high: maxShift},
	"score":    {low: -maxWhole, high: maxWhole},
	"priority": {low: -maxWhole, high: maxWhole},
	"hours":    {high: maxHours, fractions: true},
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
var shortTexts = map[string]int{"tag": maxTag, "name": maxCustomName, "stage": maxTag, "color": maxTag, "status": maxTag}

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
		if text = strings.TrimSpace(text); text == "" {
			return nil, nil
		}
	}
	return text, checkText(param, text)
}

func checkText(param blueprint.Param, text string) *review.Refusal {
	if limit, short := shortTexts[param.Name]; short && utf8.RuneCountInString(text) > limit {
		return refuse("“{value}” is longer than {limit} characters.", "value", quoted(text), "limit", whole(limit))
	}
	if len(text) > maxText {
		return refuse("The text is longer than the {limit} bytes that Kanboard can hold.", "limit", whole(maxText))
	}
	for _, r := range text {
		isBreak := r == '\n' || r == '\r'
		if isBreak && !param.Multiline {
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
