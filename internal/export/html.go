package export

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"graft/engine/view"
	"graft/engine/widget"
)

// HTML writes a read-only report with every tab shown, as one file that has no script and loads nothing.
// It holds the rows that the view holds and says where those are not all, so evaluate with no limit for all of them.
func HTML(w io.Writer, v view.View) error {
	_, err := io.WriteString(w, string(newPage(v, false).document(v, "")))
	return err
}

// mostDigestBytes is a little under the size at which Gmail cuts a message off.
const mostDigestBytes = 95_000

// Digest writes a view as the body of an e-mail, for clients that drop style sheets, SVG and images.
// If that would be too long it lists fewer rows, and says so. link, if there is one, opens the feature.
func Digest(v view.View, link string) string {
	written := newPage(v, true).document(v, link)
	for _, rows := range []int{50, 20, 10, 5} {
		if len(written) > mostDigestBytes {
			v.Widgets = withFirstRows(v.Widgets, rows)
			written = newPage(v, true).document(v, link)
		}
	}
	return string(written)
}

// withFirstRows shortens the widgets that list rows. Their totals stay those of all the rows.
func withFirstRows(widgets []view.Widget, rows int) []view.Widget {
	widgets = slices.Clone(widgets)
	for i, w := range widgets {
		if len(w.Rows) <= rows {
			continue
		}
		switch body := w.Body.(type) {
		case widget.TableBody:
			body.Groups = groupsWithin(body.Groups, rows)
			w.Body = body
		case widget.TimelineBody:
			body.Table.Groups = groupsWithin(body.Table.Groups, rows)
			w.Body = body
		case widget.BoardBody, widget.CalendarBody, widget.GraphBody: // these refer to their rows by position
			w.Body = nil
		case nil, widget.PivotBody, widget.ProgressBody, widget.CardsBody:
		default:
			continue
		}
		w.Rows = w.Rows[:rows]
		widgets[i] = w
	}
	return widgets
}

func groupsWithin(groups []widget.Group, rows int) (kept []widget.Group) {
	for _, group := range groups {
		if rows > 0 {
			group.Shown = min(group.Shown, rows)
			kept, rows = append(kept, group), rows-group.Shown
		}
	}
	return kept
}

// page lays a view out as HTML. Whatever matters is in tables and inline styles, and a style sheet only refines a report.
type page struct {
	Wording
	body strings.Builder
	// mail says that there is no SVG, and nothing to open.
	mail bool
	// start and end are the sides at which a line of text begins and ends.
	start, end string
	// level is that of the heading above what is being written.
	level int
}

func newPage(v view.View, mail bool) *page {
	p := &page{Wording: WordingOf(v.Locale), mail: mail, start: "left", end: "right"}
	if script, _ := language.Make(v.Locale).Script(); slices.Contains([]string{"Arab", "Hebr", "Thaa"}, script.String()) {
		p.start, p.end = "right", "left"
	}
	return p
}

func (p *page) write(written markup) { p.body.WriteString(string(written) + "\n") }

const font = "font-family:Helvetica,Arial,sans-serif;font-size:14px;line-height:1.45"

func (p *page) document(v view.View, link string) markup {
	p.header(v)
	p.widgets(shownWidgets(v))
	if v.Card != nil && v.Card.Receipt != nil {
		layout{out: p, Wording: p.Wording}.receipt(v.Card.Receipt)
	}
	if safeAddress.MatchString(link) {
		p.write(tag(`<p style="margin:28px 0 0;padding-top:12px;border-top:1px solid %s">%s</p>`,
			borderColour, anchor(link, tag("%s", p.Say("Open “{title}”", "title", v.Title)))))
	}
	direction := map[string]string{"left": "ltr", "right": "rtl"}[p.start]
	head := tag(`<meta name="color-scheme" content="light dark"><style>%s</style>`, reportStyles())
	body := tag("<main>%s</main>", markup(p.body.String()))
	if p.mail { // a client drops the attributes of html and body, and Outlook knows no max-width
		head = ""
		body = tag(`<div dir="%s" style="max-width:680px;margin:0 auto;%s;color:%s">%s</div>`, direction, font, textColour, markup(p.body.String()))
	}
	return tag(`<!doctype html>
<html lang="%s" dir="%s"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="referrer" content="no-referrer">
<title>%s</title>%s</head>
<body style="margin:0;padding:20px 16px;%s;color:%s;background:%s">%s</body></html>
`, cmp.Or(v.Locale, "en"), direction, v.Title, head, font, textColour, paperColour, body)
}

//go:embed report.css
var reportCSS string

