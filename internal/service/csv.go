package service

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"graft/internal/export"
)

// CSV writes every row of one widget, after a refresh. It gives the view too, whose age and gaps the caller must show.
func (f *Feature) CSV(ctx context.Context, out io.Writer, look ViewRequest, widget string, refresh Refresh) (*ViewResult, error) {
	look.Only, look.Limit = widget, AllRows
	sight, err := f.Show(ctx, look, refresh)
	if err != nil {
		return nil, err
	}
	if len(sight.Widgets) == 0 {
		return nil, fmt.Errorf("%s does not show a widget %q here", cmp.Or(f.ID, "the blueprint"), widget)
	}
	return sight, export.CSV(out, sight.Widgets[0])
}
