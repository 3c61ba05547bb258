package edit

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/engine/expr"
	"graft/internal/xslices"
	"graft/review"
)

// onTags makes the action that gives one tag a value: present, or empty to take it off.
func onTags(value, inverse string, explain func(*draft)) action {
	return action{
		needs: withTags,
		setTarget: func(d *draft) *review.Refusal {
			has := d.tagsAmong(d.onTask, d.now)
			known := has
			if value == present {
				known = slices.Concat(has, d.usableTags(d.projectID()))
			}
			key := keyTag + spelling(known, d.Text("tag"))
			d.target[key] = value
			if !d.changes(key) {
				return nil
			}
			return atParam("tag", d.checkTags(d.projectID(), has, tagNames(merged(d.now, d.target))))
		},
		explain: explain,
		recheck: func(a *attempt) *review.Refusal {
			if a.before.Has(a.order.Target) {
				return nil
			}
			return a.checkTags(a.projectID(), a.tagsOf(a.task(a.taskID())), a.tagsToSend())
		},
		call: func(a *attempt) rpc.Call {
			return rpc.Call{Method: "setTaskTags", Params: rpc.Params{"project_id": a.projectID(), "task_id": a.taskID(), "tags": a.tagsToSend()}}
		},
		undo: func(order review.Order, _ review.Values) blueprint.Change {
			name, _ := entryOf(order.Target, keyTag)
			return change(order, inverse, "tag", name)
		},
	}
}

// spelling is the name of the tag that a proposal means, which may have been typed in another case.
func spelling(known []named, typed string) string {
	if found := closest(tagOptions(known), typed, asWritten, fold); len(found) > 0 {
		return found[0].name
	}
	return typed
}

func explainNewTag(d *draft) {
	name, _ := entryOf(d.target, keyTag)
	if d.plansNewTag(d.projectID(), name) {
		d.warn("The project has no such tag yet, so it will be created.")
		d.undoNote("An undo takes the tag off the task, but leaves it in the project's list.")
	}
}

// plansNewTag says whether a project lacks a tag, and counts it among the project's from then on.
func (b *backend) plansNewTag(project int64, name string) bool {
	isNew := !slices.ContainsFunc(b.usableTags(project), isCalled(name))
	if isNew {
		b.newTags[project] = append(b.newTags[project], named{Name: rpc.Text(name)})
	}
	return isNew
}

func (d *draft) warnOfNewTag(project int64, name string) {
	if d.plansNewTag(project, name) {
		d.warn("The project has no tag “{tag}” yet, so it will be created.", "tag", name)
	}
}

// tagsToSend is the task's whole set. A tag that is added comes last, so that no other name can match it once it is created.
func (a *attempt) tagsToSend() []string {
	name, _ := entryOf(a.order.Target, keyTag)
	others := slices.DeleteFunc(tagNames(a.before), func(other string) bool { return other == name })
	return append(others, tagNames(a.order.Target)...)
}

// Kanboard can only replace a task's whole set of tags, given by name. It looks each name up with SQL's LIKE, among the
// global tags and then the project's, and attaches the tag that it finds or else creates. It then takes off each
// earlier tag whose name is not, by PHP's loose ==, among those given. What follows foresees when that goes wrong.

// globalTags are those that every project shares.
func (b *backend) globalTags() []named {
	type tag struct {
		named
		Project rpc.Int `json:"project_id"`
	}
	if b.sharedTags == nil {
		all := get[[]tag](b, lookup{method: "getAllTags"})
		b.sharedTags = []named{}
		for _, t := range all {
			if t.Project == 0 {
				b.sharedTags = append(b.sharedTags, t.named)
			}
		}
	}
	return b.sharedTags
}

// projectTags includes those that the changes planned so far will create.
func (b *backend) projectTags(project int64) []named {
	return slices.Concat(get[[]named](b, ofProject("getTagsByProject", project)), b.newTags[project])
}

// usableTags are in the order in which Kanboard prefers them.
func (b *backend) usableTags(project int64) []named {
	return slices.Concat(b.globalTags(), b.projectTags(project))
}

// tagsAmong lists the tags that a task has when it holds values, which may lie ahead.
func (b *backend) tagsAmong(t *task, values review.Values) []named {
	tags := xslices.Filter(b.tagsOf(t), func(tag named) bool { return values[keyTag+string(tag.Name)] == present })
	for _, name := range tagNames(values) {
		if !slices.ContainsFunc(tags, isCalled(name)) {
			usable := b.usableTags(int64(t.Project))
			tags = append(tags, slices.DeleteFunc(usable, func(tag named) bool { return string(tag.Name) != name })...)
		}
	}
	return tags
}

