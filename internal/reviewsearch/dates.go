package reviewsearch

import (
	"fmt"
	"strings"
	"time"
)

// DatePart is one part of a date as a browser writes it. Go knows no language's dates, so a pane sends its own.
type DatePart struct {
	// Type is the part's name in Intl.DateTimeFormat.
	Type string `json:"type"`
	// Texts has a text for each month, day, weekday from Sunday, or hour. A literal has one.
	Texts []string `json:"texts"`
}

// englishLayouts serve a reader who sent no formats.
const englishLayouts = "Mon, Jan 2, 2006, 3:04 PM Monday January"

// writeDate writes a time in each of the formats, and as the command line does.
func writeDate(t time.Time, formats [][]DatePart) string {
	var out strings.Builder
	out.WriteString(t.Format("2006-01-02 15:04"))
	if len(formats) == 0 {
		out.WriteString(t.Format(" " + englishLayouts))
	}
	for _, parts := range formats {
		out.WriteString(" ")
		for _, part := range parts {
			out.WriteString(part.write(t))
		}
	}
	return out.String()
}

func (p DatePart) write(t time.Time) string {
	var index int
	switch p.Type {
	case "year":
		return fmt.Sprint(t.Year())
	case "minute":
		return fmt.Sprintf("%02d", t.Minute())
	case "month":
		index = int(t.Month()) - 1
	case "day":
		index = t.Day() - 1
	case "weekday":
		index = int(t.Weekday())
	case "hour", "dayPeriod":
		index = t.Hour()
	}
	if index >= len(p.Texts) {
		return ""
	}
	return p.Texts[index]
}
