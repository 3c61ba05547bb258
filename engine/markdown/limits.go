package markdown

const (
	// MaxBytes bounds the text that is parsed. A longer one shows as plain text.
	MaxBytes = 32_000
	// MaxDepth bounds nesting. What lies deeper shows as plain text.
	MaxDepth = 16
)
