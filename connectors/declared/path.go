package declared

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// lookUp follows a path such as head.sha, items.-1.id or labels.*.name, where * gives a list of what each item leads to.
// A key may itself hold dots. The path "." is the value itself. One that runs into null is found, and gives nil.
func lookUp(value any, path string) (_ any, found bool) {
	if inSheet, is := value.(sheetRow); is {
		return inSheet.cell(path)
	}
	if path == "" || path == "." || value == nil {
		return value, true
	}
	step, rest, _ := strings.Cut(path, ".")
	switch value := value.(type) {
	case map[string]any:
		for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '.') {
			if inner, has := value[path[:end]]; has {
				return lookUp(inner, strings.TrimPrefix(path[end:], "."))
			}
		}
		if step == "*" {
			var items []any
			for _, key := range slices.Sorted(maps.Keys(value)) {
				items = append(items, value[key])
			}
			return lookUpEach(items, rest)
		}
	case []any:
		if step == "*" {
			return lookUpEach(value, rest)
		}
		at, err := strconv.Atoi(step)
		if at < 0 {
			at += len(value)
		}
		if err != nil || at < 0 || at >= len(value) {
			return nil, err == nil
		}
		return lookUp(value[at], rest)
	}
	return nil, false
}

// lookUpEach joins the lists that it finds, so that groups.*.items is one list.
func lookUpEach(items []any, path string) (_ any, found bool) {
	all := []any{}
	for _, item := range items {
		value, has := lookUp(item, path)
		found = found || has
		if list, isList := value.([]any); isList {
			all = append(all, list...)
		} else if value != nil {
			all = append(all, value)
		}
	}
	return all, found || len(items) == 0
}
