package service

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/owntable"
	"graft/engine/value"
	"graft/internal/export"
	"graft/internal/store"
	"graft/internal/xslices"
)

// Reveals is what a feature tells everyone it is shared with, whatever the app lets them read.
type Reveals struct {
	// Names are those of the records in its refs.
	Names []string `json:"names"`
	// Texts are its titles, labels and other words.
	Texts []string `json:"texts"`
	// Values are its fixed values, and the expressions that hold a text or a number.
	Values []string `json:"values"`
	// Rows are those of its datasets and tables. A row that refers to a record reaches only those who can read that.
	Rows []string `json:"rows"`
}

// reveals looks at one revision of a saved feature.
func (s Owner) reveals(ctx context.Context, saved store.Feature, spec *blueprint.Blueprint) (Reveals, error) {
	feature, err := s.compile(spec)
	if err != nil {
		return Reveals{}, err
	}
	feature.continues(saved)
	entered, err := feature.tableRows(ctx, feature.hasPages())
	if err != nil {
		return Reveals{}, err
	}
	r := Reveals{Names: []string{}, Texts: []string{}, Values: []string{}, Rows: []string{}}
	for _, name := range slices.Sorted(maps.Keys(spec.Refs)) {
		note(&r.Names, labelOf(spec.Refs[name].Name, spec.Refs[name].Within))
	}
	for _, dataset := range spec.Data {
		r.noteRows(dataset.ID, slices.Sorted(maps.Keys(dataset.Fields)), func(field string) string { return field }, dataset.Rows)
	}
	for _, own := range spec.Tables {
		heading := func(id string) string {
			column, _ := own.Column(id)
			return owntable.Heading(*column)
		}
		ids := xslices.Map(own.Columns, func(column blueprint.TableColumn) string { return column.ID })
		r.noteRows(own.ID, ids, heading, slices.Concat(entered[own.ID], own.Rows))
	}
	document := asJSONObject(spec)
	for _, listed := range []string{"version", "refs", "site"} {
		delete(document, listed)
	}
	r.noteWords("", "", document)
	return r, nil
}

// note spells out hidden characters, since the author judges by what is displayed.
func note(list *[]string, text string) {
	text = export.Visible(text)
	if strings.TrimSpace(text) != "" && !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
}

func (r *Reveals) noteRows(table string, fields []string, heading func(string) string, rows []map[string]any) {
	for _, row := range rows {
		var cells []string
		for _, field := range xslices.Filter(fields, func(field string) bool { return row[field] != nil }) {
			cells = append(cells, heading(field)+": "+value.Text(row[field]))
		}
		note(&r.Rows, table+" · "+strings.Join(cells, " · "))
	}
}

var (
	// wordKeys hold what people read, and valueKeys fixed values. Any other text is a name or an expression.
	wordKeys  = []string{"title", "description", "label", "text", "empty", "tab", "options"}
	valueKeys = []string{"default", "set", "change", "min", "max"}
	// bareName is a name or a path, and literalIn finds a text or a number in an expression.
	bareName  = regexp.MustCompile(`^-?[A-Za-z_][\w.:-]*$`)
	literalIn = regexp.MustCompile(`['"]|\b\d|//|[^\x20-\x7e]`)
	hasSigns  = regexp.MustCompile(`[()=<>!&|?*/+]| in `)
)

// noteWords goes by the shape of what it finds where it does not know the key, so that a new kind of widget hides nothing.
func (r *Reveals) noteWords(parent, key string, part any) {
	if slices.Contains(valueKeys, key) {
		encoded, _ := json.Marshal(part) // it came from JSON
		note(&r.Values, fmt.Sprintf("%s: %s", key, encoded))
		return
	}
	switch part := part.(type) {
	case []any:
		for _, item := range part {
			r.noteWords(parent, key, item)
		}
	case jsonObject:
		for _, inner := range slices.Sorted(maps.Keys(part)) {
			if isListed := inner == "rows" && parent == "" && (key == "data" || key == "tables"); !isListed {
				r.noteWords(key, inner, part[inner])
			}
		}
	case string:
		isWords := slices.Contains(wordKeys, key)
		switch {
		case !isWords && bareName.MatchString(part):
		case isWords || !hasSigns.MatchString(part):
			note(&r.Texts, part)
		case literalIn.MatchString(part):
			note(&r.Values, part)
		}
	}
}

// beyond leaves out what is known already.
func (r Reveals) beyond(known Reveals) Reveals {
	added := func(all, old []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(text string) bool { return slices.Contains(old, text) })
	}
	return Reveals{added(r.Names, known.Names), added(r.Texts, known.Texts), added(r.Values, known.Values), added(r.Rows, known.Rows)}
}
