package browsertest

import (
	"math"
	"time"

	"github.com/chromedp/chromedp"
)

const (
	// maxAims is how often a click is tried on an element that moves.
	maxAims = 10
	// Two clicks within this time and this many pixels, the width of a button, may be taken for one.
	doubleClickTime  = 550 * time.Millisecond
	doubleClickReach = 40
)

// Go loads an address.
func (p *Page) Go(address string) {
	p.t.Helper()
	check(p.t, p.driver.navigate(address))
}

// Reload loads the page again.
func (p *Page) Reload() {
	p.t.Helper()
	Run(p, chromedp.Reload())
}

// Wait waits for a visible element.
func (p *Page) Wait(selector string) {
	p.t.Helper()
	p.WaitText(selector, "")
}

// WaitText waits for a visible element whose text holds text.
func (p *Page) WaitText(selector, text string) {
	p.t.Helper()
	p.Until(`shownAll(%s, %s).length`, selector, text)
}

// WaitGone waits until no such element is visible.
func (p *Page) WaitGone(selector string) {
	p.t.Helper()
	p.Until(`!shownAll(%s).length`, selector)
}

// Texts gives the text of each visible element now, with its white space collapsed.
func (p *Page) Texts(selector string) []string {
	p.t.Helper()
	return Eval[[]string](p, `shownAll(%s).map(textOf)`, selector)
}

// Text waits for a visible element and gives its text.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	p.Wait(selector)
	return Eval[string](p, `textOf(shownAll(%s)[0])`, selector)
}

// Centre waits for the first visible element that holds text, scrolls to it and gives its middle.
func (p *Page) Centre(selector, text string) (x, y float64) {
	p.t.Helper()
	p.Until(`(element => {
		element.scrollIntoView({block: "nearest", inline: "nearest", behavior: "instant"});
		const box = element.getClientRects()[0];
		window.aimedAt = element;
		return window.centre = [box.x + box.width / 2, box.y + box.height / 2];
	})(shownAll(%s, %s).find(element => !element.disabled))`, selector, text)
	point := Eval[[2]float64](p, `window.centre`)
	return point[0], point[1]
}

// Click clicks the first visible, enabled element with the mouse.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.ClickText(selector, "")
}

// ClickText clicks the first visible, enabled element that holds text.
// A live page can move it between the aim and the press; it is then aimed at again.
func (p *Page) ClickText(selector, text string) {
	p.t.Helper()
	for range maxAims {
		x, y := p.Centre(selector, text)
		p.pauseAt(x, y)
		p.Exec(`void (window.endGuard = guardClick(aimedAt))`)
		check(p.t, p.driver.click(x, y))
		p.clicked = click{x, y, time.Now()}
		missed, _ := evaluate[bool](p, `window.endGuard?.() ?? false`) // an error means that another page is loading
		if !missed {
			return
		}
	}
	p.t.Fatalf("%s %q kept moving away", selector, text)
}

type click struct {
	x, y float64
	at   time.Time
}

// pauseAt keeps two clicks in one place from being a double click.
func (p *Page) pauseAt(x, y float64) {
	if math.Hypot(x-p.clicked.x, y-p.clicked.y) < doubleClickReach {
		time.Sleep(doubleClickTime - time.Since(p.clicked.at))
	}
}

// DoubleClick clicks an element and, once the expression settled is true, whatever is in its place then.
func (p *Page) DoubleClick(selector, settled string) {
	p.t.Helper()
	p.Click(selector)
	p.Until(settled)
	Run(p, chromedp.MouseClickXY(p.clicked.x, p.clicked.y, chromedp.ClickCount(2)))
	p.clicked.at = time.Now()
}

// Type replaces an input's text, key by key.
func (p *Page) Type(selector, text string) {
	p.t.Helper()
	p.Wait(selector)
	p.Exec(`(input => { input.focus(); input.select(); })(shownAll(%s)[0])`, selector)
	p.Press(text)
}

// Submit types into a form's field, presses Enter and waits for the page that follows.
func (p *Page) Submit(selector, text string) {
	p.t.Helper()
	p.Type(selector, text)
	p.Exec(`window.submitted = true`)
	p.Press("\r")
	p.Until(`!window.submitted && document.readyState === "complete"`)
}

// Press sends keys to whatever has the focus. Package chromedp/kb names the special ones.
func (p *Page) Press(keys string) {
	p.t.Helper()
	check(p.t, p.driver.press(keys))
}

// Set gives an input a value, or a select the option with that label, as if the user had chosen it.
func (p *Page) Set(selector, value string) {
	p.t.Helper()
	p.Until(`((input, value) => {
		if (input.options) input.selectedIndex = [...input.options].find(option => option.text === value).index;
		else input.value = value;
		return ["input", "change"].map(type => input.dispatchEvent(new Event(type, {bubbles: true})));
	})(shownAll(%s)[0], %s)`, selector, value)
}

// Drag drags from the middle of one element to the middle of another. Both must fit in the window.
func (p *Page) Drag(from, to string) {
	p.t.Helper()
	p.Centre(to, "")
	fromX, fromY := p.Centre(from, "")
	toX, toY := p.Centre(to, "")
	Run(p, chromedp.DragAndDropXY(fromX, fromY, toX, toY))
}
