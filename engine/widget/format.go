package widget

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/currency"

	"graft/blueprint"
	"graft/internal/xslices"
)

// Format is a way to write values. The renderer applies it; rows hold the plain value.
type Format struct {
	Name  string
	Doc   string
	Kinds []blueprint.Kind
}

const (
	markdownFormat = "markdown"
	moneyPrefix    = "money:"
)

// Formats describes what a column's format may be.
func Formats() []Format {
	number := []blueprint.Kind{blueprint.KindNumber}
	moment := []blueprint.Kind{blueprint.KindTime, blueprint.KindDate}
	return []Format{
		{"number", "1,234.57 (the default)", number},
		{"integer", "1,235", number},
		{"compact", "1.2K", number},
		{"id", "#1234", number},
		{"percent", "0.25 as 25%", number},
		{"progress", "0.25 as a bar a quarter full", number},
		{"hours", "2.5 h", number},
		{"days", "3 days", number},
		{"duration", "seconds, as 1 h 5 min", number},
		{"bytes", "1.2 MB", number},
		{moneyPrefix + "USD", "$1,234.57; any ISO 4217 code", number},
		{"date", "the day alone", moment},
		{"datetime", "day and time (the default for a time)", moment},
		{"time", "the time of day alone", moment[:1]},
		{"relative", "in 3 days, 2 hours ago", moment},
		{"badge", "a pill, in the column's tone", []blueprint.Kind{blueprint.KindText, blueprint.KindRef, blueprint.KindNumber, blueprint.KindList}},
		{markdownFormat, "formatted text, for descriptions and comments", []blueprint.Kind{blueprint.KindText}},
	}
}

// Format checks a format and gives it to the fields. With no format, they keep their own.
func (b *Builder) Format(key, name string, fields ...*Field) {
	if name == "" {
		return
	}
	format, ok := findFormat(name)
	if !ok {
		b.Problem(key, fmt.Sprintf("unknown format %q", name), formatHint(name))
		return
	}
	for _, f := range fields {
		if f == nil {
			continue
		}
		if !slices.Contains(format.Kinds, f.Expr.Type.Kind) {
			b.Problem(key, fmt.Sprintf("%q is %s, which cannot be written as %s", f.Name, f.Expr.Type, name), formatsFor(f.Expr.Type.Kind))
			return
		}
		f.Format = name
	}
}

func findFormat(name string) (Format, bool) {
	if code, isMoney := strings.CutPrefix(name, moneyPrefix); isMoney && isCurrency(code) {
		name = moneyPrefix + "USD"
	}
	formats := Formats()
	i := slices.IndexFunc(formats, func(format Format) bool { return format.Name == name })
	if i < 0 {
		return Format{}, false
	}
	return formats[i], true
}

func isCurrency(code string) bool {
	_, err := currency.ParseISO(code)
	return err == nil
}

func formatHint(name string) string {
	switch {
	case isCurrency(name):
		return fmt.Sprintf("did you mean %q?", moneyPrefix+strings.ToUpper(name))
	case strings.HasPrefix(name, "money"), strings.HasPrefix(name, "currency"):
		return "write money: and an ISO 4217 code, such as money:EUR"
	}
	return blueprint.Suggest(name, xslices.Map(Formats(), func(format Format) string { return format.Name }))
}

func formatsFor(kind blueprint.Kind) string {
	fitting := slices.DeleteFunc(Formats(), func(format Format) bool { return !slices.Contains(format.Kinds, kind) })
	if len(fitting) == 0 {
		return "leave the format out"
	}
	return "use one of: " + strings.Join(xslices.Map(fitting, func(format Format) string { return format.Name }), ", ")
}
