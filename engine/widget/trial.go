package widget

import (
	"graft/engine/view"
)

// Trial gives what a widget will show once a viewer's choice makes it appear.
// It returns false where that depends on the choice, or on the page.
func (w *Widget) Trial(env Env) (view.Widget, bool) {
	if w.when == nil || w.when.ReadsPage() || w.query == nil || w.query.ReadsControls() {
		return view.Widget{}, false
	}
	shown := *w
	shown.when = nil
	return shown.Evaluate(env)
}
