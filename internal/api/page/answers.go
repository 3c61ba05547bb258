package page

import (
	"context"
	"fmt"

	"graft/engine/view"
	"graft/internal/service"
	"graft/internal/store"
)

// AnswerStep is one thing that a window does with a card's answer.
type AnswerStep string

// The steps. A message is claimed, handed to the chat, and then reported as taken or refused.
const (
	Submit        AnswerStep = "submit"
	Cancel        AnswerStep = "cancel"
	ProposeAnswer AnswerStep = "propose"
	Claim         AnswerStep = "claim"
	ClaimAgain    AnswerStep = "claim_again"
	Taken         AnswerStep = "taken"
	Refused       AnswerStep = "refused"
)

// AnswerRequest is a step with the card that a window shows, whose revision the request must name.
type AnswerRequest struct {
	Step        AnswerStep  `json:"step"`
	ViewRequest ViewRequest `json:"look"`
	// ID is the sender's own id for the answer, to submit or to cancel it.
	ID string `json:"id,omitempty"`
	// Button, Fingerprint and Language are for submitting. The request's unsaved entries are then the whole answer.
	Button      string `json:"button,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
	Language    string `json:"language,omitempty"`
}

// AnswerReply says how the card's answer stands after a step.
type AnswerReply struct {
	// Receipt is absent while there is no answer.
	Receipt *view.Receipt `json:"receipt,omitempty"`
	// Message is for the chat. Of all the windows that claim it, one gets it.
	Message string `json:"message,omitempty"`
}

func (h handler) answerCard(ctx context.Context, request AnswerRequest) (*AnswerReply, error) {
	asked, err := request.ViewRequest.checked()
	if err != nil {
		return nil, err
	}
	var reply AnswerReply
	key := store.AnswerKey{Feature: request.ViewRequest.Feature, Revision: request.ViewRequest.Revision}
	switch request.Step {
	case Submit:
		sent := service.Submission{ID: request.ID, Button: request.Button, Fingerprint: request.Fingerprint, Language: request.Language}
		reply.Receipt, err = h.page.Answer(ctx, key, asked, sent)
	case Cancel:
		reply.Receipt, err = h.page.CancelAnswer(ctx, key, request.ID)
	case ProposeAnswer:
		reply.Receipt, err = h.page.ProposeAnswer(ctx, key)
	case Claim, ClaimAgain:
		reply.Message, reply.Receipt, err = h.page.ClaimMessage(ctx, key, request.Step == ClaimAgain)
	case Taken, Refused:
		reply.Receipt, err = h.page.ReportMessage(ctx, key, request.Step == Taken)
	default:
		err = fmt.Errorf("an answer has no step %.40q", request.Step)
	}
	return &reply, err
}
