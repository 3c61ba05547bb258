package history

import (
	"context"

	"graft/blueprint"
	"graft/connectors"
)

// Observer is what a connector gives to have its app's past recorded.
type Observer interface {
	// Observe hands over what is in the connector's cache. It does not call the app.
	Observe() Observation
	// Refresh calls the app until the cache has every task in the need's scope, closed ones too, and any shared feed.
	Refresh(ctx context.Context, need connectors.Need, freshness connectors.Freshness) error
	// CatchUp reads these projects' own feeds too, or as many as the freshness allows. An app that has none does nothing.
	CatchUp(ctx context.Context, need connectors.Need, freshness connectors.Freshness, projects []blueprint.ID) error
}

// Observation is what one account has read of its app.
type Observation struct {
	// Version differs whenever the rest does. It may be empty.
	Version  string
	Projects []ObservedProject
	// Listed is when the app gave this list of projects, and Complete says that it has all that the account can read.
	Listed   Moment
	Complete bool
	// Audiences names the restricted events that the account may know of.
	Audiences []string
	// Journal is set by an app that keeps its own, once all of it is read. The projects then have no reads or feeds.
	Journal *Journal
}

// ObservedProject is a project with the latest read of each kind.
type ObservedProject struct {
	ID   blueprint.ID
	Name string
	// Changed is the app's time for the last change in the project, which the arrival of a task must move. It is 0 if the app has none.
	Changed int64
	// NoArrivals says that a task which has left another project need not be looked for here.
	NoArrivals bool
	Reads      []Read
	Feeds      []Feed
	// NotShared says that no shared feed covers it.
	NotShared bool
	// Listed, unless it is zero, replaces the observation's, where the projects are listed by different accounts.
	Listed Moment
	// Added, unless it is zero, is a time in Unix milliseconds before which the id may have been another project's.
	Added int64
}

// Scope says which tasks a read would have found.
type Scope int

// The scopes.
const (
	AllTasks  Scope = iota
	OpenTasks       // a task that it lacks may be closed
	SomeTasks       // a task that it lacks may well be there
)

// Read is one read of a project's tasks.
type Read struct {
	When   Moment
	Scope  Scope
	Fields []string
	// Changed is the project's, as it was known when the read began.
	Changed int64
	// Digest, if it is given, differs whenever the tasks do.
	Digest string
	// Load is called only for a read that is news. It gives false if the cache has lost it.
	Load func() (tasks []Snapshot, names []Name, ok bool)
}

// Snapshot is a task at one moment. The project's field need not be among its fields.
type Snapshot struct {
	ID blueprint.ID
	// Created tells apart the tasks that have had one id. It is 0 if the app does not say.
	Created int64
	Creator blueprint.ID
	Fields  []FieldValue
}

// FieldValue is what a field holds.
type FieldValue struct {
	Name  string
	Value Value
	// Stamp is a time that the app moves whenever it sets the field, such as the task's last modification. It is 0 if there is none.
	Stamp int64
}

// Feed is one read of the app's own list of the latest changes in a project.
type Feed struct {
	When Moment
	// Shared says that it is the project's part of one list for many projects, which reaches less far back than its own.
	Shared bool
	// Load gives the entries, and the second from which none is missing. That is 0 if there never were older ones.
	Load func() (entries []Entry, names []Name, from int64, ok bool)
}

// Entry is the app's own word on something that happened to a task.
type Entry struct {
	// Number orders the entries of one second, and with At tells an entry from the task's others.
	// It is 0 in an entry from elsewhere than the feed, which is then recognised by what it changed and when.
	Number int64
	// It happened from At to Latest. Latest is 0 if At is right to the second.
	At, Latest int64
	By         blueprint.ID
	// Task is as it was just after. It may have only the fields that changed.
	Task Snapshot
	// Kind is Created, Commented or empty. Audience is as in Event.
	Kind     Kind
	Audience string
	// Changed lists the fields that it changed, and Touched those that it may have changed.
	Changed, Touched []string
	// Before has what the app says of the values and stamps just before.
	Before []FieldValue
	// Part is set if the entry is about a part of the task that has hours of its own, such as a subtask.
	Part *Part
}

// Part is a part of a task, whose hours count towards the task's.
type Part struct {
	ID    int64
	New   bool
	Hours float64 // spent on it so far
}

// sightingOf has the snapshot's values, with the project among them.
func (s *site) sightingOf(kind sightingKind, when period, project blueprint.ID, snapshot Snapshot) sighting {
	made := sighting{kind: kind, period: when, project: project}
	made.values, made.stamps = s.byField(snapshot.Fields)
	made.values = with(made.values, s.field(projectField), RefValue(project))
	return made
}

func (s *site) byField(fields []FieldValue) (values []Value, stamps []int64) {
	values, stamps = make([]Value, len(s.Fields)), make([]int64, len(s.Fields))
	for _, given := range fields {
		field := s.field(given.Name)
		values, stamps = with(values, field, given.Value), with(stamps, field, given.Stamp)
	}
	return values, stamps
}

func (s *site) entrySighting(project blueprint.ID, e Entry) sighting {
	made := s.sightingOf(reported, period{e.At, max(e.At, e.Latest)}, project, e.Task)
	made.order, made.event, made.by, made.audience = e.Number, e.Kind, e.By, e.Audience
	made.changed, made.touched = s.fieldSet(e.Changed), s.fieldSet(e.Touched)
	made.before, made.stampsBefore = s.byField(e.Before)
	if e.Part != nil {
		made.part, made.newPart, made.hours = e.Part.ID, e.Part.New, e.Part.Hours
	}
	return made
}
