package edit

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strconv"
	"strings"

	"graft/blueprint"
	"graft/connectors/redmine/rest"
	decimals "graft/engine/decimal"
	"graft/review"
)

// field is one of an issue's own fields.
type field struct {
	// key is its name in review.Values and in the catalog, and api its name in a request and in the edit form.
	key, api, Label string
	read            func(rest.Issue) string
}

// shownFields are in the order of a review. An empty value is "".
var shownFields = []field{
	{"title", "subject", "Title", func(i rest.Issue) string { return i.Subject }},
	{"description", "description", "Description", func(i rest.Issue) string { return digest(i.Description) }},
	{"project", "project_id", "Project", func(i rest.Issue) string { return reference(i.Project.ID) }},
	{"tracker", "tracker_id", "Tracker", func(i rest.Issue) string { return reference(i.Tracker.ID) }},
	{"column", "status_id", "Status", func(i rest.Issue) string { return reference(i.Status.ID) }},
	{"owner", "assigned_to_id", "Owner", func(i rest.Issue) string { return reference(i.AssignedTo.ID) }},
	{"started", "start_date", "Start", func(i rest.Issue) string { return string(i.StartDate) }},
	{"due", "due_date", "Due", func(i rest.Issue) string { return string(i.DueDate) }},
	{"priority", "priority_id", "Priority", func(i rest.Issue) string { return reference(i.Priority.ID) }},
	{"version", "fixed_version_id", "Target version", func(i rest.Issue) string { return reference(i.Version.ID) }},
	{"category", "category_id", "Category", func(i rest.Issue) string { return reference(i.Category.ID) }},
	{"parent", "parent_issue_id", "Parent task", func(i rest.Issue) string { return reference(i.Parent.ID) }},
	{"estimated", "estimated_hours", "Hours estimated", func(i rest.Issue) string { return decimal(*cmp.Or(i.EstimatedHours, new(0.0))) }},
	{"progress", "done_ratio", "Progress", func(i rest.Issue) string { return formatInt(int64(i.DoneRatio)) }},
}

// The other keys of an issue's values. One that ends in a colon begins several.
const (
	keyCustom = "custom:" // and the field's id. Several values are sorted, and on a line each
	keyLink   = "link:"   // and the other issue's id, a space and the label. The value is "=" and any delay
	keyLinkID = "link id:"
	// keyText is the description itself, which only a change of it needs.
	keyText = "text"
	// keyFollowers and keyDuplicates list the issues that Redmine changes along with this one.
	keyFollowers  = "followers"
	keyDuplicates = "duplicates"
	// keyNew begins the target of a change that creates a record, and keyMatches lists the records that are like it.
	keyNew     = "new:"
	keyMatches = "matches"
	// keyAdded, with an id, is the digest of a note or a time entry that Graft made.
	keyAdded = "added:"
)

// fingerprint lists the values that make a review stale when they change, whether or not it sets them.
var fingerprint = []string{"title", "description", "project", "tracker", "column", "owner", "version", "category"}

func fieldOf(key string) field { return find(shownFields, func(f field) bool { return f.key == key }) }

func valuesOf(issue rest.Issue) review.Values {
	values := review.Values{keyFollowers: numbers(linked(issue, "precedes")), keyDuplicates: numbers(linked(issue, "is duplicated by"))}
	for _, f := range shownFields {
		values[f.key] = f.read(issue)
	}
	for _, custom := range issue.CustomFields {
		values[keyCustom+formatInt(custom.ID)] = customValue(custom.Value)
	}
	for _, relation := range issue.Relations {
		end := endOf(relation, issue.ID)
		values[keyLink+end.String()], values[keyLinkID+end.String()] = linkValue(relation.Delay), formatInt(relation.ID)
	}
	return values
}

func reference(id int64) string {
	if id == 0 {
		return ""
	}
	return formatInt(id)
}

// Hours rounds hours as Redmine shows them.
func Hours(hours float64) float64 { return decimals.Round(hours, 2) }

// decimal writes hours or points, of which 0 is none.
func decimal(n float64) string {
	if Hours(n) == 0 {
		return ""
	}
	return strconv.FormatFloat(Hours(n), 'f', -1, 64)
}

// toFloat reads what decimal wrote.
func toFloat(text string) float64 {
	n, _ := strconv.ParseFloat(text, 64)
	return n
}

// plain gives a text the line ends that a review compares. Redmine keeps a description with CR LF.
var plain = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace

func digest(text string) string {
	if text == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(plain(text)))
	return hex.EncodeToString(sum[:12])
}

func customValue(items []string) string {
	return plain(strings.Join(slices.Compact(slices.Sorted(slices.Values(items))), "\n"))
}

// numbers writes issues as "#3, #7".
func numbers(ids []int64) string {
	var texts []string
	for _, id := range slices.Sorted(slices.Values(ids)) {
		texts = append(texts, "#"+formatInt(id))
	}
	return strings.Join(texts, ", ")
}

// withPrefix gives the values whose keys begin with prefix, under the rest of their keys.
func withPrefix(values review.Values, prefix string) review.Values {
	found := review.Values{}
	for key, value := range values {
		if name, has := strings.CutPrefix(key, prefix); has {
			found[name] = value
		}
	}
	return found
}

// edits describes, for the owner, how an issue's values differ from before to after.
func (s *session) edits(issue rest.Issue, before, after review.Values) (edits []review.Edit) {
	for _, f := range shownFields {
		if before[f.key] != after[f.key] {
			edits = append(edits, review.Edit{Field: f.key, Label: f.Label, Before: s.show(issue, f.key, before[f.key]), After: s.show(issue, f.key, after[f.key])})
		}
		if f.key == "description" && before[f.key] != after[f.key] {
			edits[len(edits)-1].Before, edits[len(edits)-1].After = review.Word("as it was"), review.Word("edited")
		}
	}
	for _, custom := range issue.CustomFields {
		if key := keyCustom + formatInt(custom.ID); before[key] != after[key] {
			edits = append(edits, review.Edit{Field: "custom", Label: "Custom field", Key: custom.Name,
				Before: s.showCustom(issue, custom, before[key]), After: s.showCustom(issue, custom, after[key])})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(withPrefix(merged(before, after), keyLink))) {
		if end, key := parseEnd(name), keyLink+name; before[key] != after[key] {
			edits = append(edits, review.Edit{Field: "links", Label: end.label, Before: s.showLink(end, before[key]), After: s.showLink(end, after[key])})
		}
	}
	return edits
}

// show turns a value back into what a person reads.
func (s *session) show(issue rest.Issue, key, value string) review.Value {
	switch {
	case value == "":
		return review.None()
	case key == "due" || key == "started":
		return review.Date(value)
	case key == "estimated" || key == "hours":
		return review.Number(toFloat(value))
	case key == "progress":
		return review.Text(value + "%")
	case key == "parent":
		return s.showIssue(toInt(value))
	case key == "project":
		return review.Ref(blueprint.NumberID(toInt(value)), cmp.Or(s.project(toInt(value)).Name, "#"+value))
	case pickers[key].options != nil:
		return review.Ref(blueprint.NumberID(toInt(value)), s.nameOf(issue, key, toInt(value)))
	default:
		return review.Text(value)
	}
}

func (s *session) showIssue(id int64) review.Value {
	name := "#" + formatInt(id)
	if issue := s.issue(id); issue.ID != 0 {
		name += " “" + issue.Subject + "”"
	}
	return review.Ref(blueprint.NumberID(id), name)
}
