package view

// Entries is what the owner has entered in one feature: JSON values by widget id, then by key.
type Entries map[string]map[string]any

// Entry is one thing that the owner enters in a widget on Graft's own board.
type Entry struct {
	Widget string `json:"widget"`
	Key    string `json:"key"`
	// Value is null to remove what was entered.
	Value any `json:"value"`
	// Base is the text that Value was edited from. With it, another tab's edits are merged, not overwritten.
	Base *string `json:"base,omitempty"`
}
