package expr

import (
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/rivo/uniseg"

	"graft/engine/table"
)

// truncate cuts between the characters that a reader sees, never inside an emoji or after a letter's accent.
func truncate(whole string, length int) string {
	rest, state := whole, -1
	for ; length > 0 && rest != ""; length-- {
		_, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
	}
	if rest == "" {
		return whole
	}
	return whole[:len(whole)-len(rest)] + "…"
}

func firstWords(whole string, count int) string {
	var words []string
	for word := range strings.FieldsSeq(whole) {
		if len(words) >= count {
			return strings.Join(words, " ") + "…"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func substring(args []table.Column, row int) string {
	characters := []rune(wordAt(args[0], row))
	if len(args) > 2 {
		characters = characters[:max(min(wholeAt(args[2], row), len(characters)), 0)]
	}
	return string(characters[max(min(wholeAt(args[1], row), len(characters)), 0):])
}

func replace(args []table.Column, row int) string {
	whole, old, replacement := wordAt(args[0], row), wordAt(args[1], row), wordAt(args[2], row)
	checkText(strings.Count(whole, old) * len(replacement))
	return strings.ReplaceAll(whole, old, replacement)
}

func split(c call) table.Column {
	return c.cutTexts(func(parts []string, whole, separator string) []string {
		count := strings.Count(whole, separator) + 1
		checkItems(len(parts) + count)
		c.spendText(16*count + len(whole)/16)
		return append(parts, strings.Split(whole, separator)...)
	})
}

// cutTexts gives a list for each row's two texts. add appends its items to those of the rows before.
func (c call) cutTexts(add func(parts []string, first, second string) []string) table.Lists {
	args := c.stretched()
	out, parts := table.Lists{Offsets: make([]int32, c.n+1), Absent: make([]bool, c.n)}, []string{}
	for row := range c.n {
		out.Absent[row] = anyMissing(args, row)
		if !out.Absent[row] {
			parts = add(parts, wordAt(args[0], row), wordAt(args[1], row))
		}
		out.Offsets[row+1] = int32(len(parts))
	}
	out.Items = table.Encode(parts)
	return out
}

// joined writes each list as one text, skipping missing items.
func (m *Machine) joined(lists table.Lists, separator table.Column) table.Texts {
	lists.Items = m.Text(lists.Items)
	return call{Machine: m, args: []table.Column{lists, separator}, n: lists.Len()}.perDistinct(func(args []table.Column, row int) string {
		lists, separator := args[0].(table.Lists), wordAt(args[1], row)
		var words []string
		bytes := 0
		for item := int(lists.Offsets[row]); item < int(lists.Offsets[row+1]); item++ {
			if !table.IsMissing(lists.Items, item) {
				words = append(words, wordAt(lists.Items, item))
				bytes += len(words[len(words)-1]) + len(separator)
			}
		}
		checkText(bytes)
		return strings.Join(words, separator)
	})
}

// patternOf compiles a call's pattern once. Searching is charged by the size of its program, which gives the steps for each byte.
func patternOf(n *Node) (pattern *regexp.Regexp, steps int, _ *Fault) {
	written, ok := n.Args[1].Text()
	if !ok {
		return nil, 0, &Fault{Message: "the pattern must be written out in quotes", Hint: "to look for what a viewer typed, use search"}
	}
	parsed, err := syntax.Parse(written, syntax.Perl)
	if err != nil {
		return nil, 0, &Fault{Message: err.Error(), Hint: "patterns are RE2, which has no look-around"}
	}
	return regexp.MustCompile(written), 1 + len(must(syntax.Compile(parsed.Simplify())).Inst)/8, nil
}

func prepareMatches(n *Node) *Fault {
	pattern, steps, fault := patternOf(n)
	if fault != nil {
		return fault
	}
	n.form = &form{cost: 2, run: func(c call) table.Column {
		texts := c.args[0].(table.Texts)
		_, words := texts.InUse()
		c.Spend(wordBytes(words) * steps)
		return table.Bools(perWord(c.Machine, texts, table.Unknown, func(word string) table.Truth { return table.TruthOf(pattern.MatchString(word)) }))
	}}
	return nil
}

func prepareExtract(n *Node) *Fault {
	pattern, steps, fault := patternOf(n)
	if fault != nil {
		return fault
	}
	group := min(pattern.NumSubexp(), 1)
	n.form = &form{cost: 16, run: func(c call) table.Column {
		return c.cutTexts(func(parts []string, whole, _ string) []string {
			matches := c.findAll(pattern, whole, steps)
			checkItems(len(parts) + len(matches))
			for _, match := range matches {
				parts = append(parts, match[group])
			}
			return parts
		})
	}}
	return nil
}

// findAll pays before it searches. Each match can cost a pass over the text, so it asks for twice as many until it has them all.
func (c call) findAll(pattern *regexp.Regexp, whole string, steps int) [][]string {
	for most := 2; ; most *= 2 {
		c.Spend((len(whole)*steps + 16) * most)
		if matches := pattern.FindAllStringSubmatch(whole, most); len(matches) < most {
			return matches
		}
	}
}