// reportStyles also gives a dark screen its colours, by finding the light ones in the attributes.
func reportStyles() markup {
	var dark strings.Builder
	for _, light := range slices.Sorted(maps.Keys(darkColours)) {
		fmt.Fprintf(&dark, `[style*="color:%[1]s"]{color:%[2]s!important}[bgcolor="%[1]s"],[style*="background:%[1]s"]{background:%[2]s!important}`+
			`[fill="%[1]s"]{fill:%[2]s}[stroke="%[1]s"]{stroke:%[2]s}`, light, darkColours[light])
	}
	fmt.Fprintf(&dark, `[style*="solid %s"]{border-color:%s!important}`, borderColour, darkColours[borderColour])
	return markup(reportCSS + "@media screen and (prefers-color-scheme:dark){" + dark.String() + "}")
}

func (p *page) header(v view.View) {
	p.write(tag(`<h1 style="margin:0 0 4px;font-size:24px;line-height:1.25;font-weight:600">%s</h1>`, isolated(v.Title)))
	p.paragraph(withoutEmpty(v.Description)...)
	for _, line := range withoutEmpty(p.dateLine(v), p.filters(v.Controls)) {
		p.write(tag(`<p style="margin:0;font-size:13px;color:%s">%s</p>`, mutedColour, line))
	}
	for _, caveat := range p.caveats(v) {
		p.alert(view.Warning, caveat)
	}
}

// widgets writes those with no tab first, and then each tab under its name.
func (p *page) widgets(widgets []view.Widget) {
	tabs := []string{""}
	for _, w := range widgets {
		if !slices.Contains(tabs, w.Tab) {
			tabs = append(tabs, w.Tab)
		}
	}
	for _, tab := range tabs {
		level := 2
		if tab != "" {
			level = 3
			p.write(tag(`<h2 style="margin:32px 0 0;padding-bottom:4px;font-size:19px;font-weight:600;border-bottom:1px solid %s">%s</h2>`, borderColour, isolated(tab)))
		}
		p.write(`<div class="widgets">`)
		for _, w := range widgets {
			if w.Tab == tab {
				p.section(w, level)
			}
		}
		p.write("</div>")
	}
}

func (p *page) section(w view.Widget, level int) {
	element := map[bool]markup{false: "section", true: "div"}[p.mail]
	p.write(tag(`<%s class="%s" data-widget="%s" style="margin-top:22px">`, element, w.Width, w.ID))
	p.level = level - 1
	if w.Title != "" {
		p.level = level
		p.write(tag(`<h%d style="margin:0 0 8px;font-size:16px;font-weight:600">%s</h%[1]d>`, level, isolated(w.Title)))
	}
	layout{out: p, Wording: p.Wording}.widget(w)
	p.write(tag("</%s>", element))
}

// isolated keeps a name's own direction from reordering what stands around it.
func isolated(text string) markup {
	if strings.IndexFunc(text, func(r rune) bool { return r >= 0x590 }) < 0 { // the right-to-left scripts start there
		return tag("%s", text)
	}
	return tag(`<span dir="auto">%s</span>`, text)
}

func anchor(link string, content markup) markup {
	if link == "" {
		return content
	}
	return tag(`<a href="%s" style="color:%s;text-decoration:none">%s</a>`, link, linkColour, content)
}

func (p *page) alert(tone view.Tone, text string) {
	colours := tones[tone]
	p.write(arrangement("margin-top:10px", tag(`<tr><td bgcolor="%s" style="padding:8px 12px;color:%s;border-%s:3px solid %s">%s</td></tr>`,
		colours.soft, colours.text, p.start, colours.fill, text)))
}

func (p *page) paragraph(lines ...string) {
	for _, line := range lines {
		p.write(tag(`<p style="margin:0 0 6px">%s</p>`, isolated(line)))
	}
}

func (p *page) note(text string) {
	p.write(tag(`<p style="margin:6px 0;font-size:13px;color:%s">%s</p>`, mutedColour, text))
}

func (p *page) failure(text string) { p.alert(view.Danger, text) }

func (p *page) verbatim(text string) {
	p.write(tag(`<p dir="auto" style="margin:0">%s</p>`, withBreaks(tag("%s", text))))
}

func withBreaks(text markup) markup { return markup(strings.ReplaceAll(string(text), "\n", "<br>")) }

func (p *page) list(items []listItem) {
	for _, item := range items {
		p.write(tag(`<p style="margin:0 0 3px">%s%s</p>`, map[string]string{tickedBox: "☑ ", emptyBox: "☐ "}[item.mark], isolated(item.text)))
	}
}
