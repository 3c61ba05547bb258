package edit

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"time"

	"graft/connectors/kanboard/rpc"
	decimals "graft/engine/decimal"
	"graft/review"
)

// The keys of review.Values that are not plain fields. Those ending in a colon are followed by a name or id.
const (
	keyID               = "id"
	keyCreated          = "created"
	keyUnfinished       = "unfinished" // how many subtasks closing would finish
	keyTag              = "tag:"
	keyCustom           = "custom:"
	keySubtask          = "subtask:" // its status
	keyTimer            = "timer:"   // whether the user's timer runs on a subtask
	keySubtaskOwner     = "subtask-owner:"
	keySubtaskEstimated = "subtask-estimated:"
	keySubtaskSpent     = "subtask-spent:"
	keySum              = "sum:"      // of the subtasks' hours, estimated or spent
	keyText             = "text"      // the description itself
	keyLink             = "link:"     // followed by the other task's id and the label
	keyLinkID           = "link-id:"  // likewise
	keyPlace            = "place:"    // followed by something that is true of its place in its column, such as "before 7"
	keyFile             = "file:"     // a project's, by id
	keyNewFile          = "new-file:" // in a target only: the digest of the file of that name
	keyComment          = "comment:"  // in a target only: the text to add
	keyNew              = "new:"      // in a target only: the values of the new task or subtask
	// keyName holds the name that the owner saw for an id, which Kanboard may give to another record.
	keyName = review.NamePrefix
	// keyDuplicates lists the records that already look like the one about to be created.
	keyDuplicates = "twins"
)

const (
	// none is the value of an unset reference or time.
	none = "0"
	// present is the value of a tag that the task has, or of a timer that runs. It also leads a custom field's text, which may be empty.
	present = "="
)

// fingerprint lists the values that make a review stale when they change. Hours are left out
// unless a change sets them: any edit of a subtask overwrites them.
var fingerprint = []string{keyID, keyCreated, "project", "open", "title", "description", "owner", "due", "started",
	"column", "swimlane", "category", "priority", "score", "color"}

// detail is what an action needs to know of a task beyond its own fields.
type detail int

const (
	plain detail = iota
	withTags
	withCustom
	withProgress
	withSubtasks
	withText
	withLinks
	withPlace
	withFiles
)

// subject identifies a task for good: on SQLite, the newest task's id is used again after it is deleted.
func (t *task) subject() string { return fmt.Sprintf("task %d of %d", t.ID, t.Created) }

func (t *task) values() review.Values {
	return review.Values{
		keyID: formatInt(t.ID), keyCreated: formatInt(t.Created), "project": formatInt(t.Project),
		"open": strconv.FormatBool(bool(t.Open)), "title": string(t.Title), "description": hash(string(t.Description)),
		"owner": formatInt(t.Owner), "column": formatInt(t.Column), "swimlane": formatInt(t.Swimlane), "category": formatInt(t.Category),
		// Kanboard shows and takes whole minutes only.
		"due": formatInt(t.Due - t.Due%60), "started": formatInt(t.Started - t.Started%60),
		"priority": formatInt(t.Priority), "score": formatInt(t.Score), "color": string(t.Color),
		"estimated": decimal(float64(t.Estimated)), "spent": decimal(float64(t.Spent)),
	}
}

// values reads all that an action needs to know of a task.
func (b *backend) values(t *task, need detail) review.Values {
	values := t.values()
	switch need {
	case withTags:
		for _, tag := range b.tagsOf(t) {
			values[keyTag+string(tag.Name)] = present
		}
	case withCustom:
		for name, value := range get[rpc.Map](b, ofTask("getTaskMetadata", int64(t.ID))) {
			values[keyCustom+name] = present + string(value)
		}
	case withText:
		values[keyText] = string(t.Description)
	case withLinks:
		maps.Copy(values, b.linkValues(t))
	case withPlace:
		maps.Copy(values, placeValues(b.cards(cellOf(values)), int64(t.ID)))
	case withProgress, withSubtasks:
		_, unfinished := b.progress(t)
		values[keyUnfinished] = formatInt(unfinished)
		if need == withProgress && t.Subtasks != nil {
			break
		}
		maps.Copy(values, subtaskValues(b.subtasks(t)))
	}
	return values
}

// decimal rounds hours to what every database of Kanboard's keeps.
func decimal(hours float64) string {
	return strconv.FormatFloat(decimals.Round(hours, 3), 'f', -1, 64)
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

// On SQLite, the newest record's id is given out again after it is deleted. Only a task has a creation time,
// so any other record is known by its id together with its name.

// references are the fields that hold the id of another record.
var references = []string{"project", "owner", "column", "swimlane", "category"}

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
	for _, id := range otherTasks(basis) {
		names[otherKey(id)] = b.task(id).identity()
	}
	return names
}

// otherKey holds the identity of another task that a change refers to, such as the one that it links to.
func otherKey(id int64) string { return nameKey("task", formatInt(id)) }

func otherTasks(basis review.Values) (ids []int64) {
	for key := range basis {
		if id, found := strings.CutPrefix(key, nameKey("task", "")); found {
			ids = append(ids, toInt(id))
		}
	}
	return ids
}

// identity outlasts a change of title. It is empty for a task that is gone.
func (t *task) identity() string {
	if t == nil {
		return ""
	}
	return fmt.Sprintf("#%d (%s)", t.ID, time.Unix(int64(t.Created), 0).UTC().Format(time.DateTime))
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
	for _, id := range otherTasks(order.Basis) {
		if b.task(id).identity() != order.Basis[otherKey(id)] {
			return taskGone(id)
		}
	}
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
