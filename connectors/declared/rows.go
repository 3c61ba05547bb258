package declared

import (
	"cmp"
	"slices"

	"graft/blueprint"
	"graft/engine/table"
	"graft/internal/xslices"
)

// placed is a row with its id, and the position of its parent's row.
type placed struct {
	values row
	id     blueprint.ID
	parent int32
	// order is its place in its reply.
	order int
}

// place lists an entity's rows in order of id. A child's id starts with its parent's, since two parents may give the same row.
func (s *Source) place(all state, e *Entity) (rows []placed) {
	add := func(g *group, parent int32, prefix string) {
		at := e.fieldIndex("id")
		for i, values := range cmp.Or(g, &group{}).Rows {
			var id blueprint.ID
			if at >= 0 {
				id = idOf(values[at])
			} else {
				id = blueprint.NumberID(g.Numbers[i])
			}
			if e.ForEach != nil {
				id = blueprint.TextID(prefix + "/" + id.String())
			}
			rows = append(rows, placed{values, id, parent, i})
		}
	}
	if e.ForEach == nil {
		add(all[e.Name].Groups[firstRequest(e, nil).key()], table.NoRow, "")
	}
	for at, asked := range s.perParent(all, e) {
		if asked.request != nil {
			add(all[e.Name].Groups[asked.request.key()], int32(at), asked.parent.String())
		}
	}
	slices.SortFunc(rows, func(a, b placed) int {
		return cmp.Or(cmp.Compare(a.id.Number(), b.id.Number()), cmp.Compare(a.id.Text(), b.id.Text()))
	})
	return rows
}

// parentRequest is the request for one row of a parent. It is nil if that row lacks a value that it would hold.
type parentRequest struct {
	parent  blueprint.ID
	request *request
}

// perParent has an item for each of the parent's rows, in order of id.
func (s *Source) perParent(all state, e *Entity) []parentRequest {
	parent, names := s.manifest.parent(e), e.placeholders()
	if parent == nil {
		return nil
	}
	return xslices.Map(s.place(all, parent), func(p placed) parentRequest {
		values := map[string]any{}
		for _, name := range names {
			values[name] = p.values[parent.fieldIndex(name)]
			if values[name] == nil || values[name] == "" {
				return parentRequest{parent: p.id}
			}
		}
		return parentRequest{p.id, new(firstRequest(e, values))}
	})
}

// requests lists the distinct first requests that read an entity. The newest parents come first, in case a limit is reached.
func (s *Source) requests(all state, e *Entity) (requests []request) {
	if e.ForEach == nil {
		return []request{firstRequest(e, nil)}
	}
	listed := map[string]bool{}
	for _, asked := range slices.Backward(s.perParent(all, e)) {
		if asked.request != nil && !listed[asked.request.key()] {
			requests, listed[asked.request.key()] = append(requests, *asked.request), true
		}
	}
	return requests
}

// lacksGroups says that the parent has been read again since, and has rows that e was not read for.
func (s *Source) lacksGroups(all state, e *Entity) bool {
	k := all[e.Name]
	if k.Parents == s.parentsDigest(all, e) {
		return false
	}
	return slices.ContainsFunc(s.requests(all, e), func(r request) bool { return k.Groups[r.key()] == nil })
}

func (s *Source) parentsDigest(all state, e *Entity) (digest string) {
	for parent := s.manifest.parent(e); parent != nil; parent = s.manifest.parent(parent) {
		digest += all[parent.Name].Digest
	}
	return digest
}
