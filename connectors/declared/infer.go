package declared

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/query"
	"graft/internal/xslices"
)

// maxDepth is how far into a JSON file its tables are looked for, and how far into a row its fields.
const maxDepth = 3

// Infer gives a file's manifest the entities that it lacks, and tells the owner what it left open. Any other manifest is given as it is.
func Infer(ctx context.Context, name string, given Manifest) (_ Manifest, notes []blueprint.Message, err error) {
	if given.Kind() != File || len(given.Entities) > 0 {
		return given, nil, nil
	}
	text, document, err := loadFile(ctx, &given)
	if err != nil {
		return given, nil, err
	}
	in := &inference{manifest: &given}
	if table, isSheet := document.(*sheet); isSheet {
		in.addSheet(name, table)
	} else {
		in.addJSON(name, text, document)
	}
	file := filepath.Base(given.File)
	switch {
	case len(given.Entities) == 0:
		err = blueprint.Say("{file} holds no table. In JSON, a table is a list of objects.", "file", file).Err()
	case len(given.Entities) > maxEntities || slices.ContainsFunc(given.Entities, func(e Entity) bool { return len(e.Fields) > maxFields }):
		err = blueprint.Say("{file} has over {tables} tables or {columns} columns. Leave some out, or name those that you need in a manifest.",
			"file", file, "tables", strconv.Itoa(maxEntities), "columns", strconv.Itoa(maxFields)).Err()
	}
	return given, in.notes, err
}

// inference makes entities of a file's tables.
type inference struct {
	manifest *Manifest
	notes    []blueprint.Message
}

// column is a field whose type is still to be found, with its value in every row.
type column struct {
	Field
	values []any
}

func (in *inference) addSheet(name string, table *sheet) {
	var columns []column
	for at, heading := range table.headings {
		if heading != "" && len(columns) <= maxFields {
			values := xslices.Map(table.records, func(r record) any { return typed(r.at(at)) })
			columns = append(columns, column{Field{Label: heading, Path: heading}, values})
		}
	}
	if len(table.leftOut) > 0 {
		lines := strings.Join(xslices.Map(table.leftOut, strconv.Itoa), ", ")
		in.notes = append(in.notes, blueprint.Say("These lines are titles, totals or notes, and are left out: {lines}.", "lines", lines))
	}
	if at := slices.IndexFunc(columns, func(c column) bool { return plainNumber.MatchString(c.Label) }); at >= 0 {
		in.notes = append(in.notes, blueprint.Say("“{text}” was taken as a heading. If it is a value, put a line of headings above it.", "text", columns[at].Label))
	}
	in.addEntity(Entity{Name: name}, columns, table.separator)
}

func (in *inference) addJSON(name string, text []byte, document any) {
	paths, taken := tablePaths(document, "", 0), map[string]bool{}
	for _, path := range paths {
		found, _ := lookUp(document, path)
		rows := found.([]any)
		entity := Entity{Name: name, Rows: path}
		if len(paths) > 1 {
			entity.Name = distinctName(NameFor(path[strings.LastIndexByte(path, '.')+1:]), taken)
		}
		leaves := map[string]bool{}
		for _, row := range rows {
			addLeaves(leaves, row, "", 0)
		}
		var columns []column
		for _, leaf := range inWrittenOrder(leaves, text) {
			c := column{Field: Field{Label: strings.NewReplacer(".*.", " ", ".", " ").Replace(leaf), Path: leaf}}
			for _, row := range rows {
				value, has := lookUp(row, leaf)
				c.values, c.Optional = append(c.values, value), c.Optional || !has
			}
			if c.fits(c.as(typeList, "")) {
				columns = append(columns, c)
			} else {
				in.notes = append(in.notes, blueprint.Say("“{heading}” is left out, because its shape differs from row to row.", "heading", c.Label))
			}
		}
		if len(columns) > 0 {
			in.addEntity(entity, columns, 0)
		}
	}
}

// tablePaths finds the lists of objects in a document.
func tablePaths(value any, path string, depth int) (paths []string) {
	if list, isList := value.([]any); isList && slices.ContainsFunc(list, isObject) {
		return []string{path}
	}
	if object, _ := value.(map[string]any); depth < maxDepth {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if key != "" && key != "." {
				paths = append(paths, tablePaths(object[key], joinPath(path, key), depth+1)...)
			}
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { // a key with dots may hide another
		found, _ := lookUp(value, path)
		_, isList := found.([]any)
		return depth == 0 && !isList
	})
}

func isObject(value any) bool {
	_, is := value.(map[string]any)
	return is
}

