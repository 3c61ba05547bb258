package blueprint

const (
	// MaxCharacters bounds a blueprint, counted without its indentation.
	MaxCharacters = 24_000
	// MaxFileBytes bounds the text before it is parsed. It leaves room for any indentation and encoding.
	MaxFileBytes = 1 << 20
	// MaxNesting bounds the depth of objects and lists. The format itself needs 9.
	MaxNesting = 16

	// maxWholeNumber is the last before JSON's numbers start to skip whole ones.
	maxWholeNumber = 1 << 53
)
