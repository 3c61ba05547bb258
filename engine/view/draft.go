package view

import "graft/blueprint"

// Draft says that a view shows how things would be after some changes that have not been made.
type Draft struct {
	// Changes counts those that the view takes in.
	Changes int `json:"changes"`
	// Loading says that more must be read first. Until then the widgets show the present.
	Loading bool `json:"loading,omitempty"`
	// LeftOut names the changes that the view does not take in.
	LeftOut []LeftOut `json:"left_out,omitempty"`
	// Unforeseen says what the app may do besides, or what no draft changes.
	Unforeseen []blueprint.Message `json:"unforeseen,omitempty"`
}

// LeftOut is a change whose effect is not shown, and why.
type LeftOut struct {
	Record blueprint.ID      `json:"record"`
	Title  string            `json:"title,omitempty"`
	Reason blueprint.Message `json:"reason"`
}

// Difference is what a widget shows at present, where a draft makes it show something else. Each row's own is in its Mark.
type Difference struct {
	Total int `json:"total"`
	// Totals holds those of a table's or a pivot's totals that differ.
	Totals Row `json:"totals,omitempty"`
	// Groups holds the groups and lanes that differ, by key.
	Groups map[string]GroupDifference `json:"groups,omitempty"`
	// Gone lists the rows that the draft takes out of the widget, of those on the viewer's page.
	Gone []GoneRow `json:"gone,omitempty"`
	// Figures lists those of a chart that differ, and Ticks is a scale that holds them too.
	Figures []Figure  `json:"figures,omitempty"`
	Ticks   []float64 `json:"ticks,omitempty"`
}

// GroupDifference is a group's present count, and those of its totals that differ.
type GroupDifference struct {
	Count  int `json:"count"`
	Totals Row `json:"totals,omitempty"`
}

// GoneRow is a row that a draft takes out of a widget. It keeps its actions.
type GoneRow struct {
	Row  Row  `json:"row"`
	Mark Mark `json:"mark"`
	// Before is the place among the widget's rows where it stood, and Group the key of its group.
	Before int    `json:"before"`
	Group  string `json:"group,omitempty"`
	// On is where it stood on the app's own board: a card, or a column and perhaps a lane.
	On []int64 `json:"on,omitempty"`
}

// Figure is the present value at one point of a chart's series. The series -1 is the sum of a stack.
type Figure struct {
	Series int     `json:"series"`
	Point  int     `json:"point"`
	Value  float64 `json:"value"`
}

// Effect lists how some changes would alter what a feature shows.
type Effect struct {
	// Feature is the feature's id.
	Feature string       `json:"feature"`
	Title   string       `json:"title"`
	Parts   []EffectPart `json:"parts"`
	// Notes say what it was worked out on, and what it leaves open.
	Notes []string `json:"notes"`
}

// EffectPart is the effect on one widget.
type EffectPart struct {
	Title string       `json:"title"`
	Lines []EffectLine `json:"lines"`
	// More counts the lines that are left out.
	More int `json:"more,omitempty"`
}

// EffectLine is a figure or a value that changes. For a row that comes or goes, only After is set, and says which.
type EffectLine struct {
	What   string `json:"what"`
	Before string `json:"before,omitempty"`
	After  string `json:"after"`
}
