package edit

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"graft/engine/expr"
	"graft/internal/xslices"
)

// maxSearched is how many projects are searched for a task that reveals whose a user name is.
const maxSearched = 24

// The forms in which names are compared, from the strictest.

func asWritten(name string) string { return name }

func fold(name string) string { return norm.NFC.String(strings.ToLower(strings.TrimSpace(name))) }

func withoutAccents(name string) string { return expr.Fold(fold(name)) }

// closest lists the options that have a name, in the first of the forms in which any has it.
func closest(options []option, name string, forms ...func(string) string) []option {
	for _, form := range forms {
		if found := xslices.Filter(options, func(o option) bool { return form(o.name) == form(name) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

func byName(options []option, name string) []option { return closest(options, name, fold) }

// called lists the options of a picker that a name may stand for.
func (b *backend) called(key string, project int64, name string) []option {
	if key == "owner" {
		return b.membersCalled(project, name)
	}
	return closest(pickers[key].options(b, project), name, norm.NFC.String, fold, withoutAccents)
}

// membersCalled takes a user name or a full name, and failing those some words of a name, such as a first name.
func (b *backend) membersCalled(project int64, name string) []option {
	b.seekUsername(name, project)
	if len(byName(b.members(project), name)) == 0 {
		b.seekUsernameElsewhere(name)
	}
	members := b.members(project)
	if found := xslices.Filter(members, func(o option) bool { return fold(o.name) == fold(name) || fold(o.username) == fold(name) }); len(found) > 0 {
		return found
	}
	if found := closest(members, name, withoutAccents); len(found) > 0 {
		return found
	}
	return xslices.Filter(members, func(o option) bool { return hasWords(o.name, name) })
}

func hasWords(name, part string) bool {
	words := func(text string) []string {
		return strings.FieldsFunc(withoutAccents(text), func(r rune) bool { return unicode.IsSpace(r) || r == '-' || r == ',' })
	}
	all, wanted := words(name), words(part)
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(all, word) })
}

// seekUsername learns whose user name this is. Kanboard tells an ordinary user only through the tasks that a person owns.
func (b *backend) seekUsername(name string, project int64) {
	b.loadUsers()
	if b.knowsUsername(name) || b.me().isAdmin() || strings.Contains(name, `"`) {
		return
	}
	q := searchIn(project, `assignee:"`+norm.NFC.String(strings.TrimSpace(name))+`"`)
	for _, t := range find[[]*task](b, q) {
		b.usernames[int64(t.Owner)] = string(t.OwnerUsername)
	}
}

func (b *backend) seekUsernameElsewhere(name string) {
	if b.knowsUsername(name) {
		return
	}
	projects := b.myProjects()
	for _, project := range projects[:min(len(projects), maxSearched)] {
		b.seekUsername(name, project)
	}
}

func (b *backend) knowsUsername(name string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(b.usernames)), func(username string) bool { return fold(username) == fold(name) })
}

// loadUsers learns the user names that Kanboard gives outright: one's own, or everyone's to an administrator.
func (b *backend) loadUsers() {
	me := b.me()
	b.usernames[int64(me.ID)] = string(me.Username)
	everyone := lookup{method: "getAllUsers"}
	if _, asked := b.answers[everyone]; asked || !me.isAdmin() {
		return
	}
	for _, u := range get[[]user](b, everyone) {
		b.usernames[int64(u.ID)] = string(u.Username)
	}
}
