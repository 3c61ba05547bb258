// Package page is the protocol between a renderer and the service, whatever carries it.
// Through it a page can read views, mark what was seen and propose changes, and nothing more.
package page

import (
	"time"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/service"
	"graft/review"
)

const (
	// MaxRequestBytes bounds a request. The largest real one is a draft of 500 comments.
	MaxRequestBytes = 2 << 20
	// MaxViewBytes bounds one view in a reply.
	MaxViewBytes = 8 << 20
	// MaxViews bounds the views that one request asks for. A page with more asks several times.
	MaxViews = 32
	// MaxLocations bounds the places that one request asks about.
	MaxLocations = 16
	// MaxCards bounds the cards of one board.
	MaxCards = 20_000
	// MaxFollowed bounds the reviews that one request asks about.
	MaxFollowed = 100
)

// Request asks for any number of things at once, since a transport may pay a process for each request.
// All of it is untrusted.
type Request struct {
	// Language asks for the translations of a language tag, such as pt-BR.
	Language string `json:"language,omitempty"`
	// Reader is the language of the screen, in which templates, messages and CSV headings then come.
	Reader string `json:"reader,omitempty"`
	// Handles asks for the ids of the records that a page names only by their handles, by page key.
	Handles map[string]string `json:"handles,omitempty"`
	// Locations asks which features belong in each.
	Locations []Location `json:"spots,omitempty"`
	// Destinations asks which features the switcher can open from a page.
	Destinations *view.Page `json:"destinations,omitempty"`
	// Views asks for views, which come at once from the cache.
	Views []ViewRequest `json:"looks,omitempty"`
	// Watch first reads a bounded amount of what is due for the views.
	// With no view, it reads what decides which features belong in the locations, if any has a condition.
	Watch bool `json:"watch,omitempty"`

	Choices *ChoicesRequest `json:"choices,omitempty"`
	CSV     *CSVRequest     `json:"csv,omitempty"`
	Report  *ReportRequest  `json:"report,omitempty"`
	Propose *ProposeRequest `json:"propose,omitempty"`
	// Archive asks for the files of an archive widget.
	Archive *CSVRequest `json:"archive,omitempty"`
	// Select asks for the marks of all the rows that "select all" takes.
	Select *SelectRequest `json:"select,omitempty"`
	// Renew proposes a review's unmade changes again, with fresh values.
	Renew string `json:"renew,omitempty"`
	// Seen marks notices as seen, and Enter saves what was entered in a widget.
	Seen  []int64       `json:"seen,omitempty"`
	Enter *EnterRequest `json:"enter,omitempty"`
	// Answer takes a step with a card's answer.
	Answer *AnswerRequest `json:"answer,omitempty"`
	// Follow asks for the states of reviews that a page proposed.
	Follow []string `json:"follow,omitempty"`
	// Review asks for a review with its values. Only a chat is given one.
	Review string `json:"review,omitempty"`
}

// Reply answers a request, or holds only Error.
type Reply struct {
	Error string `json:"error,omitempty"`
	// Sentence is the error as a person reads it, if it has such a form.
	Sentence *blueprint.Message `json:"sentence,omitempty"`
	// Faults names the cells for which an edit of a table was refused.
	Faults []view.CellFault `json:"faults,omitempty"`

	Messages map[string]any `json:"messages,omitempty"`
	// Identified answers Handles, and leaves out what the user cannot read.
	Identified view.Page `json:"identified,omitempty"`
	// Placed runs beside Locations.
	Placed [][]Entry `json:"placed,omitempty"`
	// Unused, in answer to Locations, says that the app's pages have no feature at all.
	Unused bool `json:"unused,omitempty"`
	// Pending, in answer to Locations, has the reviews that wait to change the app.
	Pending []service.Pending `json:"pending,omitempty"`
	// Destinations answers the request's.
	Destinations []service.Destination `json:"destinations,omitempty"`
	// Results runs beside Views.
	Results []ViewResult `json:"sights,omitempty"`

	Choices []blueprint.Choice `json:"choices,omitempty"`
	File    *File              `json:"file,omitempty"`
	Archive *Archive           `json:"archive,omitempty"`
	Marks   []view.Mark        `json:"marks,omitempty"`
	Answer  *AnswerReply       `json:"answer,omitempty"`
	// Entered is the value now kept, with any other tab's edits merged in.
	Entered any `json:"entered,omitempty"`
	// Proposal answers Propose and Renew. Proposals answers Follow, and leaves out unknown ids.
	Proposal  *Proposal  `json:"proposal,omitempty"`
	Proposals []Proposal `json:"proposals,omitempty"`

	Review *ReviewCard `json:"review,omitempty"`
	// Pane is in every reply to a chat while a server runs: the address of the owner's pane, without its secret.
	Pane string `json:"pane,omitempty"`
}

