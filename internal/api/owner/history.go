package owner

import "context"

// changeHistory carries out an operation on recorded history, and says how that stands afterwards.
func (h Handler) changeHistory(ctx context.Context, r Request) (reply Reply, err error) {
	switch r.Op {
	case OpSetRecording:
		err = h.Owner.SetRecording(ctx, r.App, r.On)
	case OpForget:
		reply.Forgotten, err = h.forget(ctx, r)
	}
	if err != nil {
		return reply, err
	}
	status, err := h.Owner.HistoryStatus(ctx, r.App)
	reply.Recorded = &status
	return reply, err
}

func (h Handler) forget(ctx context.Context, r Request) (events int, err error) {
	what, err := h.Owner.FindForgettable(ctx, r.App, r.ID, r.Before)
	if err != nil {
		return 0, err
	}
	// A pane that is closed meanwhile must not leave traces in the file.
	return h.Owner.ForgetHistory(context.WithoutCancel(ctx), what)
}