func joinPath(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

// addLeaves notes the paths to a row's values, and whether each has ever led to more than null or an empty list.
func addLeaves(leaves map[string]bool, value any, path string, depth int) {
	object, hasKeys := value.(map[string]any)
	list, isList := value.([]any)
	switch {
	case len(leaves) > 2*maxFields:
	case hasKeys && depth < maxDepth:
		for key, inner := range object {
			addLeaves(leaves, inner, joinPath(path, key), depth+1)
		}
	case slices.ContainsFunc(list, isObject):
		for _, item := range xslices.Filter(list, isObject) {
			addLeaves(leaves, item, path+".*", depth)
		}
	case !hasKeys && path != "":
		leaves[path] = leaves[path] || value != nil && (!isList || len(list) > 0)
	}
}

// inWrittenOrder sorts paths by where their first key first stands in the text. It drops owner if that is only ever null beside owner.name.
func inWrittenOrder(leaves map[string]bool, text []byte) []string {
	paths := slices.Sorted(maps.Keys(leaves))
	places := map[string]int{}
	for _, path := range paths {
		key, _, _ := strings.Cut(path, ".")
		quoted, _ := json.Marshal(key) // it is a string
		places[path] = bytes.Index(text, quoted)
	}
	kept := xslices.Filter(paths, func(path string) bool {
		return leaves[path] || !slices.ContainsFunc(paths, func(other string) bool { return strings.HasPrefix(other, path+".") })
	})
	slices.SortStableFunc(kept, func(a, b string) int { return cmp.Compare(uint(places[a]), uint(places[b])) })
	return kept
}

// addEntity takes a separator of zero for JSON.
func (in *inference) addEntity(entity Entity, columns []column, separator rune) {
	options := xslices.Map(columns, column.readings)
	habits := []string{map[string]string{".": decimalPoint, ",": decimalComma}[in.manifest.Decimal], in.manifest.Dates}
	habits = append(habits, soleHabit(options, decimalPoint, decimalComma), soleHabit(options, dayFirst, monthFirst))
	taken := map[string]bool{}
	for i, c := range columns {
		field := in.choose(c, options[i], habits, separator)
		field.Name = NameFor(c.Label)
		if field.Name == unnamed {
			field.Name += "_" + strconv.Itoa(i+1)
		}
		if field.Name == "id" && !c.identifies(&field) {
			field.Name = "given_id"
			in.notes = append(in.notes, blueprint.Say("“{heading}” does not tell the rows apart. They are numbered instead, and the column is called {name}.", "heading", c.Label, "name", field.Name))
		}
		field.Name = distinctName(field.Name, taken)
		entity.Fields = append(entity.Fields, field)
	}
	in.manifest.Entities = append(in.manifest.Entities, entity)
}

// filled gives the texts of the values that are there.
func (c column) filled() (texts []string) {
	for _, value := range c.values {
		if text, _ := textOf(value); !isNoValue(text) {
			texts = append(texts, text)
		}
	}
	return texts
}

func (c column) as(kind, written string) Field {
	c.Type, c.Written = kind, written
	return c.Field
}

var (
	// spreadsheetTruths leaves out yes and no, which a column of text may hold by chance.
	spreadsheetTruths = regexp.MustCompile(`(?i)^(true|false|wahr|falsch|vrai|faux|verdadero|verdadeiro|falso|истина|ложь)$`)
	// gluedLetters matches a code such as RM101, which is no amount of money.
	gluedLetters = regexp.MustCompile(`^\pL+\d`)
	midnight     = regexp.MustCompile(`^[\d-]+(T00:00:00)?$`)
)

// isCode says that a text which could be read as a number is none. Spreadsheets keep 15 digits, so a longer one is an id.
func isCode(text string) bool {
	number, _ := strconv.ParseFloat(text, 64) // what is no plain number gives zero
	return math.Abs(number) >= 1e15 || gluedLetters.MatchString(text)
}

// readings lists the fields that would read every value of a column without damage. Text, which always does, is not among them.
func (c column) readings() []Field {
	texts := c.filled()
	holds := func(test func(any) bool) bool { return slices.ContainsFunc(c.values, test) }
	isString := func(value any) bool { _, is := value.(string); return is }
	isTyped := func(value any) bool { _, is := value.(typed); return is }
	var candidates []Field
	switch {
	case holds(func(value any) bool { _, is := value.([]any); return is }):
		candidates = []Field{c.as(typeList, "")}
	case len(texts) == 0:
	case !holds(isString) && !slices.ContainsFunc(texts, func(text string) bool { return !spreadsheetTruths.MatchString(text) }):
		candidates = []Field{c.as(typeBool, "")}
	default:
		candidates = []Field{c.as(typeTime, dayFirst), c.as(typeTime, monthFirst)}
		if holds(isString) || slices.ContainsFunc(texts, isCode) {
			break
		}
		if !holds(isTyped) {
			candidates = []Field{c.as(typeNumber, "")}
			break
		}
		for _, written := range []string{decimalPoint, decimalComma} {
			number := c.as(typeNumber, written)
			number.Unit = unitOf(slices.MaxFunc(texts, func(a, b string) int { return cmp.Compare(len(unitOf(a)), len(unitOf(b))) }))
			candidates = append(candidates, number)
		}
	}
	return xslices.Filter(candidates, c.fits)
}

func (c column) fits(field Field) bool {
	return !slices.ContainsFunc(c.values, func(value any) bool { _, fits := field.read(value); return !fits })
}

// soleHabit gives the one of two ways of writing that some column needs, unless another column needs the other.
func soleHabit(options [][]Field, one, other string) string {
	needs := func(written string) bool {
		return slices.ContainsFunc(options, func(fields []Field) bool { return len(fields) == 1 && fields[0].Written == written })
	}
	switch {
	case needs(one) == needs(other):
		return ""
	case needs(one):
		return one
	default:
		return other
	}
}

// choose settles how a column is read. One that could mean two things stays text.
func (in *inference) choose(c column, options []Field, habits []string, separator rune) Field {
	if len(options) == 0 {
		in.noteSpoiler(c)
		return c.as(typeText, "")
	}
	field, texts := options[0], c.filled()
	habit := slices.IndexFunc(habits, func(habit string) bool {
		return habit != "" && slices.ContainsFunc(options, func(f Field) bool { return f.Written == habit })
	})
	if habit >= 0 {
		field.Written = habits[habit]
	} else if len(options) > 1 {
		field.Written = ""
	}
	// A program that separates cells by commas writes 2.375 for a fraction, and writes no final zero.
	isFraction := func(text string) bool {
		return plainNumber.MatchString(text) && strings.Contains(text, ".") && !strings.HasSuffix(text, "0")
	}
	if field.Type == typeNumber && field.Written == "" && separator == ',' && slices.ContainsFunc(texts, isFraction) {
		field.Written = decimalPoint
	}
	open := slices.IndexFunc(texts, func(text string) bool {
		_, fits := field.read(typed(text))
		return !fits && (separator != 0 || field.Type == typeTime) || in.manifest.Dates == "" && field.Type == typeTime && hasShortYear(text)
	})
	switch {
	case open >= 0 && field.Type == typeNumber:
		in.notes = append(in.notes, blueprint.Say("“{heading}” is kept as text, because “{text}” could mean two numbers. To settle it, add the source again and give its decimal mark (--decimal).", "heading", c.Label, "text", texts[open]))
	case open >= 0:
		in.notes = append(in.notes, blueprint.Say("“{heading}” is kept as text, because “{text}” could mean two dates. To settle it, add the source again and give the order of its dates (--dates).", "heading", c.Label, "text", texts[open]))
	case field.Type == typeTime && !c.hasTimesOfDay(field):
		field.Type = typeDate
		return field
	default:
		return field
	}
	return c.as(typeText, "")
}

// noteSpoiler names the value that keeps a column of mostly numbers or dates from being one, such as #DIV/0!.
func (in *inference) noteSpoiler(c column) {
	texts := c.filled()
	odd := xslices.Filter(texts, func(text string) bool {
		_, isDate := expr.ParseDate(text)
		return !isDate && !plainNumber.MatchString(strings.Replace(text, ",", ".", 1))
	})
	if len(odd) > 0 && 2*len(odd) < len(texts) {
		in.notes = append(in.notes, blueprint.Say("“{heading}” is kept as text, because it holds “{text}”.", "heading", c.Label, "text", fmt.Sprintf("%.40s", odd[0])))
	}
}

func hasShortYear(text string) bool {
	return shortYear.MatchString(clockPart.ReplaceAllString(text, ""))
}

func (c column) hasTimesOfDay(field Field) bool {
	return slices.ContainsFunc(c.values, func(raw any) bool {
		value, _ := field.read(raw)
		text, isThere := value.(string)
		return isThere && !midnight.MatchString(text)
	})
}

// identifies says whether a column can be the rows' id. It makes the field text if only that can.
func (c column) identifies(field *Field) bool {
	for _, candidate := range []Field{*field, c.as(typeText, "")} {
		ids := map[blueprint.ID]bool{{}: true}
		for _, raw := range c.values {
			value, _ := candidate.read(raw)
			ids[idOf(value)] = true
		}
		if len(ids) > len(c.values) && (candidate.Type == typeText || candidate.Type == typeNumber) {
			field.Type, field.Written, field.Unit = candidate.Type, candidate.Written, candidate.Unit
			return true
		}
	}
	return false
}

// unnamed is the name for a heading that has no Latin letter or digit.
const unnamed = "column"

var (
	camelCase  = regexp.MustCompile(`^[a-z][A-Za-z0-9_]*$`)
	notInName  = regexp.MustCompile(`[^a-z0-9]+`)
	spelledOut = strings.NewReplacer("%", " percent ", "#", " number ", "ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i")
)

// NameFor makes a name that an expression can write: "Größe (cm)" gives grosse_cm.
func NameFor(heading string) string {
	name := heading
	if !camelCase.MatchString(heading) {
		name = strings.Trim(notInName.ReplaceAllString(spelledOut.Replace(expr.Fold(heading)), "_"), "_")
	}
	switch {
	case name == "":
		return unnamed
	case name[0] <= '9':
		return unnamed + "_" + name
	case !query.IsFreeName(name):
		return name + "_"
	default:
		return name
	}
}

func distinctName(wanted string, taken map[string]bool) string {
	name := wanted
	for n := 2; taken[name]; n++ {
		name = wanted + "_" + strconv.Itoa(n)
	}
	taken[name] = true
	return name
}
