package owner

import (
	"context"
)

// changeChannel carries out an operation on a channel. A test that fails is the channel's failure, not the request's.
func (h Handler) changeChannel(ctx context.Context, r Request) (_ *Overview, err error) {
	switch r.Op {
	case OpAddChannel:
		_, err = h.Owner.AddChannel(ctx, r.Channel)
	case OpTestChannel:
		_, err = h.Owner.TestChannel(ctx, r.ID)
	default:
		err = h.Owner.RemoveChannel(ctx, r.ID)
	}
	if err != nil {
		return nil, err
	}
	return h.overview(ctx)
}