// Location is one place of one page.
type Location struct {
	App   string    `json:"app"`
	Place string    `json:"place"`
	Page  view.Page `json:"page,omitempty"`
}

// Entry names a feature that belongs in a location.
type Entry struct {
	Feature string `json:"feature"`
	Title   string `json:"title"`
	// Names are those by which an address may open it, if there is any but Feature. The first is for new links.
	Names []string `json:"names,omitempty"`
	// Heading is what it is listed under, if the list has headings.
	Heading string `json:"heading,omitempty"`
	// Unseen counts its notices that are neither seen nor snoozed, and News has the newest of them.
	Unseen int      `json:"unseen,omitempty"`
	News   []Notice `json:"news,omitempty"`
}

// ViewRequest is one feature as one viewer sees it.
type ViewRequest struct {
	Feature string `json:"feature"`
	// Place picks the widgets; without it, all are shown.
	Place  string      `json:"place,omitempty"`
	Page   view.Page   `json:"page,omitempty"`
	Viewer view.Viewer `json:"viewer,omitzero"`
	// Cards are the records on the app's own board.
	Cards []int64 `json:"cards,omitzero"`
	// Hidden are those of them that some feature hides.
	Hidden []int64 `json:"hidden,omitempty"`
	// Revision, if it is that of a card, keeps that card on screen after the feature is revised.
	Revision int `json:"revision,omitempty"`
	// Unsaved has what the viewer has just entered in the inputs, which the view shows whether or not it is saved yet.
	Unsaved view.Entries `json:"unsaved,omitempty"`
	// AllRows asks for every row instead of the viewer's pages, for printing.
	AllRows bool `json:"all_rows,omitempty"`
	// Draft asks for the feature as it would be after some changes. A file, a report and AllRows ignore it.
	Draft *service.Draft `json:"draft,omitempty"`
	// Version is that of the view which the page already has.
	Version string `json:"version,omitempty"`
}

// ViewResult answers a ViewRequest.
type ViewResult struct {
	// Error is why this feature cannot be shown. The others are unaffected.
	Error    string `json:"error,omitempty"`
	Revision int    `json:"revision,omitempty"`
	Version  string `json:"version,omitempty"`
	// View is absent when it is the request's version but for its ages, which are always given.
	View *view.View `json:"view,omitempty"`
	AsOf *time.Time `json:"as_of,omitempty"`
}

// ChoicesRequest asks which values the app allows for a parameter of an intended action.
type ChoicesRequest struct {
	ViewRequest ViewRequest `json:"look"`
	Intent      view.Intent `json:"intent"`
	Param       string      `json:"param"`
}

// CSVRequest asks for every row of one widget.
type CSVRequest struct {
	ViewRequest ViewRequest `json:"look"`
	Widget      string      `json:"widget"`
}

// ReportRequest asks for a whole feature as a file.
type ReportRequest struct {
	ViewRequest ViewRequest `json:"look"`
	// Format is html or markdown.
	Format string `json:"format"`
	// Language is the tag of the page's own.
	Language string `json:"language,omitempty"`
}

// EnterRequest saves a note, an edit of a table, a mark of a seen row or a part of a card's draft.
type EnterRequest struct {
	// Revision is as in ViewRequest.
	Revision int        `json:"revision,omitempty"`
	Feature  string     `json:"feature"`
	Entry    view.Entry `json:"entry"`
}

// SelectRequest asks which rows of a widget "select all" takes.
type SelectRequest struct {
	ViewRequest ViewRequest `json:"look"`
	Widget      string      `json:"widget"`
}

// File is something to save.
type File struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// ProposeRequest asks for one review of some intents, made on the revision that the viewer saw.
type ProposeRequest struct {
	ViewRequest ViewRequest   `json:"look"`
	Revision    int           `json:"revision"`
	Intents     []view.Intent `json:"intents"`
}

// Proposal is what a page may know of a review. It holds nothing that would help to confirm it.
type Proposal struct {
	ID    string         `json:"id"`
	State string         `json:"state"`
	Items []ProposalItem `json:"items"`
	// Awaits is the id of the review in which the owner has something to do: this one, or a renewal or an undo of it.
	Awaits   string `json:"awaits,omitempty"`
	CanRenew bool   `json:"can_renew,omitempty"`
	// Dropped is how many items the owner left out on purpose.
	Dropped int `json:"dropped,omitempty"`
	// Omitted names the proposed changes that the app would not allow, or that would change nothing.
	Omitted []review.Omission `json:"omitted,omitempty"`
}

// ProposalItem is the latest state of one proposed change, in whichever review it was last proposed.
type ProposalItem struct {
	Action  string          `json:"action"`
	Record  blueprint.ID    `json:"record"`
	State   string          `json:"state"`
	Outcome *review.Message `json:"outcome,omitempty"`
	// Changed holds the English labels of the fields that made the change stale.
	Changed []string `json:"changed,omitempty"`
}
