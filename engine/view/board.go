package view

// BoardBody is the body of a board.
type BoardBody struct {
	Face Face `json:"face"`
	// Field is the rows' field that decides the lane, and LaneField describes the lanes' own values.
	Field       string  `json:"field"`
	LaneField   Field   `json:"lane_field"`
	Lanes       []Lane  `json:"lanes"`
	TotalFields []Total `json:"total_fields,omitempty"`
}

// Lane is one column of a board. Count and Totals cover all its cards, on any page.
type Lane struct {
	Key    string `json:"key"`
	Value  any    `json:"value"`
	Label  string `json:"label,omitempty"`
	Count  int    `json:"count"`
	Totals Row    `json:"totals,omitempty"`
	// Rows holds the positions, among the widget's rows, of the lane's cards from Offset on.
	Rows     []int `json:"rows"`
	Offset   int   `json:"offset,omitempty"`
	PageSize int   `json:"page_size,omitempty"`
}
