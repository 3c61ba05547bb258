package blueprint

// Change asks for one action on one record. It is untrusted until a review is built from it.
type Change struct {
	Action string `json:"action"`
	Record ID     `json:"record"`
	// Values holds each parameter as JSON: an id for a reference, YYYY-MM-DD for a date,
	// and for a time YYYY-MM-DD, "YYYY-MM-DD HH:MM" in the user's zone, or RFC 3339.
	Values map[string]any `json:"values,omitempty"`
}

// Choice is one value that the app allows for a listed parameter.
type Choice struct {
	Value any    `json:"value"`
	Label string `json:"label"`
	// Word marks a label that is the connector's own English, such as a colour, and may be translated.
	Word bool `json:"word,omitempty"`
}
