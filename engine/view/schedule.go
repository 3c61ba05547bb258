package view

// Face names the fields that a card, an event or a node shows.
type Face struct {
	Label   string   `json:"label"`
	Details []string `json:"details"`
}

// Span names the fields that hold a row's first and last day. They are the same for rows with one date.
type Span struct {
	Start string `json:"start"`
	End   string `json:"end"`
}

// Window is the days that a calendar or a timeline shows. Each date is YYYY-MM-DD.
type Window struct {
	Zoom   string `json:"zoom"`
	Anchor string `json:"anchor"`
	From   string `json:"from"`
	To     string `json:"to"`
	// Previous and Next are the anchors of the neighbouring windows.
	Previous string `json:"previous"`
	Next     string `json:"next"`
}

// CalendarBody is the body of a calendar. Its window is wide enough for any first day of the week.
type CalendarBody struct {
	Face   Face   `json:"face"`
	Span   Span   `json:"span"`
	Window Window `json:"window"`
	// Unsent counts, by date, the rows on a crowded day that are not among the widget's.
	Unsent map[string]int `json:"unsent"`
	// Lines counts the rows in the window, and Undated those with no date at all.
	Lines   int `json:"lines"`
	Undated int `json:"undated"`
	// Nearest is the day closest to the anchor that has a row.
	Nearest string `json:"nearest,omitempty"`
}

// TimelineBody is the body of a timeline.
type TimelineBody struct {
	Face   Face      `json:"face"`
	Span   Span      `json:"span"`
	Window Window    `json:"window"`
	Table  TableBody `json:"table"`
	// Ticks lists the first day of each Unit in the window.
	Unit  string   `json:"unit"`
	Ticks []string `json:"ticks"`
	// After is the field that holds what a row depends on. Links joins those that are on this page.
	After string `json:"after,omitempty"`
	Links []Link `json:"links"`
}

// Link says that the row or node at To depends on the one at From.
type Link struct {
	From int `json:"from"`
	To   int `json:"to"`
}
