package view

// CardsBody is the body of a widget that decorates the cards of the app's own board.
type CardsBody struct {
	// Cards runs beside the rows: the record on whose card each belongs.
	Cards []int64 `json:"cards"`
	// Shows names the fields that are drawn. The others serve the text form.
	Shows []string `json:"shows,omitempty"`
	Text  string   `json:"text,omitempty"`
	Style string   `json:"style,omitempty"`
	// More counts, by card, the rows left out of a long list.
	More map[int64]int `json:"more,omitempty"`
	// Hidden lists the cards that a filter takes off the board.
	Hidden []int64 `json:"hidden,omitempty"`
}

// ColumnsBody is the body of a widget that adds figures to the column headings of the app's own board.
type ColumnsBody struct {
	// Columns runs beside the rows, and so does Lanes when the figures are for one lane each.
	Columns []int64 `json:"columns"`
	Lanes   []int64 `json:"lanes,omitempty"`
	// Value names the field that holds the figure.
	Value string `json:"value"`
	Text  string `json:"text,omitempty"`
}
