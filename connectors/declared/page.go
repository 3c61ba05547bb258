package declared

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"graft/blueprint"
	"graft/connectors/cache"
)

// row has a value for each of its entity's fields, as Field.read gives it.
type row []any

// page is what one reply held.
type page struct {
	Rows []row
	// Found says of each field whether any row has its path.
	Found []bool
	// Gap names the first value that did not fit its field.
	Gap string `json:",omitempty"`
	// Total is how many rows the source says that there are, or zero.
	Total int
	// Next asks for the next page. It is nil on the last.
	Next *request `json:",omitempty"`
	// DeadEnd is why the next page cannot be asked for, though there is one.
	DeadEnd string `json:",omitempty"`
	// Digest is that of the rows, and Bytes their size.
	Digest string
	Bytes  int
}

// idOf gives the zero ID for a value that cannot be one.
func idOf(value any) blueprint.ID {
	if id := blueprint.IDOf(value); !id.IsNew() {
		return id
	}
	return blueprint.ID{}
}

// firstRequest asks for the first page of an entity, or of the rows for one parent.
func firstRequest(e *Entity, parent map[string]any) request {
	r := request{Parent: parent}
	if p := e.Paging; p != nil && (p.Kind == "page" || p.Kind == "offset") {
		r.Position = map[string]float64{"page": 1}[p.Kind]
		if p.Start != nil {
			r.Position = float64(*p.Start)
		}
	}
	return r
}

func (s *Source) pageOf(e *Entity, asked request, answer reply) (*page, error) {
	items, err := s.itemsIn(e, answer.document)
	if err != nil {
		return nil, err
	}
	p := &page{Found: make([]bool, len(e.Fields)), Total: answer.total}
	paging := e.Paging
	if paging == nil {
		paging = &Paging{Kind: "link"}
		if e.Rows == "" || s.manifest.Kind() == File { // what the rows themselves hold says nothing of other pages
			answer.document = nil
		}
	}
	for i, item := range items[:min(len(items), maxRows+1)] {
		p.Rows = append(p.Rows, s.rowOf(e, item, i, p))
	}
	encoded, err := json.Marshal(p.Rows)
	if err != nil {
		return nil, err
	}
	p.Digest, p.Bytes = cache.Digest(encoded), len(encoded)
	err = s.findNext(p, paging, asked, answer)
	if e.Paging == nil {
		rows, pages := hintedCounts(answer.document, e.Rows)
		p.Total = cmp.Or(rows, p.Total)
		if err == nil && pages > 1 && p.Next == nil && asked.Address == "" {
			err = s.hasMoreRows()
		}
	}
	if err != nil {
		p.DeadEnd = err.Error()
	}
	return p, nil
}

// itemsIn finds the rows in a reply. One object is one row.
func (s *Source) itemsIn(e *Entity, document any) ([]any, error) {
	if table, isSheet := document.(*sheet); isSheet {
		if at := slices.IndexFunc(e.Fields, func(f Field) bool { return !f.Optional && !table.hasHeading(f.path()) }); at >= 0 {
			return nil, s.lacks(e.Fields[at].path())
		}
		return table.rows(), nil
	}
	found, isThere := lookUp(document, e.Rows)
	if text, isText := found.(string); isText { // some tools put their JSON in a string
		if inner, err := parseJSON([]byte(text), ""); err == nil {
			found = inner
		}
	}
	items, isList := found.([]any)
	hasField := func(f Field) bool { _, has := lookUp(found, f.path()); return has }
	switch {
	case isList || isThere && found == nil && !isError(document):
		return items, nil
	case isObject(found) && slices.ContainsFunc(e.Fields, hasField):
		return []any{found}, nil
	default:
		return nil, s.lacks(cmp.Or(e.Rows, "[ ]"))
	}
}

// isError tells a reply such as {"data": null, "error": "…"} from one that has no rows.
func isError(document any) bool {
	return slices.ContainsFunc([]string{"error", "errors.0"}, func(path string) bool {
		value, _ := lookUp(document, path)
		return isObject(value) || value != nil && value != "" && value != false
	})
}

func (s *Source) lacks(path string) error {
	return blueprint.Say("{source} has no “{path}”. If its shape has changed, add the source again.", "source", s.title(), "path", path).Err()
}

// rowOf leaves a value that does not fit its field missing, and notes that as the page's gap.
func (s *Source) rowOf(e *Entity, item any, index int, p *page) row {
	values := make(row, len(e.Fields))
	for i, field := range e.Fields {
		raw, found := lookUp(item, field.path())
		value, fits := field.read(raw)
		values[i], p.Found[i] = s.inRows.inValue(value), p.Found[i] || found
		if fits || p.Gap != "" {
			continue
		}
		number := index + 1
		if inSheet, has := item.(sheetRow); has {
			number = inSheet.line
		}
		text, isSingle := textOf(raw)
		if !isSingle {
			text = cmp.Or(text, "{…}")
		}
		p.Gap = blueprint.Say("In row {n}, “{text}” does not fit the field {field}, whose type is {type}, or could mean two things. Any such value is left out.",
			"n", strconv.Itoa(number), "text", s.inErrors.excerpt(text, 40), "field", field.Name, "type", field.Type).Text
	}
	return values
}

// findNext does not take a short page for the last, since a server may give fewer rows than it was asked for.
func (s *Source) findNext(p *page, paging *Paging, asked request, answer reply) (err error) {
	at := func(path string) any {
		if path == "" {
			return nil
		}
		value, _ := lookUp(answer.document, path)
		return value
	}
	if total, _ := textOf(at(paging.Total)); total != "" {
		p.Total, _ = strconv.Atoi(total) // what is no count is no promise
	}
	more, _ := textOf(at(paging.More))
	following, _ := textOf(at(paging.Next))
	next := request{Parent: asked.Parent}
	switch {
	case more == "false":
		return nil
	case (paging.Kind == "page" || paging.Kind == "offset") && len(p.Rows) > 0:
		next.Position = asked.Position.(float64) + map[string]float64{"page": 1, "offset": float64(len(p.Rows))}[paging.Kind]
	case paging.Kind == "cursor" && following != "" && following != "false":
		next.Position = at(paging.Next)
	case paging.Kind == "next" && following != "" && following != "false":
		next.Address, err = answer.resolve(following)
	case answer.link != "" && paging.Param == "":
		next.Address, err = answer.resolve(answer.link)
	case more == "true" || len(p.Rows) > 0 && hintsAtMore(answer.document, 0):
		return s.hasMoreRows()
	default:
		return nil
	}
	if err == nil {
		p.Next = &next
	}
	return err
}

func (s *Source) hasMoreRows() error {
	return blueprint.Say("{source} says that there are more rows, but its manifest gives no way to them. Check the paging.", "source", s.title()).Err()
}
