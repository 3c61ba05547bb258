package agent

import (
	"context"
	"time"

	"graft/engine/view"
	"graft/internal/service"
	"graft/review"
)

// lookEvery is how often a wait looks in the database, which another process may be the one to change.
const lookEvery = 250 * time.Millisecond

// waiting is the argument of a tool that can wait for the user. Its limit is under the minute after which MCP clients give a call up.
type waiting struct {
	WaitSeconds int `json:"wait_seconds,omitempty" jsonschema:"minimum=0,maximum=50" jsonschema_description:"Wait up to this long for the user to decide or answer."`
}

const stillWaiting = "The user has not finished yet. Wait again, or end your turn and look later."

// until calls look until it says that it is done, fails, or the time is up. Only the end of ctx is an error of its own.
func (w waiting) until(ctx context.Context, look func() (done bool, err error)) (done bool, err error) {
	deadline := time.Now().Add(time.Duration(w.WaitSeconds) * time.Second)
	for {
		done, err = look()
		left := time.Until(deadline)
		if done || err != nil || left <= 0 {
			return done, err
		}
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-time.After(min(left, lookEvery)):
		}
	}
}

// awaitReview gives a review once it has an outcome, or as it stands when the time is up.
func awaitReview(ctx context.Context, s service.Agent, a reviewsArguments) (reply, error) {
	var found *service.ReviewStatus
	settled, err := a.until(ctx, func() (_ bool, err error) {
		found, err = s.ReviewStatus(ctx, a.ReviewID)
		return err == nil && hasOutcome(found.State), err
	})
	if err != nil {
		return nil, err
	}
	extra := reply{}
	if !settled && a.WaitSeconds > 0 {
		extra["still_waiting"] = stillWaiting
	}
	return reviewReply(s, found, a.Offset, extra), nil
}

// awaitAnswer gives only the answer: reading the app for the card's widgets too could take the call past its client's limit.
func awaitAnswer(ctx context.Context, s service.Agent, a dataArguments) (reply, error) {
	card, err := s.Feature(ctx, a.FeatureID)
	if err != nil {
		return nil, err
	}
	if !card.Plan.IsCard() {
		return nil, refusal("/wait_seconds", card.ID+" is not a card, so no answer will come", "a card has a submit widget")
	}
	var answer *view.Answer
	answered, err := a.until(ctx, func() (_ bool, err error) {
		answer, err = s.TakeAnswer(ctx, card.ID)
		return answer != nil, err
	})
	r := reply{"feature_id": card.ID, "answer": answer}
	if !answered {
		r["still_waiting"] = stillWaiting
	}
	return r.untrusted(), err
}

func hasOutcome(state review.State) bool {
	return state != review.Pending && state != review.Renewed && !state.Running()
}
