package query_test

import (
	"testing"

	"graft/engine/query"
)

func TestMeaningOfExpressions(t *testing.T) {
	w := office()
	w.controls["span"] = []any{w.dayOf("2027-03-09"), w.dayOf("2027-03-10")}
	for source, want := range map[string]string{
		// Missing.
		`owner.name != "Dana"`:         "false; true; true; true",
		`owner == null`:                "false; false; false; true",
		`score + 1`:                    "4; 1; 6; -",
		`score == 0`:                   "false; true; false; false",
		`!(due < now)`:                 "true; false; -; true",
		`due < now || !open`:           "false; true; true; false",
		`due < now && open`:            "false; true; false; false",
		`due > now ? "later" : null`:   "later; -; -; later",
		`parent.owner.name`:            "-; -; -; Dana",
		`size(parent.tags)`:            "-; -; -; 2",
		`owner.name in ["Dana"]`:       "true; false; false; false",
		`has(custom.country)`:          "true; false; false; false",
		`custom["a b"]`:                "1; -; -; -",
		`[score, null].avg()`:          "3; 0; 5; -",
		`subtasks.all(s, s.hours > 1)`: "true; true; true; false",

		// Numbers.
		`score / 2`:               "1.5; 0; 2.5; -",
		`6 / score`:               "2; -; 1.2; -",
		`1 / (1 / score)`:         "3; -; 5; -",
		`score % 2`:               "1; 0; 1; -",
		`score == 3.0`:            "true; false; false; false",
		`-score`:                  "-3; 0; -5; -",
		`score * 1e308`:           "-; 0; -; -",
		`1 / (score * 1e308) + 1`: "-; -; -; -",
		`score * 1e308 * 0 + 1`:   "-; 1; -; -",
		`math.round(id/4)`:        "0; 1; 1; 1",
		`text(id * 0.1)`:          "0.1; 0.2; 0.3; 0.4",

		// References and ranked text.
		`owner == me`:                "true; false; false; false",
		`owner == after[0].owner`:    "false; false; false; true",
		`self.id + size(self.title)`: "8; 8; 8; 13",
		`stage == "done"`:            "false; false; true; true",
		`stage > "backlog"`:          "true; false; true; true",
		`color == "Red"`:             "false; false; false; false",
		`"urgent" in tags`:           "true; false; false; false",
		`tags == []`:                 "false; false; true; true",
		`title < "task 3"`:           "false; true; true; true",

		// Time, in the user's zone.
		`due == today`:                      "true; false; false; false",
		`due <= "2027-03-08"`:               "false; true; -; false",
		`due > "2027-03-10 16:59"`:          "true; false; -; true",
		`days_between(due, today)`:          "0; 2; -; -5",
		`hours_between(now, due)`:           "5; -36.5; -; 107",
		`text(add_weeks(due, 1))`:           "2027-03-17 17:00; 2027-03-15 23:30; -; 2027-03-22 00:00",
		`week(created)`:                     "2027-02-22; 2027-02-22; 2027-03-08; 2027-03-08",
		`text(coalesce(due, "2027-01-01"))`: "2027-03-10 17:00; 2027-03-08 23:30; 2027-01-01 00:00; 2027-03-15 00:00",
		`title == "2027-03-01"`:             "false; false; false; false",
		`within(due, controls.span)`:        "true; false; false; false",
		`add_days(due, 1e7)`:                "-; -; -; -",

		// Controls with nothing chosen, and arguments either way round.
		`selected(controls.who, owner)`:     "true; true; true; true",
		`selected(owner, controls.who)`:     "true; true; true; true",
		`search(controls.typed, title)`:     "true; true; true; true",
		`title.search("APFEL")`:             "false; false; true; false",
		`search("bug dana", tags, owner)`:   "true; false; false; false",
		`subtasks.map(s, !s.done, s.title)`: "[review]; []; []; [print]",
		`tags.map(title, title + "!")`:      "[urgent! bug!]; [bug!]; []; []",
	} {
		if got := w.ask(t, `"from": "tasks"`, source); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestEveryDocumentedExampleIsTrue(t *testing.T) {
	for _, function := range query.Functions() {
		if function.Example == "" { // was, which is true of no data without a history
			continue
		}
		if got := office().ask(t, `"from": "tasks", "limit": 1`, function.Example); got != "true" {
			t.Errorf("%s: %s gives %s", function.Name, function.Example, got)
		}
	}
}
