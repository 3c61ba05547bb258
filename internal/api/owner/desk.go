package owner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"graft/blueprint"
	"graft/internal/api/page"
	"graft/internal/service"
)

// Options configures a Handler.
type Options struct {
	// AppLink is where the app shows its features. Default: the app's own address.
	AppLink string
}

// Handler answers the owner's requests. Whoever calls it has already made sure that they are the owner's.
// It does nothing in the background, so it serves a process that lasts for one request.
type Handler struct {
	service *service.Service
	pages   *page.Handler
	options Options
}

// NewHandler makes a desk over a service.
func NewHandler(svc *service.Service, options Options) *Handler {
	return &Handler{service: svc, pages: page.New(svc), options: options}
}

// Handle carries out one request. A refusal is the reply's Error.
func (d *Handler) Handle(ctx context.Context, request Request) Reply {
	reply, err := d.carryOut(ctx, request)
	if err == nil {
		err = reply.spellOutReviews()
	}
	if err != nil {
		err = d.service.Explain(err)
		problems, _ := errors.AsType[blueprint.Problems](err)
		reply = Reply{Error: err.Error(), Problems: problems, Sentence: blueprint.SentenceOf(err)}
		if unbound, ok := errors.AsType[*service.UnboundError](err); ok {
			reply.Unbound = unbound.Refs
		}
	}
	reply.Now = time.Now().UTC()
	return reply
}

func (d *Handler) carryOut(ctx context.Context, r Request) (reply Reply, err error) {
	switch r.Op {
	case OpReview, OpTick, OpConfirm, OpApply, OpStop, OpReject, OpCheck, OpDismiss, OpUndo, OpRenew:
		reply.Review, err = d.decide(ctx, r)
	case OpReviews:
		reply.Reviews, err = d.endedReviews(ctx, r)
	case OpOverview:
		reply.Overview, err = d.overview(ctx)
	case OpRestore, OpRename, OpReorder, OpHide, OpArchive, OpSetWait:
		if err = d.arrange(ctx, r); err == nil {
			reply.Overview, err = d.overview(ctx)
		}
	case OpImport, OpAddTemplate:
		if reply.Feature, err = d.add(ctx, r); err == nil {
			reply.Overview, err = d.overview(ctx)
		}
	case OpHistory:
		reply.History, err = d.service.History(ctx, r.ID)
	case OpExport:
		reply.File, err = d.export(ctx, r.ID)
	case OpTemplates:
		reply.Templates, err = d.service.Templates()
	case OpPage:
		reply.Page = new(d.pages.Handle(ctx, page.Grant{Everything: true}, r.Page))
	case OpDoneColumns, OpChooseDone:
		reply.Boards, err = d.doneColumns(ctx, r)
	case OpEnter:
		reply.Entered, err = d.service.Enter(ctx, r.ID, r.Entry)
	default:
		err = fmt.Errorf("unknown operation %.40q", r.Op)
	}
	return reply, err
}
