package page

// Grant is whose features a renderer may see. The zero value sees none.
type Grant struct {
	// App is the app whose page is asking.
	App string
	// Everything is for the owner's own board, which no app's script can reach.
	Everything bool
}

func (g Grant) allows(app string) bool { return g.Everything || g.App != "" && g.App == app }
