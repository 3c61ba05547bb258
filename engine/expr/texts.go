package expr

import (
	"strconv"
	"strings"
	"time"

	"graft/blueprint"
	"graft/engine/decimal"
	"graft/engine/table"
)

var textFunctions = []function{
	{
		name: "text", aliases: []string{"string"}, usage: "text(x)", doc: "Writes anything as text; a record as its name. + joins texts.",
		example: `"#" + text(7) == "#7"`,
		forms:   []form{{params: takes(anything), result: text, cost: 4, run: func(c call) table.Column { return c.Text(c.args[0]) }}},
	},
	{name: "lower", aliases: []string{"lowerAscii"}, usage: "lower(text)", doc: "In lower case.", example: `lower("Über") == "über"`, forms: rewriting(strings.ToLower)},
	{name: "upper", aliases: []string{"upperAscii"}, usage: "upper(text)", doc: "In upper case.", example: `upper("é") == "É"`, forms: rewriting(strings.ToUpper)},
	{name: "trim", usage: "trim(text)", doc: "Without space at the ends.", example: `trim(" a ") == "a"`, forms: rewriting(strings.TrimSpace)},
	{
		name: "truncate", usage: "truncate(text, n)", doc: "The first n characters, with … if cut.", example: `truncate("release", 3) == "rel…"`,
		forms: []form{building(takes(text, number), func(args []table.Column, row int) string {
			return truncate(wordAt(args[0], row), wholeAt(args[1], row))
		})},
	},
	{
		name: "words", usage: "words(text, n)", doc: "The first n words, with … if cut.", example: `words("ship it today", 2) == "ship it…"`,
		forms: []form{building(takes(text, number), func(args []table.Column, row int) string {
			return firstWords(wordAt(args[0], row), wholeAt(args[1], row))
		})},
	},
	{
		name: "substring", usage: "substring(text, from, to?)", doc: "The characters from one position, counted from 0, up to another.",
		example: `substring("release", 2, 4) == "le"`,
		forms:   []form{building(takes(text, number), substring), building(takes(text, number, number), substring)},
	},
	{
		name: "replace", usage: "replace(text, old, new)", doc: "Replaces every old.", example: `replace("1,5", ",", ".") == "1.5"`,
		forms: []form{building(takes(text, text, text), replace)},
	},
	{
		name: "split", usage: "split(text, separator)", doc: "The list of its parts.", example: `split("a/b", "/")[0] == "a"`,
		forms: []form{{params: takes(text, text), result: listOf(text), cost: 16, run: split}},
	},
	{
		name: "contains", usage: "text.contains(part)", doc: "Exact in case; prefer search.", example: `"Bugfix".contains("fix")`,
		forms: append(predicate(strings.Contains), form{params: takes(listOf(some), some), result: truth, run: func(c call) table.Column {
			return c.among(c.n, c.args[1], c.args[0].(table.Lists))
		}}),
	},
	{name: "startsWith", usage: "text.startsWith(part)", doc: "Exact in case.", example: `"Bugfix".startsWith("Bug")`, forms: predicate(strings.HasPrefix)},
	{name: "endsWith", usage: "text.endsWith(part)", doc: "Exact in case.", example: `"a.pdf".endsWith(".pdf")`, forms: predicate(strings.HasSuffix)},
	{
		name: "matches", usage: "text.matches(pattern)", doc: "Tests a fixed RE2 pattern.", example: `"V12".matches("(?i)^v[0-9]+$")`,
		forms: []form{{params: takes(text, text), result: truth, cost: 2, prepare: prepareMatches}},
	},
	{
		name: "extract", usage: "extract(text, pattern)", doc: "The list of a fixed RE2 pattern's matches, or of its first group in each.",
		example: `extract("#7, #12", "#([0-9]+)") == ["7", "12"]`,
		forms:   []form{{params: takes(text, text), result: listOf(text), cost: 16, prepare: prepareExtract}},
	},
}

func building(params []blueprint.Type, build func(args []table.Column, row int) string) form {
	return form{params: params, result: text, cost: 4, run: func(c call) table.Column { return c.perDistinct(build) }}
}

func rewriting(rewrite func(string) string) []form {
	return []form{building(takes(text), func(args []table.Column, row int) string { return rewrite(wordAt(args[0], row)) })}
}

func predicate(test func(a, b string) bool) []form {
	return []form{{params: takes(text, text), result: truth, cost: 2, run: func(c call) table.Column {
		return table.Bools(perTexts(c, table.Unknown, func(a, b string) table.Truth { return table.TruthOf(test(a, b)) }))
	}}}
}

func joinTexts(c call) table.Column {
	return c.perDistinct(func(args []table.Column, row int) string { return wordAt(args[0], row) + wordAt(args[1], row) })
}

// Text writes each value as text: a record as its name, a time in the zone, a list with commas.
func (m *Machine) Text(column table.Column) table.Texts {
	switch values := column.(type) {
	case table.Texts:
		return values
	case table.Refs:
		return m.data.Names(values)
	case table.Lists:
		return m.joined(values, table.Encode([]string{", "}))
	case table.Maps:
		values.Keys.Items = values.Values
		return m.Text(values.Keys)
	}
	return call{Machine: m, args: []table.Column{column}, n: column.Len()}.perDistinct(func(args []table.Column, row int) string {
		switch values := args[0].(type) {
		case table.Bools:
			return strconv.FormatBool(values[row] == table.True)
		case table.Numbers:
			return decimal.Text(values[row])
		case table.Dates:
			return Civil(values[row]).Format(time.DateOnly)
		default:
			return time.Unix(values.(table.Times)[row], 0).In(m.Calendar.Zone).Format("2006-01-02 15:04")
		}
	})
}
