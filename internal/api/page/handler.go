package page

import (
	"context"
	"encoding/json"
	"io"
	"net/http"

	"graft/blueprint"
	"graft/internal/service"
	"graft/renderer"
)

// Handler answers the protocol from a service. It keeps no state of its own.
type Handler struct {
	service *service.Service
}

// New makes a handler.
func New(s *service.Service) *Handler { return &Handler{service: s} }

// Handle answers one request, given as JSON. A refusal is the reply's Error.
func (h *Handler) Handle(ctx context.Context, grant Grant, body []byte) Reply {
	request, err := decode(body)
	if err != nil {
		return Reply{Error: err.Error()}
	}
	reply, err := visit{h.service, grant}.answer(ctx, request)
	if err != nil {
		err = h.service.Explain(err)
		return Reply{Error: err.Error(), Sentence: blueprint.SentenceOf(err)}
	}
	return reply
}

// Serve is Handle over HTTP, for a request whose sender the caller has checked.
func (h *Handler) Serve(w http.ResponseWriter, r *http.Request, grant Grant) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "Requests are posted.", http.StatusMethodNotAllowed)
		return
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, MaxRequestBytes+1))
	if err != nil {
		http.Error(w, "The request was cut short.", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	_ = json.NewEncoder(w).Encode(h.Handle(r.Context(), grant, body)) // it fails only when the page has gone
}

func (v visit) answer(ctx context.Context, request Request) (reply Reply, err error) {
	if request.Watch {
		v.watch(ctx, request)
	}
	reply.Messages = renderer.Messages(request.Language)
	for _, look := range request.Views {
		reply.Results = append(reply.Results, v.see(ctx, look))
	}
	if reply.Placed, reply.Unused, err = v.place(ctx, request.Locations); err != nil {
		return reply, err
	}
	if reply.Proposals, err = v.follow(ctx, request.Follow); err != nil {
		return reply, err
	}
	// Last, so that no failure can hide a review that was opened.
	switch {
	case request.Choices != nil:
		reply.Choices, err = v.choices(ctx, *request.Choices)
	case request.CSV != nil:
		reply.File, err = v.export(ctx, *request.CSV)
	case request.Select != nil:
		reply.Marks, err = v.selectAll(ctx, *request.Select)
	case request.Propose != nil:
		reply.Proposal, err = v.propose(ctx, *request.Propose)
	case request.Renew != "":
		reply.Proposal, err = v.renew(ctx, request.Renew)
	}
	return reply, err
}
