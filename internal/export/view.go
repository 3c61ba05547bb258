package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"graft/engine/view"
	"graft/internal/xslices"
)

// document is a way to lay out a view's parts.
type document interface {
	heading(level int, title string)
	paragraph(lines ...string)
	grid(Grid)
	prose(nodes []view.Node, value func(view.Node) string)
	// verbatim writes a text with its line breaks.
	verbatim(text string)
	list(items []listItem)
	// untitled opens a widget that has no title. isFirst says that nothing but the view's own heading stands above it.
	untitled(w view.Widget, isFirst bool)
	// tone gives what follows a value that the page shows in a colour.
	tone(view.Tone) string
}

// listItem is a line of a list. Its mark, such as a tick box, is not the user's text.
type listItem struct{ mark, text string }

// View writes a view for a terminal or a chat. Where its data is old or incomplete, it leads with that.
func View(v view.View) string {
	var out terminal
	lay(&out, v)
	return strings.TrimSpace(out.String()) + "\n"
}

// Markdown writes a view as a standalone report.
func Markdown(v view.View) string {
	var out markdown
	lay(&out, v)
	return strings.TrimSpace(out.String()) + "\n"
}

func lay(out document, v view.View) {
	out.paragraph(Caveats(v)...)
	out.heading(1, v.Title)
	out.paragraph(slices.DeleteFunc([]string{v.Description, DateLine(v), filterLine(v.Controls)}, func(line string) bool { return line == "" })...)
	for i, w := range v.Widgets {
		if w.Title == "" {
			out.untitled(w, i == 0)
		} else {
			out.heading(2, inTab(w, w.Title))
		}
		layWidget(out, w)
	}
}

func inTab(w view.Widget, name string) string {
	if w.Tab == "" {
		return name
	}
	return w.Tab + ": " + name
}

// oldAfter is the age from which a view leads with it. A refresh accepts data of up to a minute, and takes time itself.
const oldAfter = 90 * time.Second

// Caveats says what keeps a view from being current and whole, a sentence each.
func Caveats(v view.View) []string {
	var caveats []string
	if v.AsOf != nil && (v.Stale || time.Since(*v.AsOf) > oldAfter) {
		caveats = append(caveats, fmt.Sprintf("Old data: last read %s ago, at %s.", Age(time.Since(*v.AsOf)), v.AsOf.Format(minuteLayout)))
	}
	if v.Trouble != "" {
		caveats = append(caveats, "Could not refresh: "+v.Trouble)
	}
	if v.Progress != nil {
		caveats = append(caveats, Progress(*v.Progress))
	}
	for _, gap := range v.Gaps {
		caveats = append(caveats, fmt.Sprintf("Left out: %s (%s)", gap.Name, gap.Reason))
	}
	return append(caveats, v.Warnings...)
}

// Progress says how far a reading has come.
func Progress(p view.Progress) string {
	return fmt.Sprintf("Still reading: %d of %d calls made, about %s left.", p.Done, p.Total, Age(time.Duration(p.SecondsLeft)*time.Second))
}

// Age writes a duration in its largest unit that needs no fraction.
func Age(d time.Duration) string {
	switch {
	case d < 2*time.Minute:
		return fmt.Sprintf("%.0f s", max(d.Seconds(), 1))
	case d < 2*time.Hour:
		return fmt.Sprintf("%.0f min", d.Minutes())
	case d < 48*time.Hour:
		return fmt.Sprintf("%.0f h", d.Hours())
	default:
		return fmt.Sprintf("%.0f days", d.Hours()/24)
	}
}

// DateLine says when the oldest part of a view was read. It is empty for a view that reads no app.
func DateLine(v view.View) string {
	if v.AsOf == nil {
		return ""
	}
	return fmt.Sprintf("Data as of %s (%s)", v.AsOf.Format(minuteLayout), v.Zone)
}

func filterLine(controls []view.Control) string {
	filters := xslices.Map(controls, func(c view.Control) string { return c.Label + ": " + cmp.Or(chosen(c, c.Value), "any") })
	return strings.Join(filters, "; ")
}

func chosen(control view.Control, value any) string {
	if list, isList := value.([]any); isList {
		items := xslices.Map(list, func(item any) string { return cmp.Or(chosen(control, item), "any") })
		if control.Type == "date_range" {
			return strings.Join(items, " to ")
		}
		return strings.Join(items, ", ")
	}
	if i := slices.IndexFunc(control.Options, func(option view.Option) bool { return option.Value == value }); i >= 0 {
		return control.Options[i].Label
	}
	if value == nil {
		return ""
	}
	return readable(value, view.Field{})
}
