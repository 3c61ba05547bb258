package control

const (
	// MaxOptions bounds the options sent to a viewer. The rest are counted, and can still be chosen by id or name.
	MaxOptions = 2000
	// MaxChosen bounds the values chosen in one multi-select.
	MaxChosen = 2000
	// MaxTextCharacters bounds what is typed into a text control.
	MaxTextCharacters = 500

	// listedInErrors is how many options an error message names.
	listedInErrors = 12
)
