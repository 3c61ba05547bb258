package entries

const (
	// MaxCharacters bounds one note or answer.
	MaxCharacters = 50_000
	// MaxPerWidget bounds the ticks, added items or answers of one widget.
	MaxPerWidget = 10_000

	maxKeyBytes = 2000
	// keptIDs is how many entries may be saved between one and its repetition: hours of typing.
	keptIDs = 50_000
)
