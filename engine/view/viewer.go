package view

// Page is the app's page that shows a view: a record's id by page key, such as project.
type Page map[string]int64

// Viewer is what the person looking has chosen. It never changes the blueprint.
type Viewer struct {
	// Controls holds an id for a record, a list for a multi-select and [from, to] for a date range.
	// An absent control has its default; null means nothing chosen.
	Controls map[string]any         `json:"controls,omitempty"`
	Widgets  map[string]WidgetState `json:"widgets,omitempty"`
	// Tab is the title of the open tab. Only the renderer reads it.
	Tab string `json:"tab,omitempty"`
}

// WidgetState is the viewer's choices within one widget.
type WidgetState struct {
	Search string `json:"search,omitempty"`
	// SearchLocale is the language of the screen that was searched, which an app may not tell through its API.
	// Without it, the view's own is taken.
	SearchLocale string `json:"search_locale,omitempty"`
	// Sort is a field name, with a leading - for downward.
	Sort   string `json:"sort,omitempty"`
	Offset int    `json:"offset,omitempty"`
	// Offsets holds the offset within each lane of a board, by the lane's key.
	Offsets map[string]int `json:"offsets,omitempty"`
	// Toggled holds the keys of rows, groups or series switched from their first state.
	Toggled []string `json:"toggled,omitempty"`
	// Drill names the figure whose rows are shown, as a JSON list: a field's name, then the keys of marks.
	// That table's own state is kept under "ID/drill".
	Drill string `json:"drill,omitempty"`
	// Anchor is the date that a calendar or timeline shows, and Zoom its scale.
	Anchor string `json:"anchor,omitempty"`
	Zoom   string `json:"zoom,omitempty"`
}

// Intent is the viewer's wish to run a widget's action on some of its rows. It is untrusted.
type Intent struct {
	Widget string `json:"widget"`
	Action string `json:"action"`
	// Keys are those of the rows' marks. All takes every matching row instead.
	Keys   []string       `json:"keys,omitempty"`
	All    bool           `json:"all,omitempty"`
	Values map[string]any `json:"values,omitempty"`
	// Viewer is the state in which the rows were shown.
	Viewer Viewer `json:"viewer"`
}

// Entries is what the owner has entered in one feature: JSON values by widget id, then by key.
type Entries map[string]map[string]any

// Entry is one thing that the owner enters in a widget.
type Entry struct {
	// ID is the sender's own. An entry that is sent again under the same one is not saved again.
	ID     string `json:"id,omitempty"`
	Widget string `json:"widget"`
	Key    string `json:"key"`
	// Value is null to remove what was entered.
	Value any `json:"value"`
	// Base is the text that Value was edited from. With it, another tab's edits are merged, not overwritten.
	Base *string `json:"base,omitempty"`
	// Edit takes the place of Value in a table_editor.
	Edit *TableEdit `json:"edit,omitempty"`
	// ForPages says that the widget was known to show in the app's pages. Any other entry on the own board stays there.
	ForPages bool `json:"for_pages,omitempty"`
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
