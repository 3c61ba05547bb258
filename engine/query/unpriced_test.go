package query_test

import "testing"

// Only the tasks of Web, whose points are 3, 0 and 5, find a rate. The one of App does not.
func TestASumOfAmountsThatLackARateIsNotZeroAndSaysSo(t *testing.T) {
	const rates = `{"id": "rates", "from": "projects", "where": "name == 'Web'", "compute": [{"as": "hourly", "expr": "10"}]},
		{"id": "priced", "from": "tasks", "join": [{"from": "rates", "as": "rate", "on": {"project": "self"}}],
		 "compute": [{"as": "hours", "expr": "coalesce(score, 2)"}, {"as": "cost", "expr": "round(hours * rate.hourly / 2)"}]}`
	sum := func(field, more string) string {
		return `{"id": "sums", "from": "priced", "aggregate": [{"as": "total", "op": "sum", "field": "` + field + `"}]` + more + `}`
	}
	const byTask = `, "group": ["id"]`
	for _, test := range []struct {
		queries, want string
		says          bool
	}{
		{sum("cost", ""), "40", true},
		{sum("cost", byTask), "15; 0; 25; -", true},
		{sum("rate.hourly * hours", byTask), "30; 0; 50; -", true},
		{sum("cost", byTask) + `, {"id": "again", "from": "sums", "group": ["id"], "aggregate": [{"as": "total", "op": "sum", "field": "total"}]}`, "15; 0; 25; -", true},
		{sum("cost", `, "where": "rate != null"`), "40", false},
		{sum("hours * coalesce(rate.hourly, 1)", byTask), "30; 0; 50; 2", false},
		{sum("id > 1 ? cost : null", byTask), "0; 0; 25; 0", false},
		{sum("rate.hourly * 2", byTask), "20; 20; 20; 0", false},
		{sum("score * id", byTask), "3; 0; 15; 0", false},
	} {
		w, c := office(), mustCompile(t, "["+rates+", "+test.queries+"]", "total")
		run := c.start(t, w, w.snapshot())
		var got string
		said := run.Doubts(func() { got = written(must(c.read(run))) })
		if got != test.want || len(said) > 0 != test.says {
			t.Errorf("%s\n got %s and %v\nwant %s, with a sentence: %t", test.queries, got, said, test.want, test.says)
		}
	}
}
