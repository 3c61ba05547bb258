package mirror

import (
	"cmp"

	"graft/connectors/kanboard/rpc"
)

// The types here are Kanboard's replies, and are kept as they are. None has a field for a token:
// getMe returns the user's, and a project carries that of its public board.

// Profile is the account's user.
type Profile struct {
	Me   User
	Zone rpc.Text
}

// User is the reply to getMe.
type User struct {
	ID        rpc.Int  `json:"id"`
	Username  rpc.Text `json:"username"`
	Name      rpc.Text `json:"name"`
	Language  rpc.Text `json:"language"`
	Role      rpc.Text `json:"role"`
	TwoFactor rpc.Flag `json:"twofactor_activated"`
}

// Calls read the profile.
func (p *Profile) Calls() []rpc.Call {
	return []rpc.Call{{Method: "getMe", Result: &p.Me}, {Method: "getTimezone", Result: &p.Zone}}
}

// ProjectRecord is a project's own fields.
type ProjectRecord struct {
	ID          rpc.Int  `json:"id"`
	Name        rpc.Text `json:"name"`
	Active      rpc.Flag `json:"is_active"`
	Stamp       rpc.Int  `json:"last_modified"`
	Personal    rpc.Flag `json:"is_private,omitempty"`
	Description rpc.Text `json:"description,omitempty"`
	Identifier  rpc.Text `json:"identifier,omitempty"`
	Start       rpc.Text `json:"start_date,omitempty"`
	End         rpc.Text `json:"end_date,omitempty"`
	Owner       rpc.Int  `json:"owner_id,omitempty"`
}

// Grouping is a column, a swimlane or a category.
type Grouping struct {
	ID          rpc.Int  `json:"id"`
	Name        rpc.Text `json:"name"`
	Title       rpc.Text `json:"title,omitempty"` // a column's name, as Kanboard sends it
	Position    rpc.Int  `json:"position,omitempty"`
	Limit       rpc.Int  `json:"task_limit,omitempty"`
	Active      rpc.Flag `json:"is_active,omitempty"`
	Description rpc.Text `json:"description,omitempty"`
	// HoldsOpen says, of one seen on tasks, that an open task is in it.
	HoldsOpen bool `json:",omitempty"`
}

// Item is a subtask, a comment, a link or a file: the fields of its kind are set.
type Item struct {
	ID       rpc.Int  `json:"id"`
	Title    rpc.Text `json:"title,omitempty"` // of a subtask, or of the task that a link leads to
	User     rpc.Int  `json:"user_id,omitempty"`
	Username rpc.Text `json:"username,omitempty"`
	Name     rpc.Text `json:"name,omitempty"` // of a file; otherwise of the user

	Status    rpc.Int   `json:"status,omitempty"`
	Position  rpc.Int   `json:"position,omitempty"`
	Estimated rpc.Float `json:"time_estimated,omitempty"`
	Spent     rpc.Float `json:"time_spent,omitempty"`

	Comment    rpc.Text `json:"comment,omitempty"`
	Visibility rpc.Text `json:"visibility,omitempty"`
	Created    rpc.Int  `json:"date_creation,omitempty"`
	Modified   rpc.Int  `json:"date_modification,omitempty"`

	Size     rpc.Int  `json:"size,omitempty"`
	Image    rpc.Flag `json:"is_image,omitempty"`
	Uploaded rpc.Int  `json:"date,omitempty"`
	UserName rpc.Text `json:"user_name,omitempty"`

	// A link's reply also has the other task's dates and colour. Kanboard's page does not show those, so they are not kept.
	Label          rpc.Text  `json:"label,omitempty"`
	Other          rpc.Int   `json:"task_id,omitempty"`
	OtherOpen      rpc.Flag  `json:"is_active,omitempty"`
	OtherProject   rpc.Int   `json:"project_id,omitempty"`
	ProjectName    rpc.Text  `json:"project_name,omitempty"`
	ColumnName     rpc.Text  `json:"column_title,omitempty"`
	OwnerUsername  rpc.Text  `json:"task_assignee_username,omitempty"`
	OwnerName      rpc.Text  `json:"task_assignee_name,omitempty"`
	OtherEstimated rpc.Float `json:"task_time_estimated,omitempty"`
	OtherSpent     rpc.Float `json:"task_time_spent,omitempty"`
}

// visibleTo applies the rule of Kanboard's task page, which the API of older releases does not.
func (item Item) visibleTo(role rpc.Text) bool {
	switch item.Visibility {
	case "app-admin":
		return role == "app-admin"
	case "app-manager":
		return role == "app-admin" || role == "app-manager"
	default:
		return true
	}
}

// Person is someone's name, which falls back to the username as it does in Kanboard. Lists of members give no username.
type Person struct {
	Name, Username rpc.Text
}

func (index *Index) learnName(id rpc.Int, name, username rpc.Text) {
	name = cmp.Or(name, username)
	if id != 0 && name != "" {
		index.People[int64(id)] = Person{Name: name, Username: cmp.Or(username, index.People[int64(id)].Username)}
	}
}
