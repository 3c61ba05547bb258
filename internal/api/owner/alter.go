package owner

import (
	"context"

	"graft/internal/api/page"
)

// The operations on one item of a review. They take ID and Item.
const (
	OpAlterForm    Op = "alter_form"    // answers with Form
	OpAlterChoices Op = "alter_choices" // Param: answers with Choices
	OpAlter        Op = "alter"         // Digest, Values: answers with a new review
	OpReviewFile   Op = "review_file"   // answers with File
)

func (h Handler) onItem(ctx context.Context, r Request) (reply Reply, err error) {
	switch r.Op {
	case OpAlterForm:
		reply.Form, err = h.Owner.AlterForm(ctx, r.ID, r.Item)
	case OpAlterChoices:
		reply.Choices, err = h.Owner.AlterChoices(ctx, r.ID, r.Item, r.Param)
	case OpAlter:
		reply.Review, err = h.Owner.Alter(ctx, r.ID, r.Digest, r.Item, r.Values)
	default:
		file, err := h.Owner.ReviewFile(ctx, r.ID, r.Item)
		if err != nil {
			return reply, err
		}
		reply.File = &page.File{Name: file.Name, Text: file.Text}
	}
	return reply, err
}
