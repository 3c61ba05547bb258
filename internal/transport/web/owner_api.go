package web

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"sync/atomic"

	"graft/internal/api/owner"
	"graft/internal/transport/web/download"
	"graft/review"
)

// confirmer answers the owner's protocol for a pane. It applies the reviews confirmed through it,
// whether or not their page stays open, until life ends.
type confirmer struct {
	life     context.Context
	appliers sync.WaitGroup
	// applying counts the appliers.
	applying atomic.Int32
}

// serveOwner answers a request that is known to be the owner's, and may hold an upload of some size.
func (c *confirmer) serveOwner(w http.ResponseWriter, r *http.Request, handler owner.Handler, uploadBytes int64) {
	var request owner.Request
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, owner.MaxRequestBytes+uploadBytes))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		refuse(w, http.StatusBadRequest, "cannot read the request: "+err.Error())
		return
	}
	if decoder.InputOffset()-int64(len(request.Upload)) > owner.MaxRequestBytes {
		refuse(w, http.StatusBadRequest, "the request is too large")
		return
	}
	ctx, archive := download.Allow(r.Context(), w)
	reply := c.handle(ctx, handler, request)
	if reply.Page == nil || !archive.End(*reply.Page) {
		answer(w, http.StatusOK, reply)
	}
}

func (c *confirmer) handle(ctx context.Context, handler owner.Handler, request owner.Request) owner.Reply {
	if request.Op != owner.OpConfirm {
		return handler.Handle(ctx, request)
	}
	// A confirm outlives its request, so that a tab closed at that moment leaves nothing queued and undriven.
	reply := handler.Handle(c.life, request)
	if reply.Review != nil && reply.Review.State.Running() {
		c.applying.Add(1)
		c.appliers.Go(func() {
			defer c.applying.Add(-1)
			_, _ = handler.Owner.Apply(c.life, request.ID, review.UntilDone) // the ledger records its failure too
		})
	}
	return reply
}

// Wait returns once no review is being applied. After life has ended, that is when the write on its way is recorded.
// Call it when requests have stopped.
func (c *confirmer) Wait() { c.appliers.Wait() }

func refuse(w http.ResponseWriter, status int, reason string) {
	answer(w, status, owner.Reply{Error: reason})
}

func answer(w http.ResponseWriter, status int, reply any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(reply) // it fails only when the browser has gone
}
