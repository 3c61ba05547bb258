package engine

const (
	// MaxWidgets bounds the widgets of one feature.
	MaxWidgets = 60
	// MaxControls bounds the controls of one feature.
	MaxControls = 20
	// MaxTitleCharacters bounds a feature's title, which stands in the app's menus.
	MaxTitleCharacters = 80
)
