package browsertest

import "github.com/chromedp/cdproto/input"

// PressShortcut presses a letter as a keyboard does: it types nothing if the page takes the key. Press always types it.
func (p *Page) PressShortcut(letter string) {
	p.t.Helper()
	Call(p, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: letter, Text: letter})
	Call(p, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyUp", Key: letter})
}
