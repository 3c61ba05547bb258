package renderer_test

import (
	"testing"

	"graft/engine"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/viewtest"
)

// valuesFollowTheViewsLocaleAndZone runs at 09:00 on 10 March in Tokyo, whatever the browser's own zone.
func valuesFollowTheViewsLocaleAndZone(t *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	for _, test := range []struct{ locale, call, want string }{
		{"en-US", `number(1234.567)`, "1,234.57"},
		{"de", `number(1234.567)`, "1.234,57"},
		{"en-US", `number(0.0012)`, "0.0012"},
		{"en-US", `number(1.005)`, "1.01"},
		{"en-US", `number(-0.001, "hours")`, "0h"},
		{"en-US", `number(-0.001, "money:USD")`, "$0.00"},
		{"en-US", `number(12345, "id")`, "#12345"},
		{"en-US", `number(0.255, "percent")`, "25.5%"},
		{"en-US", `number(1, "days")`, "1 day"},
		{"pl", `number(5, "days")`, "5 dni"},
		{"en-US", `number(90061, "duration")`, "1d 1h"},
		{"en-US", `number(-3605, "duration")`, "-1h"},
		{"en-US", `number(1250000, "bytes")`, "1.3 MB"},
		{"en-US", `number(1200, "money:JPY")`, "¥1,200"},
		{"en-GB", `dateTime("2027-03-09T20:30:00Z")`, "10 Mar 2027, 5:30"},
		{"en-GB", `dateTime("2027-03-09T15:00:00Z")`, "10 Mar 2027"},
		{"en-GB", `dateTime("2027-03-09 15:00")`, "9 Mar 2027, 15:00"},
		{"en-US", `date("2027-03-01", "month")`, "Mar 2027"},
		{"en-US", `relative("2027-03-09T23:59:00+09:00")`, "yesterday"},
		{"en-US", `relative("2027-03-10T00:00:00+09:00")`, "today"},
		{"en-US", `relative("2027-03-10T17:00:00+09:00")`, "in 8 hours"},
		{"fr", `relative("2027-03-13")`, "dans 3 jours"},
		{"en-US", `age("2027-03-09T23:55:00Z")`, "5 minutes ago"},
		{"en-US", `age("2027-03-10T00:05:00Z")`, "now"},
		{"en-US", `value({id: "x", name: "y"}, {kind: "map"})`, "id: x, name: y"},
		{"en-US", `label({}, {labels: {}}, {name: "owner"})`, "None"},
		{"en-US", `firstDay`, "0"},
		{"de", `firstDay`, "1"},
		{"ar-EG", `firstDay`, "6"},
		{"not a locale", `number(1000)`, "1,000"},
	} {
		got := browsertest.Eval[string](s.Page,
			`String(createFormat({locale: %s, zone: "Asia/Tokyo", now: Date.parse("2027-03-10T00:00:00Z")}).`+test.call+`).replace(/\s/g, " ")`, test.locale)
		if got != test.want {
			t.Errorf("%s in %s: got %q, want %q", test.call, test.locale, got, test.want)
		}
	}
}
