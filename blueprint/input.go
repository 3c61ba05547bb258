package blueprint

// Input is one question of a form on Graft's own board.
type Input struct {
	ID      string   `json:"id" jsonschema_description:"The answer is kept under it, so keep it from one revision to the next."`
	Label   string   `json:"label" jsonschema_description:"The question."`
	Type    string   `json:"type,omitempty" jsonschema:"enum=text,enum=long_text,enum=number,enum=date,enum=toggle,enum=select" jsonschema_description:"The kind of answer. Default: 'text'."`
	Options []string `json:"options,omitempty" jsonschema_description:"For a select, what may be chosen."`
}
