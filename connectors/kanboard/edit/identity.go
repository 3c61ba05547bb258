package edit

import (
	"strings"

	"graft/review"
)

// On SQLite, the newest record's id is given out again after it is deleted. Only a task has a creation time,
// so any other record is known by its id together with its name.

// references are the fields that hold the id of another record.
var references = []string{"owner", "column", "swimlane", "category"}

func nameKey(field, id string) string { return keyName + field + ":" + id }

// names gives the names of the records that a target refers to, and of those that held has in their place.
func (b *backend) names(project int64, target, held review.Values) review.Values {
	names, fields := review.Values{}, fieldsOf(target)
	for _, field := range references {
		for _, id := range []string{fields[field], held[field]} {
			if fields[field] != "" && toInt(id) != 0 {
				names[nameKey(field, id)] = b.nameOf(project, field, id)
			}
		}
	}
	return names
}

// namesNow reads again the names that a basis holds for references.
func (b *backend) namesNow(project int64, basis review.Values) review.Values {
	names := review.Values{}
	for _, field := range references {
		for key := range basis {
			if id, found := strings.CutPrefix(key, nameKey(field, "")); found {
				names[key] = b.nameOf(project, field, id)
			}
		}
	}
	return names
}

// nameOf is empty for a record that the project cannot use. A person's has their user name, if Kanboard always tells it.
func (b *backend) nameOf(project int64, field, id string) string {
	found, usable := byValue(pickers[field].options(b, project), id)
	if field != "owner" || !usable || !b.me().isAdmin() {
		return found.name
	}
	b.loadUsers()
	return found.name + " (" + b.usernames[toInt(id)] + ")"
}

// checkReferences says whether the records that an order refers to are still those reviewed, and can be used in its project.
func (b *backend) checkReferences(project int64, order review.Order) *review.Refusal {
	values := fieldsOf(order.Target)
	for _, field := range references {
		id := values[field]
		if toInt(id) == 0 {
			continue
		}
		options := pickers[field].options(b, project)
		reviewed, named := order.Basis[nameKey(field, id)]
		_, usable := byValue(options, id)
		switch {
		case field == "owner" && len(options) == 0:
			return projectGone(project)
		case !usable && named:
			return refuse(pickers[field].missing, "value", "“"+reviewed+"”", "options", enumerate(options))
		case !usable:
			return refuse(pickers[field].missing, "value", "#"+id, "options", enumerate(options))
		case named && b.nameOf(project, field, id) != reviewed:
			return refuse("“{name}” has been renamed, or deleted and replaced by “{other}”. Nothing was sent.",
				"name", reviewed, "other", b.nameOf(project, field, id))
		}
	}
	return nil
}
