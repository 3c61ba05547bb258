package edit

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"graft/blueprint"
)

// convert checks the form of a value. It gives nil for one that is empty.
func convert(param blueprint.Param, given any, zone *time.Location) (any, error) {
	// Going through JSON leaves one kind of number, however the caller decoded or built the value.
	var value any
	if data, err := json.Marshal(given); err != nil || json.Unmarshal(data, &value) != nil {
		return nil, fmt.Errorf("%s is not a JSON value", param.Name)
	}
	if value == nil {
		return nil, nil
	}
	switch param.Type.Kind {
	case blueprint.KindRef:
		return toReference(param.Name, value)
	case blueprint.KindTime:
		return toTime(param.Name, value, zone)
	case blueprint.KindNumber:
		return toNumber(param.Name, value)
	default:
		return toText(param, value)
	}
}

// toReference takes an id, a name, or a reference as a row shows it.
func toReference(name string, value any) (any, error) {
	if row, ok := value.(map[string]any); ok && row["id"] != nil {
		value = row["id"]
	}
	if text, ok := value.(string); ok && strings.TrimSpace(text) != "" && utf8.RuneCountInString(text) <= maxTag {
		return text, nil
	}
	id, ok := value.(float64)
	if !ok || id != math.Trunc(id) || id < 0 || id > 1<<53 {
		return nil, fmt.Errorf("%s must be an id or a name", name)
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

func toNumber(name string, value any) (any, error) {
	rule := numberRules[name]
	n, ok := value.(float64)
	switch {
	case !ok:
		return nil, fmt.Errorf("%s must be a number", name)
	case !rule.fractions && n != math.Trunc(n):
		return nil, fmt.Errorf("%s must be a whole number", name)
	case n < rule.low || n > rule.high:
		return nil, fmt.Errorf("%s must be from %.0f to %.0f", name, rule.low, rule.high)
	}
	return n, nil
}

// shortTexts holds the length, in characters, of the parameters that have less room than maxText.
var shortTexts = map[string]int{"tag": maxTag, "name": maxCustomName, "stage": maxTag, "color": maxTag, "status": maxTag}

func toText(param blueprint.Param, value any) (any, error) {
	var text string
	switch value := value.(type) {
	case string:
		text = value
	case float64, bool:
		data, _ := json.Marshal(value)
		text = string(data)
	default:
		return nil, fmt.Errorf("%s must be text", param.Name)
	}
	// A text that can be cleared has null for that, so here even spaces or nothing are a value.
	if !param.Clearable {
		if text = strings.TrimSpace(text); text == "" {
			return nil, nil
		}
	}
	return text, checkText(param, text)
}

func checkText(param blueprint.Param, text string) error {
	if limit, short := shortTexts[param.Name]; short && utf8.RuneCountInString(text) > limit {
		return fmt.Errorf("%s is longer than %d characters", param.Name, limit)
	}
	if len(text) > maxText {
		return fmt.Errorf("%s is longer than %d bytes", param.Name, maxText)
	}
	for _, r := range text {
		isBreak := r == '\n' || r == '\r'
		if isBreak && !param.Multiline {
			return fmt.Errorf("%s must be one line", param.Name)
		}
		if unicode.IsControl(r) && !isBreak && r != '\t' {
			return fmt.Errorf("%s holds the control character %U", param.Name, r)
		}
	}
	return nil
}
