package blueprint

import "slices"

// Catalog is all that a blueprint may refer to in one app.
type Catalog struct {
	App      string // as a blueprint writes it
	Title    string // as people write it
	Entities []Entity
	People   string            // the entity of me; empty when the app has no user
	Page     map[string]string // the entity of each key of page, such as project
	Places   []Place           // the first is the default
	Cards    *Cards            // nil when the app has no board to decorate
	History  *History          // nil when its past is not recorded
	Actions  []ActionType
	Gaps     []string // what users ask for that the app cannot supply
	// Overview is a blueprint whose widgets introduce an account to an agent. It may be nil.
	Overview []byte
	// Templates are blueprints, by name, that an owner can add without an agent.
	Templates map[string][]byte
	// TemplateGroups gives a template, by name, the English heading under which a long list shows it.
	TemplateGroups map[string]string
	// Example names the template that an agent is shown first. It may be empty.
	Example string
}

// Entity is one kind of record. Every entity has an id field.
type Entity struct {
	Name   string
	Doc    string
	Fields []Field
	Naming string // the field that a reference shows as its name
	Link   string // the field holding the record's address, if any
	Order  string // the field that references sort by; Naming when empty

	// Within is the condition for belonging to a page, by page key,
	// such as "project == page.project" for project.
	Within map[string]string
	// Parent is the field naming what a record belongs to, when names are unique only within that.
	Parent string
	// Handle is the field that tells records of one name apart, such as a username.
	Handle string
	// Brief lists the few fields that sum a record up, for a table that names no columns of its own.
	Brief []string
	// Subset, when set, makes this entity some records of another. It then declares no fields.
	Subset *Subset
	// Owned, when set, says that these records are the items of an on-demand list.
	Owned *Ownership
	// Contents is set for files that can be downloaded.
	Contents *Contents
	// Ending is empty unless these records come to an end, as a task does.
	Ending Ending
	// NameIsFree lets a blueprint use the name for a query or a dataset of its own, as one saved before the entity existed may.
	NameIsFree bool
	// Recorded, when set, says that these records come from history.
	Recorded *Recorded
	// Outside says how a graph draws one of these records when it is not among the rows.
	Outside Outside
}

// Outside holds paths from a record. Each may be empty.
type Outside struct {
	// For is the entity whose record this one stands for, as a link does for its other end. ID is that record's id.
	For, ID string
	Place   string // where it is, such as its project's name
	Done    string
}

// Contents names the fields of a file: its size in bytes, the record that it is attached to, and when it was uploaded.
type Contents struct{ Size, Holder, Time string }

// Ending names the fields that say whether and when a record has ended.
type Ending struct {
	Times  []string        // missing until then, such as closed
	States map[string]bool // each with its value until then, such as true for open
}

// Subset picks records of the entity Of.
type Subset struct {
	Of    string
	Where string
}

// Ownership ties an entity to the list that holds its records.
type Ownership struct {
	Back string // the field that refers to the owner, such as task
	List string // the owner's list field, such as subtasks
}

// Field is one value of each record.
type Field struct {
	Name   string
	Label  string // a column heading, in English
	Doc    string
	Type   Type
	Format string // the default way to write it, such as hours
	// HoldsDays marks a time that stands for a day where it is the start or the end of one.
	HoldsDays bool

	// Expr derives the field from the others and the clock; no column holds it.
	Expr string
	// OnDemand marks a field that costs a call per record, read only for records a view touches.
	OnDemand bool
	// Recorded marks a field that is worked out from history, which is read only for a view that names it.
	Recorded bool
	// Hidden keeps a field that only serves Expr out of what an agent reads.
	Hidden bool
}

// Place is somewhere in the app that a feature can appear.
type Place struct {
	Name string
	Doc  string
	Page []string // the page keys known there
}

