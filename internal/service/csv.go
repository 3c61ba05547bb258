package service

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"graft/internal/export"
)

// CSV writes every row of one widget, after a refresh. It gives the view too, whose age and gaps the caller must show.
func (f *Feature) CSV(ctx context.Context, out io.Writer, request ViewRequest, widget string, refresh Refresh) (*ViewResult, error) {
	request.Only, request.Limit = widget, AllRows
	result, err := f.Show(ctx, request, refresh)
	if err != nil {
		return nil, err
	}
	if len(result.Widgets) == 0 {
		return nil, fmt.Errorf("%s does not show a widget %q here", cmp.Or(f.ID, "the blueprint"), widget)
	}
	return result, export.CSV(out, result.Widgets[0])
}
