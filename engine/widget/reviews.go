package widget

import (
	"time"

	"graft/engine/view"
)

// ReviewsType is the widget whose rows are not a query's, but the reviews that an evaluation is given.
const ReviewsType = "reviews"

var reviewsKind = Kind{
	Name:    ReviewsType,
	Doc:     "The reviews that wait for the user, each with a link. It takes no query.",
	Keys:    []Key{emptyKey},
	Example: `{"id": "pending", "type": "reviews", "title": "To confirm"}`,
	Compile: func(*Builder) Evaluator { return listReviews },
}

func listReviews(c *Context, out *view.Widget) error {
	out.Fields = []view.Field{
		{Name: "review", Label: "Proposal", Kind: "text"},
		{Name: "source", Label: "Source", Kind: "text"},
		{Name: "changes", Label: "Changes", Kind: "number", Captioned: true},
		{Name: "expires", Label: "Expires", Kind: "time", Format: "relative", Captioned: true},
	}
	for _, r := range c.Reviews {
		expires := r.Expires.In(c.Zone).Format(time.RFC3339)
		out.Rows = append(out.Rows, view.Row{"review": r.Changes, "source": r.By, "changes": float64(r.Count), "expires": expires})
		out.Marks = append(out.Marks, view.Mark{Key: r.ID, Links: map[string]string{"review": r.Link}})
	}
	out.Total, out.Body = len(c.Reviews), TableBody{Columns: len(out.Fields), Lines: len(c.Reviews)}
	return nil
}
