package owner

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/api/page"
	"graft/internal/channel"
	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/service/reviewsearch"
	"graft/review"
)

// Handler answers the owner's requests. Whoever calls it has already made sure that they are the owner's.
// It does nothing in the background, so it serves a process that lasts for one request.
type Handler struct {
	Owner service.Owner
	// AppLinks has, by name, where each app shows its features. Default: the app's own address.
	AppLinks map[string]string
}

// Handle carries out one request. A refusal is the reply's Error.
func (h Handler) Handle(ctx context.Context, request Request) Reply {
	ctx = service.ForReader(ctx, request.Reader)
	reply, err := h.carryOut(ctx, request)
	if err == nil {
		err = reply.spellOutReviews()
	}
	if err != nil {
		err = h.Owner.Explain(err)
		problems, _ := errors.AsType[blueprint.Problems](err)
		reply = Reply{Error: service.InWords(ctx, err), Problems: problems, Sentence: blueprint.SentenceOf(err), Faults: page.FaultsOf(err)}
		if unbound, ok := errors.AsType[*service.UnboundError](err); ok {
			reply.Unbound = unbound.Refs
		}
		if refused, ok := errors.AsType[*channel.FieldError](err); ok {
			reply.Field = refused.Field.Name
		}
		if question, ok := errors.AsType[*connectors.ImportQuestion](err); ok {
			reply.Field = question.Option
		}
	}
	reply.Now = time.Now().UTC()
	return reply
}

func (h Handler) carryOut(ctx context.Context, r Request) (reply Reply, err error) {
	switch r.Op {
	case OpReview, OpTick, OpConfirm, OpApply, OpStop, OpReject, OpCheck, OpDismiss, OpUndo, OpRenew:
		reply.Review, err = h.decide(ctx, r)
	case OpAlterForm, OpAlterChoices, OpAlter, OpReviewFile:
		return h.onItem(ctx, r)
	case OpEffect:
		reply.Effect, err = h.Owner.ReviewEffect(ctx, service.EffectRequest{Review: r.ID, Feature: r.Feature, Items: r.Items, Language: r.Language})
	case OpReviews:
		reply.Reviews, err = h.endedReviews(ctx, r)
	case OpOverview:
		reply.Overview, err = h.overview(ctx)
	case OpRestore, OpRename, OpReorder, OpGroup, OpHide, OpArchive, OpImport, OpCopy, OpAddTemplate:
		return h.manage(ctx, r)
	case OpSetWait:
		if err = h.Owner.SetWait(ctx, r.Seconds); err == nil {
			reply.Overview, err = h.overview(ctx)
		}
	case OpHistory:
		reply.History, err = h.Owner.History(ctx, r.ID)
	case OpExport:
		reply.File, err = h.export(ctx, r.ID, r.On)
	case OpMatchImport:
		reply.Match, err = h.Owner.MatchImport(ctx, []byte(r.Document))
	case OpMoveToPages:
		if err = h.Owner.MoveToPages(ctx, r.ID); err == nil {
			reply.Overview, err = h.overview(ctx)
		}
	case OpPreviewShare, OpShare, OpRelease, OpSubscribe:
		return h.onSharing(ctx, r)
	case OpConsent, OpGiveConsent, OpWithdrawConsent:
		return h.onConsent(ctx, r)
	case OpTemplates:
		reply.Templates, err = h.Owner.Templates()
	case OpPage:
		reply.Page = new(page.Handle(ctx, h.Owner.OwnBoardPage(), r.Page))
	case OpDoneColumns:
		reply.Boards, err = h.Owner.DoneColumns(ctx, r.App)
	case OpChooseDone:
		if err = h.Owner.ChooseDone(ctx, r.App, r.Project, r.Columns); err == nil {
			reply.Boards, err = h.Owner.DoneColumns(ctx, r.App)
		}
	case OpHistoryStatus, OpSetRecording, OpForget:
		return h.changeHistory(ctx, r)
	case OpImportHistory:
		reply.Imported, err = h.Owner.ImportHistory(ctx, r.App, base64.NewDecoder(base64.StdEncoding, strings.NewReader(r.Upload)), r.Reading)
	case OpChannelKinds:
		reply.Kinds = channel.Kinds
	case OpAddChannel, OpTestChannel, OpRemoveChannel:
		reply.Overview, err = h.changeChannel(ctx, r)
	case OpSources, OpDraftSource, OpGrantSource, OpDiscardSource, OpSourceReaders, OpRemoveSource:
		return h.onSources(ctx, r)
	case OpInbox, OpSeen, OpSnooze, OpDigest, OpWatches, OpMute, OpQuiet:
		return h.onInbox(ctx, r)
	case OpEnter:
		reply.Entered, err = h.Owner.Enter(ctx, r.ID, r.Entry)
	default:
		err = fmt.Errorf("unknown operation %.40q", r.Op)
	}
	return reply, err
}

