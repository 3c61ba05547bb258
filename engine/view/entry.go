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
