// Package owner is what only the owner may do: confirm reviews, manage features and use the board.
// A Handler answers its protocol over any transport.
package owner

import (
	"encoding/json"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine/view"
	"graft/internal/api/page"
	"graft/internal/channel"
	"graft/internal/service"
	"graft/internal/store"
	"graft/review"
)

const (
	// MaxRequestBytes bounds a request with no Upload. The largest are an import and a long note with the text it replaces.
	MaxRequestBytes = 2 << 20
	// MaxUploadBytes bounds an Upload: a file of 48 MB. A database that is ten times as large packs into that.
	MaxUploadBytes = 64 << 20
)

// Op names what a request asks for.
type Op string

// The operations on reviews. All but OpReviews take ID and answer with Review.
const (
	OpReviews Op = "reviews" // Search, Language, Offset: one page of the history
	OpReview  Op = "review"
	OpConfirm Op = "confirm" // Digest, Items: queues those items
	OpTick    Op = "tick"    // Items, On: whether those pending items are to be kept
	OpApply   Op = "apply"   // one bounded step; repeat it while the review is queued or applying
	OpStop    Op = "stop"    // cancels the wait too
	OpReject  Op = "reject"  // Note
	OpCheck   Op = "check"
	OpDismiss Op = "dismiss" // Items
	OpUndo    Op = "undo"    // Items: answers with a new review
	OpRenew   Op = "renew"   // answers with a new review
)

// The operations on features. Those that change one answer with Overview.
const (
	OpHistory     Op = "history"       // ID
	OpRestore     Op = "restore"       // ID, Revision
	OpRename      Op = "rename"        // ID, Title
	OpReorder     Op = "reorder"       // Order
	OpGroup       Op = "group"         // ID, Group
	OpHide        Op = "hide"          // ID, On
	OpArchive     Op = "archive"       // ID, On
	OpExport      Op = "export"        // ID, On: whether with the rows of its tables
	OpCopy        Op = "copy"          // ID: answers with Feature too
	OpMatchImport Op = "match_import"  // Document: answers with Match, if it could update a feature
	OpMoveToPages Op = "move_to_pages" // ID
	OpImport      Op = "import"        // Document, Bind, and to update a feature its ID and Revision: answers with Feature and Warnings too
	OpTemplates   Op = "templates"
	OpAddTemplate Op = "add_template" // ID, Language: answers with Feature too
)

// The operations on channels. Those that change one answer with Overview. No reply holds a secret.
const (
	OpChannelKinds  Op = "channel_kinds"  // answers with Kinds
	OpAddChannel    Op = "add_channel"    // Channel
	OpTestChannel   Op = "test_channel"   // ID, which is the channel's name
	OpRemoveChannel Op = "remove_channel" // ID
)

// The other operations.
const (
	OpOverview Op = "overview" // never calls the app
	OpEffect   Op = "effect"   // ID of a review, Feature, Items, Language: answers with Effect, unless there is none
	OpSetWait  Op = "set_wait" // Seconds
	OpPage     Op = "page"     // Page: a request of the page protocol, which may see every app
	OpEnter    Op = "enter"    // ID, Entry

	OpHistoryStatus Op = "history_status" // answers with Recorded
	OpSetRecording  Op = "set_recording"  // On: answers with Recorded
	OpForget        Op = "forget"         // ID of a project and Before, either of which may be empty: answers with Recorded and Forgotten
	OpImportHistory Op = "import_history" // Upload, Reading: answers with Imported

	OpDoneColumns Op = "done_columns" // answers with Boards
	OpChooseDone  Op = "choose_done"  // Project, Columns: answers with Boards
)

// Request is one operation with the arguments that it takes.
type Request struct {
	Op Op `json:"op"`
	// Reader is as in page.Request.
	Reader string `json:"reader,omitempty"`
	// App names the one whose history or done columns are meant. Default: the main one.
	App string `json:"app,omitempty"`
	// ID is that of a review, a feature or a template.
	ID string `json:"id,omitempty"`

	Digest string `json:"digest,omitempty"`
	// Feature is the id of the one to show a review's effect on.
	Feature string `json:"feature,omitempty"`
	// Items holds items' indexes. Absent means all of them; empty means none.
	Items   []int  `json:"items,omitzero"`
	Search  string `json:"search,omitempty"`
	Offset  int    `json:"offset,omitempty"`
	Seconds int    `json:"seconds,omitempty"`
	// Note is for the agent whose review is rejected.
	Note string `json:"note,omitempty"`
	// Item is one item's index, and Values holds those of its values that are altered.
	Item   int            `json:"item,omitempty"`
	Param  string         `json:"param,omitempty"`
	Values map[string]any `json:"values,omitempty"`

	Revision int      `json:"revision,omitempty"`
	Title    string   `json:"title,omitempty"`
	Group    string   `json:"group,omitempty"`
	Order    []string `json:"order,omitempty"`
	On       bool     `json:"on,omitempty"`
	Document string   `json:"document,omitempty"`
	Language string   `json:"language,omitempty"`
	// Bind holds a record's id for each ref that an import cannot find by name.
	Bind map[string]any `json:"bind,omitempty"`

	// Before is a date, such as 2027-03-01.
	Before string `json:"before,omitempty"`

	Project int64 `json:"project,omitempty"`
	// Columns names those of the project that count as done. Absent means the default; empty means none.
	Columns []string `json:"columns,omitzero"`

	Channel service.NewChannel    `json:"channel,omitzero"`
	Source  service.SourceConsent `json:"source,omitzero"`

	// Upload is a file in base64, and Reading settles what it leaves open.
	Upload  string                   `json:"upload,omitempty"`
	Reading connectors.ImportOptions `json:"reading,omitzero"`

	Sharing service.Sharing `json:"sharing,omitzero"`

	Inbox InboxRequest `json:"inbox,omitzero"`

	Page  json.RawMessage `json:"page,omitempty"`
	Entry view.Entry      `json:"entry,omitzero"`
}

