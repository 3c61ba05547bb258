package control

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"graft/blueprint"
	"graft/engine/value"
)

// MaxTextCharacters bounds what is typed into a text control.
const MaxTextCharacters = 500

var truthWords = map[string]bool{
	"true": true, "on": true, "yes": true, "1": true,
	"false": false, "off": false, "no": false, "0": false, "": false,
}

// unusable is for a value that no input gives, such as one remembered from before a revision.
var unusable = blueprint.Say("What was chosen here is no longer available. Choose again.")

// parse reads the value of a control that is not a select, as JSON or in its text form.
func (c *control) parse(given any) (any, error) {
	switch c.Type {
	case typeText:
		return parseText(given)
	case typeToggle:
		return parseToggle(given)
	case typeNumber:
		return c.parseNumber(given)
	case typeSlider:
		return c.parseSlider(given)
	case typeDate:
		return parseDate(given)
	}
	return parseRange(given)
}

func parseText(given any) (any, error) {
	text, ok := scalarText(given)
	switch {
	case !ok:
		return "", unfit(given, "text", unusable)
	case utf8.RuneCountInString(text) > MaxTextCharacters:
		return "", blueprint.Explain(fmt.Errorf("the text is over %d characters", MaxTextCharacters),
			blueprint.Say("Enter at most {limit} characters.", "limit", strconv.Itoa(MaxTextCharacters)))
	}
	return text, nil
}

func parseToggle(given any) (any, error) {
	text, ok := scalarText(given)
	on, known := truthWords[strings.ToLower(strings.TrimSpace(text))]
	if !ok || !known {
		return false, unfit(given, "true or false", unusable)
	}
	return on, nil
}

func (c *control) parseNumber(given any) (any, error) {
	if isNothing(given) {
		return nil, nil
	}
	text, _ := scalarText(given)
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case err != nil || math.IsNaN(n) || math.IsInf(n, 0):
		return nil, unfit(given, "a number", blueprint.Say("Enter a number."))
	case c.Min != nil && n < *c.Min:
		return nil, blueprint.Say("Enter a number that is at least {limit}.", "limit", value.Text(*c.Min)).Err()
	case c.Max != nil && n > *c.Max:
		return nil, blueprint.Say("Enter a number that is at most {limit}.", "limit", value.Text(*c.Max)).Err()
	}
	return n, nil
}

func parseDate(given any) (any, error) {
	if isNothing(given) {
		return nil, nil
	}
	text, _ := scalarText(given)
	day, err := value.Day(strings.TrimSpace(text))
	if err != nil {
		return nil, unfit(given, "a date, written YYYY-MM-DD", blueprint.Say("Enter a complete date that exists."))
	}
	return value.Date(day), nil
}

func parseRange(given any) (any, error) {
	nothing := []any{nil, nil}
	if isNothing(given) {
		return nothing, nil
	}
	ends, _ := given.([]any)
	if text, isText := given.(string); isText {
		for end := range strings.SplitSeq(text, "..") {
			ends = append(ends, end)
		}
	}
	if len(ends) != 2 {
		return nothing, unfit(given, "two dates, written FROM..TO or [FROM, TO]", unusable)
	}
	dates := make([]any, 2)
	for i, end := range ends {
		var err error
		dates[i], err = parseDate(end)
		if err != nil {
			return nothing, err
		}
	}
	if dates[1] != nil && value.Text(dates[0]) > value.Text(dates[1]) {
		return dates, blueprint.Explain(fmt.Errorf("the range ends on %s, before it starts on %s", dates[1], dates[0]),
			blueprint.Say("The second date must not be before the first."))
	}
	return dates, nil
}

func isNothing(given any) bool { return given == nil || given == "" }

func scalarText(given any) (string, bool) {
	switch given.(type) {
	case nil, string, float64, int, int64, bool:
		return value.Text(given), true
	}
	return "", false
}

func unfit(given any, wanted string, sentence blueprint.Message) error {
	return blueprint.Explain(fmt.Errorf("%s is not %s", quote(given), wanted), sentence)
}

// quote writes an untrusted value briefly, with its control characters escaped.
func quote(given any) string {
	if text, isText := given.(string); isText {
		return fmt.Sprintf("%.80q", text)
	}
	data, _ := json.Marshal(given) // what JSON cannot hold is written as nothing
	return fmt.Sprintf("%.80s", data)
}
