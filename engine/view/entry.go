package view

// Entries is what the owner has entered in one feature: JSON values by widget id, then by key.
type Entries map[string]map[string]any

// Entry is one thing that the owner enters in a widget on Graft's own board.
type Entry struct {
	// ID is the sender's own. An entry that is sent again under the same one is not saved again.
	ID     string `json:"id,omitempty"`
	Widget string `json:"widget"`
	Key    string `json:"key"`
	// Value is null to remove what was entered.
	Value any `json:"value"`
	// Base is the text that Value was edited from. With it, another tab's edits are merged, not overwritten.
	Base *string `json:"base,omitempty"`
}

// NotesBody is the body of a notes widget. Its one row, if anything is written, has the field text.
type NotesBody struct {
	Placeholder string `json:"placeholder,omitempty"`
}

// ChecklistBody is the body of a checklist. Its rows have the fields item and done, and a mark's key is that of its tick.
type ChecklistBody struct {
	// Own counts the last rows, which the owner added and may remove.
	Own int `json:"own"`
}

// ChoiceBody is the body of a choice. Its one row, if anything is chosen, has the field choice.
type ChoiceBody struct {
	Question string   `json:"question,omitempty"`
	Options  []string `json:"options"`
}

// FormBody is the body of a form. Its one row has a field for each input.
type FormBody struct {
	Inputs []FormInput `json:"inputs"`
}

// FormInput is how one field of a form is asked for.
type FormInput struct {
	Type    string   `json:"type"`
	Options []string `json:"options,omitempty"`
}

// SeenKey is the entry that lists the tokens of a widget's seen rows, oldest first.
const SeenKey = "seen"

// Seen is what the owner has marked as seen in a table or list. A token stands for a row as it was then.
type Seen struct {
	// Kept is the whole entry, and Hidden those of its tokens that hide a row now.
	Kept   []string `json:"kept"`
	Hidden []string `json:"hidden"`
	// Most is how many tokens the entry may hold. The oldest make way.
	Most int `json:"most"`
}