// Writes says whether the request can lead to a write in the app.
func (r Request) Writes() bool { return r.Op == OpConfirm || r.Op == OpApply }

// Reply holds what the operation answers with, or Error.
type Reply struct {
	Error    string              `json:"error,omitempty"`
	Problems []blueprint.Problem `json:"problems,omitempty"`
	// Sentence is the error as a person reads it, if it has such a form.
	Sentence *blueprint.Message `json:"sentence,omitempty"`
	// Unbound has the refs for which an import needs a record to be chosen.
	Unbound []service.UnboundRef `json:"unbound,omitempty"`
	// Faults names the cells for which an edit of a table was refused.
	Faults []view.CellFault `json:"faults,omitempty"`
	// Field names the setting of a channel, or the option of an import, that the error is about.
	Field string `json:"field,omitempty"`
	// Now is Graft's clock, against which expiries and waits are to be counted.
	Now time.Time `json:"now,omitzero"`

	Overview  *Overview                 `json:"overview,omitempty"`
	Review    *review.Review            `json:"review,omitempty"`
	Form      *service.AlterForm        `json:"form,omitempty"`
	Choices   []blueprint.Choice        `json:"choices,omitempty"`
	Effect    *view.Effect              `json:"effect,omitempty"`
	Reviews   *review.Listing           `json:"reviews,omitempty"`
	Feature   *store.Feature            `json:"feature,omitempty"`
	History   []store.Revision          `json:"history,omitempty"`
	Templates []service.Template        `json:"templates,omitempty"`
	Match     *service.ImportMatch      `json:"match,omitempty"`
	Warnings  []blueprint.Message       `json:"warnings,omitempty"`
	Share     *service.SharePreview     `json:"share,omitempty"`
	Consent   *service.Consent          `json:"consent,omitempty"`
	Boards    []connectors.ProjectBoard `json:"boards,omitempty"`
	Kinds     []channel.Kind            `json:"kinds,omitempty"`
	Sources   *service.SourceList       `json:"sources,omitempty"`
	Added     *service.AddedSource      `json:"added,omitempty"`
	Imported  *connectors.ImportReport  `json:"imported,omitempty"`
	Inbox     *Inbox                    `json:"inbox,omitempty"`
	Watches   *Watches                  `json:"watches,omitempty"`
	File      *page.File                `json:"file,omitempty"`
	Page      *page.Reply               `json:"page,omitempty"`
	// Recorded is how the tasks' history stands, and Forgotten how many of its events were just deleted.
	Recorded  *connectors.HistoryStatus `json:"recorded,omitempty"`
	Forgotten int                       `json:"forgotten,omitempty"`
	// Entered is the value now kept, with any other tab's edits merged in.
	Entered any `json:"entered,omitempty"`
}

// Overview is all that a pane polls for.
type Overview struct {
	// Connection is that to the main app, which is also the first of Connections.
	Connection  service.Status   `json:"connection"`
	Connections []service.Status `json:"connections"`
	// Open holds the reviews that are pending, running or in need of a check, oldest first.
	Open []review.Listed `json:"open"`
	// Stamp changes whenever any review does, so that a pane knows when to read a receipt or the history again.
	Stamp string `json:"stamp"`
	// Inbox has the newest unseen notices, the snoozed ones too.
	Inbox Inbox `json:"inbox"`
	// InboxStamp changes whenever any notice comes or goes, so that a pane knows when to list them again.
	InboxStamp string `json:"inbox_stamp"`
	// Features are in the owner's order, hidden and archived ones too.
	Features []Feature `json:"features"`
	// Channels are the owner's, with how each is doing.
	Channels []store.Channel `json:"channels"`
	// SourceDrafts has a digest for each draft of a source that waits for the owner.
	SourceDrafts []string `json:"source_drafts,omitempty"`
	// Sharing says that features can be shared, as they can in a team.
	Sharing bool `json:"sharing,omitempty"`
	// Guest is set for someone who may only look and propose. It is how their host knows them.
	Guest string `json:"guest,omitempty"`
	// Wait is the seconds between a confirm and the first write.
	Wait int `json:"wait"`
}

// Feature is a saved feature with where it appears.
type Feature struct {
	store.Feature
	Places []string `json:"places"`
	// Board is the place as which Graft's own board shows it; empty when it has no tab there.
	Board string `json:"board,omitempty"`
	// Heading is what its tab stands under there, if the board has headings.
	Heading string `json:"heading,omitempty"`
	// Watched says that it has watches.
	Watched bool `json:"watched,omitempty"`
	// Tables says that it has tables of its own.
	Tables bool `json:"tables,omitempty"`
	// KeptOnBoard says that its pages lack notes or rows that were entered for the own board.
	KeptOnBoard bool `json:"kept_on_board,omitempty"`
	// Outside is set if its pages need the owner's consent.
	Outside *Outside `json:"outside,omitempty"`
	// Trouble is why it cannot be shown anywhere.
	Trouble string `json:"trouble,omitempty"`
}
