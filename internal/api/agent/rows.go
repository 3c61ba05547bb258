package agent

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/xslices"
)

const (
	// maxText bounds one of the app's texts within a row.
	maxText = 2_000
	// maxRow bounds one row, and leaves room beside it for warnings and caveats.
	maxRow = MaxResult / 2
)

// pageOf gives a widget's first rows, and where the next page starts.
func pageOf(w view.Widget, kept int) reply {
	if w.State != view.Ready {
		return reply{"message": w.Message}
	}
	rows := w.Rows[:min(kept, len(w.Rows))]
	page := reply{"rows": xslices.Map(rows, clipRow), "total": w.Total, "next_offset": nil}
	if next := w.Offset + len(rows); next < w.Total {
		page["next_offset"] = next
	}
	if table, ok := w.Body.(widget.TableBody); ok && len(table.Totals) > 0 {
		page["totals"] = table.Totals
	}
	return page
}

// clipRow cuts a row's values as far as it takes for the row to fit a result. Paging could not pass one that did not.
func clipRow(row view.Row) view.Row {
	for limit := maxText; ; limit /= 2 {
		clipped := view.Row{}
		for name, value := range row {
			clipped[name] = clipValue(value, limit)
		}
		if limit == 0 || fits(clipped, maxRow) {
			return clipped
		}
	}
}

// clipValue keeps limit characters of a text, and as many items of a list or a map.
func clipValue(value any, limit int) any {
	switch value := value.(type) {
	case string:
		return clip(value, limit)
	case view.Ref:
		return view.Ref{ID: value.ID, Name: clip(value.Name, limit)}
	case []any:
		items := xslices.Map(value[:min(len(value), limit)], func(item any) any { return clipValue(item, limit) })
		if len(value) > limit {
			items = append(items, fmt.Sprintf("[cut: %d more items]", len(value)-limit))
		}
		return items
	case map[string]string:
		entries := map[string]string{}
		for _, key := range slices.Sorted(maps.Keys(value))[:min(len(value), limit)] {
			entries[clip(key, limit)] = clip(value[key], limit)
		}
		if len(value) > limit {
			entries["…"] = fmt.Sprintf("[cut: %d more entries]", len(value)-limit)
		}
		return entries
	default:
		return value
	}
}

// withAge adds how old a reply's data is, and anything that keeps it from being current and whole.
// "about_data" sorts first, so that the reply leads with it.
func withAge(r reply, result *service.ViewResult) reply {
	r["as_of"] = result.AsOf
	if notice := caveats(result); notice != "" {
		r["about_data"] = notice
	}
	return r
}

func caveats(result *service.ViewResult) string {
	unknown := export.Unknown(slices.Concat(result.Widgets, []view.Widget{result.Rows})...)
	return clip(strings.Join(append(export.Caveats(result.View), unknown...), " "), maxText)
}