func isCalled(name string) func(named) bool {
	return func(tag named) bool { return string(tag.Name) == name }
}

// tagNames lists the tags that values hold.
func tagNames(values review.Values) []string {
	names := []string{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if name, isTag := strings.CutPrefix(key, keyTag); isTag && values[key] == present {
			names = append(names, name)
		}
	}
	return names
}

// checkTags refuses unless sending the wanted names is sure to leave a task with exactly those tags.
func (b *backend) checkTags(project int64, has []named, wanted []string) *review.Refusal {
	for _, name := range wanted {
		if refusal := b.checkLookup(project, has, name); refusal != nil {
			return refusal
		}
	}
	for _, tag := range has {
		name := string(tag.Name)
		twin := slices.IndexFunc(wanted, func(other string) bool { return sameNumber(name, other) })
		if twin >= 0 && !slices.Contains(wanted, name) {
			return refuse("Kanboard takes the tags “{tag}” and “{other}” for the same number, and cannot remove just one. Rename one of them in Kanboard.",
				"tag", name, "other", wanted[twin])
		}
	}
	return nil
}

// checkLookup refuses a name that could attach a tag that was not asked for.
func (b *backend) checkLookup(project int64, has []named, name string) *review.Refusal {
	db := b.database(project)
	if name == "0" || db != sqlite && strings.Contains(name, `\`) {
		return refuse("Kanboard cannot keep a tag called “{tag}” when it saves a task's tags.", "tag", name)
	}
	found := db.like(b.globalTags(), name)
	if len(found) == 0 {
		found = db.like(b.projectTags(project), name)
	}
	kept := slices.ContainsFunc(has, isCalled(name))
	// Which of several matches comes first is up to the database, so every one must be harmless.
	stray := slices.IndexFunc(found, func(tag named) bool {
		if kept {
			return !slices.Contains(has, tag)
		}
		return string(tag.Name) != name
	})
	switch {
	case stray >= 0 && string(found[stray].Name) != name:
		return refuse("Kanboard can mistake the tag “{tag}” for “{other}”, and could add that one. Rename one of them in Kanboard.",
			"tag", name, "other", string(found[stray].Name))
	case stray >= 0 || kept && len(found) == 0:
		return refuse("Kanboard would give the task a second tag called “{tag}”. Remove that tag from the task first.", "tag", name)
	default:
		return nil
	}
}

// database is the kind that Kanboard runs on. Each has its own LIKE.
type database int

const (
	mysql database = iota // or any other: it matches the most, so it is the safe guess
	postgres
	sqlite
)

// database is told from a project's record: only SQLite keeps a retired column, and only PostgreSQL has true booleans.
func (b *backend) database(project int64) database {
	p := b.project(project)
	switch {
	case p != nil && p.RetiredSwimlane != nil:
		return sqlite
	case p != nil && (string(p.Public) == "true" || string(p.Public) == "false"):
		return postgres
	default:
		return mysql
	}
}

var wildcards = strings.NewReplacer("_", ".", "%", ".*")

// like lists the tags that a name matches as a pattern.
func (db database) like(tags []named, name string) []named {
	pattern := regexp.MustCompile("(?s)^" + wildcards.Replace(regexp.QuoteMeta(db.fold(name))) + "$")
	return xslices.Filter(tags, func(tag named) bool { return pattern.MatchString(db.fold(string(tag.Name))) })
}

// fold replaces each character with one that stands for all those that the database takes for it.
func (db database) fold(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case db == sqlite && r > unicode.MaxASCII:
			return r
		case db != mysql:
			return unicode.ToLower(r)
		case r > 0xFFFF: // Kanboard's collation there takes all emoji for one
			return unicode.ReplacementChar
		}
		if plain := []rune(expr.Fold(string(r))); len(plain) == 1 {
			return plain[0]
		}
		return unicode.ToLower(r)
	}, name)
}

var numeric = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// sameNumber says whether PHP compares two texts as numbers and finds them equal, as it does 1.1 and 1.10.
func sameNumber(a, b string) bool {
	a, b = strings.TrimSpace(a), strings.TrimSpace(b)
	return numeric.MatchString(a) && numeric.MatchString(b) && toFloat(a) == toFloat(b)
}

func tagOptions(tags []named) []option {
	return xslices.Map(tags, func(tag named) option { return option{value: string(tag.Name), name: string(tag.Name)} })
}
