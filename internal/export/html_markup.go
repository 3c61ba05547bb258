package export

import (
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"
	"unicode"

	"graft/engine/view"
)

// markup is HTML. Any other string is text, and becomes markup only by being escaped.
type markup string

// tag fills a pattern of HTML as fmt does, and escapes each argument that is text.
func tag(pattern string, args ...any) markup {
	for i, arg := range args {
		if text, isText := arg.(string); isText {
			args[i] = escapeHTML(text)
		}
	}
	return markup(fmt.Sprintf(pattern, args...))
}

// escapeHTML also leaves nothing that would drive a terminal, in which a report may be printed.
func escapeHTML(text string) string {
	var out strings.Builder
	for _, r := range html.EscapeString(text) {
		switch {
		case r == '\n' || !isActive(r):
			out.WriteRune(r)
		case unicode.IsControl(r):
			out.WriteByte(' ')
		default:
			fmt.Fprintf(&out, "&#%d;", r)
		}
	}
	return out.String()
}

func joined(pieces []markup, separator markup) markup {
	var out strings.Builder
	for i, piece := range pieces {
		if i > 0 {
			out.WriteString(string(separator))
		}
		out.WriteString(string(piece))
	}
	return markup(out.String())
}

// each gives the markup of every item, one after another.
func each[T any](items []T, write func(i int, item T) markup) markup {
	var out strings.Builder
	for i, item := range items {
		out.WriteString(string(write(i, item)))
	}
	return markup(out.String())
}

// arrangement is a table that only lays things out, which is the one layout that every mail client knows.
func arrangement(style string, rows markup) markup {
	return tag(`<table role="presentation" width="100%%" cellpadding="0" cellspacing="0" style="%s">%s</table>`, style, rows)
}

func percent(share float64) string {
	return strconv.FormatFloat(math.Round(share*1000)/10, 'f', -1, 64) + "%"
}

// A colour is that of the renderer's light theme, in the six digits that mail clients need.
type colour string

const (
	paperColour  colour = "#ffffff"
	textColour   colour = "#333333"
	mutedColour  colour = "#666666"
	linkColour   colour = "#3366cc"
	borderColour colour = "#e2e2e2"
	panelColour  colour = "#f7f7f7"
	trackColour  colour = "#ececec"
)

// toneColours is a tone as text, as the fill of a bar, and as a background.
type toneColours struct{ text, fill, soft colour }

var tones = map[view.Tone]toneColours{
	view.Danger:  {"#b3312c", "#cf4139", "#fbeeed"},
	view.Warning: {"#8a5a00", "#e69f00", "#fdf6e5"},
	view.Success: {"#2b7031", "#2f9a62", "#ecf5ee"},
	view.Info:    {"#23688f", "#3a97cf", "#ebf3f8"},
	view.Accent:  {"#7045b5", "#8560cc", "#f3effa"},
	view.Muted:   {mutedColour, "#b8b8b8", panelColour},
}

// darkColours holds what stands for a colour on a dark screen. The others suit both.
var darkColours = map[colour]colour{
	paperColour: "#222222", textColour: "#d0d0d0", mutedColour: "#a8a8a8", linkColour: "#9dbcf5",
	borderColour: "#3e3b38", panelColour: "#2a2a2a", trackColour: "#383838",
	"#b3312c": "#f0958f", "#8a5a00": "#e3b85c", "#2b7031": "#86c98b", "#23688f": "#7dbfe3", "#7045b5": "#c0a4ee",
	"#fbeeed": "#372d2d", "#fdf6e5": "#353128", "#ecf5ee": "#2c332d", "#ebf3f8": "#2b3235", "#f3effa": "#322f36",
	"#0072b2": "#2b83cf", "#332288": "#f0e442",
}

var palette = []colour{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#332288", "#d55e00", "#7cc8f5", textColour}

// ink is a series' colour. Past the end of the palette, its colours come again in paler shades.
func ink(place int, tone view.Tone) colour {
	if tone != "" {
		return tones[tone].fill
	}
	return palette[place%len(palette)].paler(0.33 * float64(place/len(palette)))
}

// paler mixes in a share of white, since mail clients know no opacity.
func (c colour) paler(share float64) colour {
	rgb, _ := strconv.ParseUint(string(c[1:]), 16, 32) // each colour is written in this file
	mix := func(shift int) int {
		channel := float64(rgb >> shift & 255)
		return int(channel + (255-channel)*share)
	}
	return colour(fmt.Sprintf("#%02x%02x%02x", mix(16), mix(8), mix(0)))
}

func swatch(fill colour) markup {
	return tag(`<span style="color:%s" aria-hidden="true">■</span>&nbsp;`, fill)
}

func muted(content markup) markup {
	return tag(`<span style="color:%s">%s</span>`, mutedColour, content)
}

// stretch is a coloured part of a strip, between two shares of its length.
type stretch struct {
	from, to float64
	fill     colour
}

// noText keeps Outlook from making an empty cell as high as a line of text.
const noText = "font-size:0;line-height:0"

// strip is a horizontal bar. Its stretches come in order, and the track shows between them.
func strip(height int, track colour, stretches ...stretch) markup {
	var cells markup
	reached := 0.0
	add := func(to float64, fill colour) {
		if to = min(to, 1); to-reached >= 0.0005 {
			cells += tag(`<td width="%s" height="%d"%s style="%s"></td>`, percent(to-reached), height, background(fill), noText)
			reached = to
		}
	}
	for _, s := range stretches {
		add(s.from, track)
		add(s.to, s.fill)
	}
	add(1, track)
	return arrangement("table-layout:fixed", tag("<tr>%s</tr>", cells))
}

func background(fill colour) markup {
	if fill == "" {
		return ""
	}
	return tag(` bgcolor="%s"`, fill)
}
