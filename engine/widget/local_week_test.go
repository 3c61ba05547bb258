package widget_test

import (
	"testing"

	"graft/engine/enginetest"
	"graft/engine/widget"
	"graft/internal/xslices"
)

func TestALocalWeekStartsOnTheLocalesDayInTheWeeksThatAChartAdds(t *testing.T) {
	const query = `"from": "tasks", "where": "id == 1 || id == 4", "compute": [{"as": "week", "expr": "local_week(due)"}], "group": ["week"], ` + counted
	for locale, want := range map[string]string{
		"de-DE": `["2027-03-01", "2027-03-08", "2027-03-15"]`, "en-GB": `["2027-03-01", "2027-03-08", "2027-03-15"]`,
		"en-US": `["2027-02-28", "2027-03-07", "2027-03-14"]`, "ar-SY": `["2027-02-27", "2027-03-06", "2027-03-13"]`,
	} {
		input := enginetest.Input()
		input.Snapshot.Locale = locale
		body := enginetest.Evaluate(t, over(query, `"type": "bar", "x": "week", "y": ["tasks"]`), input).Widgets[0].Body.(widget.ChartBody)
		enginetest.Equal(t, xslices.Map(body.Points, func(p widget.Point) any { return p.Value }), want)
	}
}
