package view

// ChartBody is the body of a bar, line or area chart. Its first field is the one along the axis.
type ChartBody struct {
	// Horizontal says that each point is a row with a name, and not a place on an axis.
	Horizontal bool    `json:"horizontal,omitempty"`
	Stacked    bool    `json:"stacked,omitempty"`
	Points     []Point `json:"points"`
	// Lines counts the points on every page.
	Lines int `json:"lines"`
	// Band is the share of the axis that one point has to itself.
	Band   float64  `json:"band"`
	Series []Series `json:"series"`
	// SeriesField describes the values that name the series, if a field does.
	SeriesField *Field `json:"series_field,omitempty"`
	// Ticks run from the lowest value on the scale to the highest, and are written in Format.
	Ticks  []float64 `json:"ticks"`
	Format string    `json:"format,omitempty"`
}

// Point is one value along a chart's axis.
type Point struct {
	Value any    `json:"value"`
	Label string `json:"label,omitempty"`
	Link  string `json:"link,omitempty"`
	// At runs from 0 to 1. It is null for a missing value, which has no place on an axis of dates or numbers.
	At *float64 `json:"at"`
	// Total is the sum of a stack.
	Total *float64 `json:"total,omitempty"`
}

// Role is the part that a series plays in its chart.
type Role string

// The roles.
const (
	Figures  Role = "figures"
	Forecast Role = "forecast"
	Target   Role = "target"
)

// Series is one line, or one bar at each point.
type Series struct {
	// Key is what WidgetState.Toggled holds while the series is Off.
	Key  string `json:"key"`
	Off  bool   `json:"off,omitempty"`
	Role Role   `json:"role"`
	// Field holds its figures. Value and Label name it, when the chart has a SeriesField.
	Field Field  `json:"field"`
	Value any    `json:"value,omitempty"`
	Label string `json:"label,omitempty"`
	// Colour is a place in the palette. Tone, if any, replaces it.
	Colour int  `json:"colour"`
	Tone   Tone `json:"tone,omitempty"`
	// Cells runs beside the chart's points.
	Cells []Cell `json:"cells"`
}

// Cell is a series' figure at one point.
type Cell struct {
	Value *float64 `json:"value"`
	// Base is where it starts, in a stack.
	Base float64 `json:"base,omitempty"`
	// Key is that of its row's mark, and empty where the series has no row.
	Key  string `json:"key,omitempty"`
	Tone Tone   `json:"tone,omitempty"`
}

// PieBody is the body of a pie or a donut. Its fields are the name and the figure.
type PieBody struct {
	// Slices runs beside the widget's rows.
	Slices []Slice `json:"slices"`
	// Sum is that of the slices that are not off, and Rest that of those among them that are Minor.
	Sum  float64 `json:"sum"`
	Rest float64 `json:"rest"`
	// Cut says that the query reached its limit, so the slices may not be the whole.
	Cut bool `json:"cut,omitempty"`
}

// Slice is one row of a pie.
type Slice struct {
	Share  float64 `json:"share"`
	Colour int     `json:"colour"`
	Off    bool    `json:"off,omitempty"`
	// Minor says that it is too small for a colour of its own, and is drawn as one with the others that are.
	Minor bool `json:"minor,omitempty"`
}

// ProgressBody is the body of a progress widget. Each string is a field's name.
type ProgressBody struct {
	// Names counts the leading fields that name a row.
	Names int    `json:"names"`
	Value string `json:"value"`
	Max   string `json:"max,omitempty"`
	Share string `json:"share"`
}