func (h Handler) manage(ctx context.Context, r Request) (reply Reply, err error) {
	command := service.Command{
		Action: service.Action(r.Op), ID: r.ID, Language: r.Language, Title: r.Title, Revision: r.Revision,
		Order: r.Order, Group: r.Group, Document: []byte(r.Document), Bind: r.Bind, Update: r.ID != "",
	}
	switch {
	case r.Op == OpHide && !r.On:
		command.Action = service.Unhide
	case r.Op == OpArchive && !r.On:
		command.Action = service.Unarchive
	}
	done, err := h.Owner.Manage(ctx, command)
	if err != nil {
		return reply, err
	}
	if r.Op == OpImport || r.Op == OpCopy || r.Op == OpAddTemplate {
		reply.Feature, reply.Warnings = &done.Feature, done.Warnings
	}
	reply.Overview, err = h.overview(ctx)
	return reply, err
}

func (h Handler) export(ctx context.Context, id string, withTables bool) (*page.File, error) {
	export := h.Owner.Export
	if withTables {
		export = h.Owner.ExportWithTables
	}
	document, err := export(ctx, id)
	return &page.File{Name: id + ".json", Text: string(document)}, err
}

const (
	// historyPage is how many past reviews one reply lists.
	historyPage = 30
	// applyStep is how long one OpApply goes on starting writes.
	applyStep = 2 * time.Second
)

// decide carries out an operation on one review.
func (h Handler) decide(ctx context.Context, r Request) (*review.Review, error) {
	switch r.Op {
	case OpConfirm:
		return h.Owner.Confirm(ctx, r.ID, r.Digest, r.Items)
	case OpTick:
		return h.Owner.Tick(ctx, r.ID, r.Items, r.On)
	case OpApply:
		return h.Owner.Apply(ctx, r.ID, applyStep)
	case OpStop:
		return h.Owner.Stop(ctx, r.ID)
	case OpReject:
		return h.Owner.RejectWithNote(ctx, r.ID, r.Note)
	case OpCheck:
		return h.Owner.Check(ctx, r.ID)
	case OpDismiss:
		return h.Owner.Dismiss(ctx, r.ID, r.Items)
	case OpUndo:
		return h.Owner.Undo(ctx, r.ID, r.Items)
	case OpRenew:
		return h.Owner.Renew(ctx, r.ID)
	default:
		return h.Owner.Review(ctx, r.ID)
	}
}

func (h Handler) endedReviews(ctx context.Context, r Request) (*review.Listing, error) {
	match := reviewsearch.Matcher(r.Search, r.Language)
	return h.Owner.Reviews(ctx, review.Filter{Ended: true, Match: match, Offset: r.Offset, Limit: historyPage})
}

// spellOutReviews makes the hidden characters in a reply's reviews visible, so that no pane has to.
func (r *Reply) spellOutReviews() error {
	var one, listed, open, effect error
	r.Effect, effect = export.VisibleCopy(r.Effect)
	r.Review, one = export.VisibleCopy(r.Review)
	r.Reviews, listed = export.VisibleCopy(r.Reviews)
	if r.Overview != nil {
		r.Overview.Open, open = export.VisibleCopy(r.Overview.Open)
	}
	return errors.Join(one, listed, open, effect)
}
