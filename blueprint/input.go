package blueprint

// Input is one question of a form. In a form with rows, it is asked of each row.
type Input struct {
	ID       string   `json:"id" jsonschema_description:"The answer is kept under it, so keep it from one revision to the next. Expressions read it as 'answers.ID', and those of its own form as 'ID'."`
	Label    string   `json:"label" jsonschema_description:"The question."`
	Type     string   `json:"type,omitempty" jsonschema:"enum=text,enum=long_text,enum=comment,enum=number,enum=slider,enum=rating,enum=date,enum=toggle,enum=select,enum=choice,enum=rank,enum=reveal" jsonschema_description:"The kind of answer. Default: 'text'."`
	Hint     string   `json:"hint,omitempty" jsonschema_description:"A sentence under the question."`
	Options  []any    `json:"options,omitempty" jsonschema_description:"For a select, a choice or a rank, fixed options, which are all text or all numbers."`
	From     string   `json:"from,omitempty" jsonschema_description:"The entity or query that supplies the options instead."`
	Field    string   `json:"field,omitempty" jsonschema_description:"The field of 'from' whose distinct values are the options. Default: the records themselves."`
	Many     bool     `json:"many,omitempty" jsonschema_description:"Lets a choice take several options."`
	Min      *float64 `json:"min,omitempty" jsonschema_description:"The lowest value of a number or a slider, or the fewest options of a choice of many."`
	Max      *float64 `json:"max,omitempty" jsonschema_description:"The highest value of a number, a slider or a rating, or the most options of a choice of many."`
	Step     *float64 `json:"step,omitempty" jsonschema_description:"For a slider, the distance between two of its values."`
	Default  any      `json:"default,omitempty" jsonschema_description:"A fixed value to start with."`
	Initial  string   `json:"initial,omitempty" jsonschema_description:"An expression for the value to start with, which may read the row."`
	When     string   `json:"when,omitempty" jsonschema_description:"A condition on the row and on earlier inputs. While it does not hold, the input is hidden and its answer is null."`
	Required bool     `json:"required,omitempty" jsonschema_description:"A card cannot be sent without it. A toggle must be on."`
	Check    string   `json:"check,omitempty" jsonschema_description:"A condition that must not be false once the input has a value."`
	Problem  string   `json:"problem,omitempty" jsonschema_description:"What to say while 'check' is false."`
	Shows    string   `json:"shows,omitempty" jsonschema_description:"An expression for a text under the input. A reveal shows it only once it is pressed."`
}
