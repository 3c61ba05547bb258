package page

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"graft/blueprint"
	"graft/engine/owntable"
	"graft/engine/view"
	"graft/internal/service"
	"graft/renderer"
)

// Handle answers one request, given as JSON, with what a page may see and do. A refusal is the reply's Error.
func Handle(ctx context.Context, page service.Page, body []byte) Reply {
	request, err := decode(body)
	if err != nil {
		return Reply{Error: err.Error()}
	}
	ctx = service.ForReader(ctx, request.Reader)
	reply, err := handler{page}.answer(ctx, request)
	if err != nil {
		err = page.Explain(err)
		return Reply{Error: service.InWords(ctx, err), Sentence: blueprint.SentenceOf(err), Faults: FaultsOf(err)}
	}
	return reply
}

// FaultsOf names the cells for which an edit of a table was refused, if that is what an error says.
func FaultsOf(err error) []view.CellFault {
	faults, _ := errors.AsType[owntable.Refusal](err)
	return faults
}

type handler struct{ page service.Page }

func (h handler) answer(ctx context.Context, request Request) (reply Reply, err error) {
	if request.Watch {
		h.poll(ctx, request)
	}
	reply.Messages, reply.Pane = renderer.Messages(request.Language), h.page.Pane()
	for _, wanted := range request.Views {
		reply.Results = append(reply.Results, h.view(ctx, wanted))
	}
	if reply.Placed, reply.Unused, err = h.place(ctx, request.Locations); err != nil {
		return reply, err
	}
	if len(request.Locations) > 0 {
		if reply.Pending, err = h.page.Pending(ctx); err != nil {
			return reply, err
		}
	}
	if reply.Proposals, err = h.follow(ctx, request.Follow); err != nil {
		return reply, err
	}
	if len(request.Handles) > 0 {
		if reply.Identified, err = h.page.Identify(ctx, request.Handles); err != nil {
			return reply, err
		}
	}
	if request.Destinations != nil {
		if reply.Destinations, err = h.page.Destinations(ctx, *request.Destinations); err != nil {
			return reply, err
		}
	}
	if request.Review != "" {
		if reply.Review, err = h.reviewCard(ctx, request.Review); err != nil {
			return reply, err
		}
	}
	// Last, so that no failure can hide a review that was opened.
	switch {
	case request.Choices != nil:
		reply.Choices, err = h.choices(ctx, *request.Choices)
	case request.CSV != nil:
		reply.File, err = h.export(ctx, *request.CSV)
	case request.Archive != nil:
		reply.Archive, err = h.archive(ctx, *request.Archive)
	case request.Report != nil:
		reply.File, err = h.report(ctx, *request.Report)
	case request.Seen != nil:
		err = h.page.MarkSeen(ctx, request.Seen)
	case request.Enter != nil:
		reply.Entered, err = h.page.KeepEntry(ctx, request.Enter.Feature, request.Enter.Revision, request.Enter.Entry)
	case request.Answer != nil:
		reply.Answer, err = h.answerCard(ctx, *request.Answer)
	case request.Select != nil:
		reply.Marks, err = h.selectAll(ctx, *request.Select)
	case request.Propose != nil:
		reply.Proposal, err = h.propose(ctx, *request.Propose)
	case request.Renew != "":
		reply.Proposal, err = proposalOf(h.page.Renew(ctx, request.Renew))
	}
	return reply, err
}

// decode reads exactly one request that has no unknown key and is within every limit.
func decode(body []byte) (request Request, err error) {
	if len(body) > MaxRequestBytes {
		return request, fmt.Errorf("a request holds at most %d bytes", MaxRequestBytes)
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		return request, fmt.Errorf("the request cannot be read, so reload the page: %w", err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return request, errors.New("the request has text after its end")
	}
	return request, request.check()
}

func (r Request) check() error {
	commands := 0
	for _, asked := range []bool{r.Choices != nil, r.CSV != nil, r.Archive != nil, r.Report != nil, r.Seen != nil, r.Enter != nil, r.Answer != nil, r.Select != nil, r.Propose != nil, r.Renew != ""} {
		if asked {
			commands++
		}
	}
	return errors.Join(
		atMost(MaxViews, len(r.Views), "looks"),
		atMost(MaxLocations, len(r.Locations), "spots"),
		atMost(MaxFollowed, len(r.Follow), "reviews to follow"),
		atMost(mostNews, len(r.Seen), "notices to mark"),
		atMost(1, commands, "of choices, csv, archive, report, seen, enter, answer, select, propose and renew"),
	)
}

func atMost(limit, count int, what string) error {
	if count > limit {
		return fmt.Errorf("a request holds at most %d %s, not %d", limit, what, count)
	}
	return nil
}
