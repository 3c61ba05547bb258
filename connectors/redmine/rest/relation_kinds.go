package rest

import "slices"

// RelationKind is a type of relation. Each pair is for the issue that it leads from, and then for the other.
type RelationKind struct {
	// Types are Redmine's names, of which a Relation has the first. Labels are the catalog's.
	Types, Labels [2]string
}

// RelationKinds are those that Redmine has without plugins.
var RelationKinds = []RelationKind{
	{[2]string{"relates", "relates"}, [2]string{"relates to", "relates to"}},
	{[2]string{"blocks", "blocked"}, [2]string{"blocks", "is blocked by"}},
	{[2]string{"duplicates", "duplicated"}, [2]string{"duplicates", "is duplicated by"}},
	{[2]string{"precedes", "follows"}, [2]string{"precedes", "follows"}},
	{[2]string{"copied_to", "copied_from"}, [2]string{"copied to", "copied from"}},
}

// KindOfRelation labels a plugin's own type with its name.
func KindOfRelation(name string) RelationKind {
	if at := slices.IndexFunc(RelationKinds, func(k RelationKind) bool { return k.Types[0] == name }); at >= 0 {
		return RelationKinds[at]
	}
	return RelationKind{[2]string{name, name}, [2]string{name, name}}
}

// KindOfLabel finds the kind that has a label, and at which end. The kind is zero if there is none.
func KindOfLabel(label string) (kind RelationKind, end int) {
	for _, kind := range RelationKinds {
		if end := slices.Index(kind.Labels[:], label); end >= 0 {
			return kind, end
		}
	}
	return RelationKind{}, 0
}

// Opposite is the label at the other end from this one.
func Opposite(label string) string {
	kind, end := KindOfLabel(label)
	return kind.Labels[1-end]
}