// Cards describes the app's own board, which card widgets decorate.
type Cards struct {
	Place  string // where the board is
	Entity string // the record on a card
	Column string // that record's field for the card's column
	Lane   string // and for its lane, if the board has lanes
	Shown  string // the condition for a record to be on the board while nothing filters it
	// IsList says that the cards are the rows of a table, which has no column headings and which the app sorts itself.
	IsList bool
}

// ActionType is a change that the app can make to a record.
type ActionType struct {
	Name   string
	Label  string // a button, in English
	Doc    string
	Entity string // what it is made to
	Key    string // the key naming that record in a proposal, such as task
	// Allowed and Applies are conditions on the record: that the user may change it, and that it is in a state for this action.
	// Where either is not true, the action is not offered.
	Allowed, Applies string
	Params           []Param
	// Adds says that it adds something to the record, so rows that give one record different values make a change each.
	Adds bool
	// Ranking is set for the action that puts a record elsewhere among its neighbours.
	Ranking *Ranking
	// Attaches says that it uploads a feature's report, which Graft writes into the change's File from the parameters Report*.
	Attaches bool
}

// Ranking describes an order that the app keeps, such as that of the cards in a column.
type Ranking struct {
	// Field is the record's place in the order. Within names the fields that its neighbours share with it.
	Field  string
	Within []string
	// Before and After are the parameters that name a neighbour. Dragging a row gives one of them.
	Before, After string
}

// The parameters of an action that attaches a report.
const (
	ReportFeature = "feature"
	ReportFormat  = "format"
	ReportName    = "name"
	ReportScope   = "all_projects"
)

// Param is a value that an action needs.
type Param struct {
	Name  string
	Label string
	Doc   string
	Type  Type
	// Edits is the record's field that takes this value. A widget showing that field edits it in place or by dragging.
	Edits     string
	Optional  bool // may be left out
	Clearable bool // null removes the value
	Listed    bool // the app lists the choices for each record
	Multiline bool
	// DayOnly marks a time of which the app keeps only the day, so that a form asks for no more.
	DayOnly bool
	// Unasked keeps an optional value out of forms. It can still be set or computed.
	Unasked bool
	// Each takes a list, or text of several lines, and makes a change for each item in turn.
	Each bool
}

// Suggests says that the value is typed, and that the app's choices for it are only suggestions.
func (p Param) Suggests() bool { return p.Type.Kind == KindRef && !p.Listed && !p.Unasked }

// Rewrites says that the value is a long text that is edited from the present one, which the app gives as its one choice.
func (p Param) Rewrites() bool { return p.Multiline && p.Edits != "" }

// HasChoices says whether the app may be asked for the parameter's choices.
func (p Param) HasChoices() bool { return p.Listed || p.Suggests() || p.Rewrites() }

// Entity finds an entity by name.
func (c *Catalog) Entity(name string) (*Entity, bool) {
	if entity, listed := find(c.Entities, func(e Entity) bool { return e.Name == name }); listed {
		return entity, true
	}
	return c.unlisted(name)
}

// Stored finds the entity that holds the records and fields of name: itself, or the one it is a subset of.
func (c *Catalog) Stored(name string) (*Entity, bool) {
	entity, ok := c.Entity(name)
	if ok && entity.Subset != nil {
		return c.Entity(entity.Subset.Of)
	}
	return entity, ok
}

// IDType is Number or Text: how the app identifies the records of an entity that it has.
func (c *Catalog) IDType(name string) Type {
	entity, _ := c.Stored(name)
	id, _ := entity.Field("id")
	return id.Type
}

// Action finds an action by name.
func (c *Catalog) Action(name string) (*ActionType, bool) {
	return find(c.Actions, func(a ActionType) bool { return a.Name == name })
}

// Field finds a field by name.
func (e *Entity) Field(name string) (*Field, bool) {
	return find(e.Fields, func(f Field) bool { return f.Name == name })
}

func find[T any](items []T, matches func(T) bool) (*T, bool) {
	i := slices.IndexFunc(items, matches)
	if i < 0 {
		return nil, false
	}
	return &items[i], true
}
