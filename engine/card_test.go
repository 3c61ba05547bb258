package engine_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"graft/blueprint"
	"graft/engine"
	"graft/engine/enginetest"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/fixtures/blueprints"
)

func exampleCard(t *testing.T, kind string) *engine.Plan {
	t.Helper()
	document, err := blueprints.Cards.ReadFile("cards/" + kind + ".json")
	if err != nil {
		t.Fatal(err)
	}
	doc, err := blueprint.Read(document)
	if err != nil {
		t.Fatal(err)
	}
	plan, err := engine.Compile(doc, engine.NoAppCatalog())
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func filledWith(t *testing.T, entries string) engine.Input {
	t.Helper()
	in := enginetest.Input()
	if err := json.Unmarshal([]byte(entries), &in.Unsaved); err != nil {
		t.Fatal(err)
	}
	return in
}

func viewOf(t *testing.T, plan *engine.Plan, in engine.Input) view.View {
	t.Helper()
	out, err := plan.Evaluate(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	return out.View
}

// send answers as a window does: with what it was shown, and the first button.
func send(t *testing.T, plan *engine.Plan, in engine.Input) (engine.Answered, error) {
	t.Helper()
	card := viewOf(t, plan, in).Card
	in.Unsaved = card.Entries
	return plan.Answer(t.Context(), in, card.Buttons[0], card.Fingerprint)
}

var exampleAnswers = map[string]struct{ entries, answers, results string }{
	"checklist": {`{"checks": {"done:Tests pass": true}}`,
		`{"checks": [{"item": "Tests pass", "done": true}, {"item": "The changelog is written", "done": false}, {"item": "Support has been told", "done": false}]}`, `null`},
	"compare": {`{"compared": {"chosen": ["\"Team\""]}}`,
		`{"compared": [{"item": "Starter", "chosen": false}, {"item": "Team", "chosen": true}, {"item": "Business", "chosen": false}]}`, `null`},
	"form": {`{"report": {"summary": "The search is slow", "area": "Search", "by": "2001-01-01"}}`,
		`{"summary": "The search is slow", "area": "Search", "urgent": false, "details": null}`, `null`},
	"steps":   {`{"basics": {"name": "Atlas"}, "method": {"choice": "Kanban"}}`, `{"name": "Atlas", "method": "Kanban", "remarks": null}`, `null`},
	"confirm": {`{}`, `{"decision": "Send it"}`, `null`},
	"plan": {`{"plan": {"order": ["\"Announce the downtime\"", "gone"], "included@\"Check the reports\"": false, "note@\"Upgrade the server\"": "At night"}}`,
		`{"plan": [{"item": "Announce the downtime", "order": 1, "included": true, "note": null}, {"item": "Back up the database", "order": 2, "included": true, "note": null},
		{"item": "Upgrade the server", "order": 3, "included": true, "note": "At night"}, {"item": "Check the reports", "order": 4, "included": false, "note": null}]}`, `null`},
	"review": {`{"suggestions": {"verdict@\"Merge the two backlogs\"": "Keep", "why@\"Merge the two backlogs\"": "Second thoughts",
		"verdict@\"Limit work in progress to five\"": "Keep", "verdict@\"Drop the Friday meeting\"": "Drop", "why@\"Drop the Friday meeting\"": "We need it"}}`,
		`{"suggestions": [{"item": "Merge the two backlogs", "verdict": "Keep"}, {"item": "Limit work in progress to five", "verdict": "Keep"},
		{"item": "Drop the Friday meeting", "verdict": "Drop", "why": "We need it"}]}`, `null`},
	"weighted-decision": {`{"weights": {"weather": 10}}`, `{"cost": 5, "travel": 7, "weather": 10}`,
		`[{"city": "Lisbon", "score": 84}, {"city": "Berlin", "score": 70}, {"city": "Kraków", "score": 66}]`},
	"calculator": {`{"order": {"yearly": true}}`, `{"seats": 10, "yearly": true}`, `[{"total": 1152}]`},
	"rank":       {`{"ask": {"goals": ["A mobile app", "Fewer bugs"]}}`, `{"goals": ["A mobile app", "Fewer bugs", "Faster search", "Better onboarding"]}`, `null`},
	"choice":     {`{"ask": {"day": "In a week", "channels": ["Press", "Blog"]}}`, `{"day": "In a week", "channels": ["Blog", "Press"]}`, `null`},
	"schedule": {`{"times": {"free@\"2027-03-01T10:00:00+09:00\"": "Yes", "free@\"2027-03-02T14:30:00+09:00\"": "No", "free@\"2027-03-04T09:00:00+09:00\"": "If need be"}}`,
		`{"times": [{"item": "2027-03-01T10:00:00+09:00", "free": "Yes"}, {"item": "2027-03-02T14:30:00+09:00", "free": "No"}, {"item": "2027-03-04T09:00:00+09:00", "free": "If need be"}]}`, `null`},
	"recipe": {`{"size": {"servings": 4}}`,
		`{"servings": 4, "method": [{"item": "Whisk until smooth", "done": false}, {"item": "Rest for 20 minutes", "done": false}, {"item": "Fry on both sides", "done": false}]}`, `null`},
	"flashcards": {`{"deck": {"turned@\"What is lead time?\"": true, "knew@\"What is lead time?\"": "Yes"}}`,
		`{"deck": [{"item": "What is lead time?", "knew": "Yes"}, {"item": "What is throughput?"}, {"item": "What is a WIP limit?"}]}`, `null`},
	"rating": {`{"ask": {"stars": 2, "better": "Fewer meetings"}}`, `{"stars": 2, "better": "Fewer meetings"}`, `null`},
	"slider": {`{}`, `{"chance": 50}`, `null`},
	"quiz":   {`{"quiz": {"law": "It doubles", "limit": "Raise the limit"}}`, `{"law": "It doubles", "limit": "Raise the limit"}`, `[{"score": 1}]`},
}

func TestEveryKindOfCardGivesItsAnswer(t *testing.T) {
	files, _ := fs.Glob(blueprints.Cards, "cards/*.json")
	if len(exampleAnswers) != 17 || len(files) != len(exampleAnswers)+1 { // rank-tasks needs an app, and is answered in internal/api/page
		t.Errorf("%d examples have %d answers", len(files), len(exampleAnswers))
	}
	for kind, want := range exampleAnswers {
		t.Run(kind, func(t *testing.T) {
			plan := exampleCard(t, kind)
			out, err := plan.Evaluate(t.Context(), engine.Input{Now: enginetest.Now, Warn: true})
			if err != nil || len(out.Warnings)+len(out.Errors) > 0 {
				t.Errorf("%v, %v, %v", err, out.Warnings, out.Errors)
			}
			answered, err := send(t, plan, filledWith(t, want.entries))
			if err != nil {
				t.Fatal(err)
			}
			enginetest.Equal(t, answered.Answer.Values, want.answers)
			enginetest.Equal(t, answered.Answer.Results, want.results)

			// Whatever is entered later, the locked card shows what was answered.
			later := filledWith(t, `{}`)
			later.Locked = &answered.Locked
			if card := viewOf(t, plan, later).Card; card.Changed {
				t.Errorf("the locked card has lost its inputs: %v", card.Entries)
			}
		})
	}
}

func formCard(inputs string) string {
	return `"widgets": [{"id": "f", "type": "form", "inputs": [` + inputs + `]}, {"id": "send", "type": "submit"}]`
}

func TestAFaultyAnswerIsRefused(t *testing.T) {
	for _, c := range []struct{ input, entered, problem string }{
		{`"required": true`, `"  "`, "needs an answer"},
		{`"required": true, "default": "x"`, `""`, "needs an answer"},
		{`"required": true`, `7`, "needs an answer"},
		{`"type": "toggle", "required": true`, `false`, "must be ticked"},
		{`"type": "number", "max": 5`, `6`, "at most 5"},
		{`"type": "number", "check": "a > 0", "problem": "Above {zero}!"`, `0`, "Above {zero}!"},
		{`"type": "slider"`, `2.5`, "in steps of 1"},
		{`"type": "rating"`, `6`, "at most 5"},
		{`"type": "rating"`, `0`, "at least 1"},
		{`"type": "choice", "options": ["x"], "required": true`, `"y"`, "needs an answer"},
		{`"type": "choice", "options": ["x"], "required": true`, `["x"]`, "needs an answer"},
		{`"type": "choice", "options": [1, 2, 3], "many": true, "max": 2`, `[1, 2, 3]`, "at most 2"},
		{`"type": "choice", "options": [1, 2, 3], "many": true, "min": 2`, `[1, 1, 9]`, "at least 2"},
		{`"type": "choice", "options": [1], "many": true, "required": true`, `[{"a": 1}]`, "needs an answer"},
		{`"type": "date", "required": true`, `"2027-02-30"`, "needs an answer"},
		{`"type": "date", "required": true`, `"0027-02-03"`, "needs an answer"},
	} {
		plan := enginetest.Plan(t, formCard(`{"id": "a", "label": "A", `+c.input+`}`))
		_, err := send(t, plan, filledWith(t, `{"f": {"a": `+c.entered+`}}`))
		if err == nil || !strings.Contains(err.Error(), c.problem) || blueprint.SentenceOf(err) == nil {
			t.Errorf("%s with %s: %v", c.input, c.entered, err)
		}
	}
}

func TestAHiddenInputIsNeitherRequiredNorCounted(t *testing.T) {
	plan := enginetest.Plan(t, `"widgets": [
		{"id": "f", "type": "form", "inputs": [{"id": "more", "label": "More", "type": "toggle"}, {"id": "n", "label": "N", "type": "number", "when": "more", "required": true}]},
		{"id": "g", "type": "form", "when": "answers.more", "inputs": [{"id": "m", "label": "M", "type": "number", "default": 100}]},
		{"id": "send", "type": "submit", "columns": [{"field": "coalesce(answers.n, 0) + coalesce(answers.m, 0)", "label": "sum"}]}]`)
	for entries, want := range map[string]string{
		`{"f": {"n": 5}}`:               `[{"more": false}, [{"sum": 0}]]`,
		`{"f": {"n": 5, "more": true}}`: `[{"more": true, "n": 5, "m": 100}, [{"sum": 105}]]`,
	} {
		answered, err := send(t, plan, filledWith(t, entries))
		if err != nil {
			t.Fatal(err)
		}
		enginetest.Equal(t, []any{answered.Answer.Values, answered.Answer.Results}, want)
	}
}

func TestQuestionsThatTheAnswerHidesStillCount(t *testing.T) {
	plan := enginetest.Plan(t, `"widgets": [{"id": "q", "type": "choice", "options": ["A", "B"], "when": "answers.send == null"},
		{"id": "right", "type": "text", "text": "Right", "when": "answers.send != null && answers.q == 'B'"}, {"id": "send", "type": "submit"}]`)
	answered, err := send(t, plan, filledWith(t, `{"q": {"choice": "B"}}`))
	if err != nil {
		t.Fatal(err)
	}
	if locked := viewOf(t, plan, engine.Input{Locked: &answered.Locked}); locked.Widgets[0].ID != "right" {
		t.Errorf("the locked card shows %v", locked.Widgets)
	}
}

func TestAnAnswerHoldsOnlyWhatItsSenderSaw(t *testing.T) {
	rows := func(items string) *engine.Plan {
		return enginetest.Plan(t, `"widgets": [{"id": "f", "type": "form", "options": [`+items+`],
			"inputs": [{"id": "drop", "label": "Drop", "type": "toggle", "default": true}]}, {"id": "send", "type": "submit"}]`)
	}
	before, after := rows(`"a"`), rows(`"a", "b"`)
	seen := viewOf(t, before, enginetest.Input()).Card

	if _, err := after.Answer(t.Context(), enginetest.Input(), "Send", seen.Fingerprint); !errors.Is(err, engine.ErrCardChanged) {
		t.Errorf("a row that came later was answered: %v", err)
	}
	if _, err := before.Answer(t.Context(), enginetest.Input(), "Another button", seen.Fingerprint); !errors.Is(err, engine.ErrCardChanged) {
		t.Errorf("a button that it lacks was taken: %v", err)
	}
	in := enginetest.Input()
	in.Entries = view.Entries{"f": {`drop@"a"`: false}} // from another window
	answered, err := before.Answer(t.Context(), in, "Send", seen.Fingerprint)
	if err != nil {
		t.Fatal(err)
	}
	enginetest.Equal(t, answered.Answer.Values, `{"f": [{"item": "a", "drop": true}]}`)
	if locked := viewOf(t, after, engine.Input{Locked: &answered.Locked}); !locked.Card.Changed || len(locked.Widgets) != 1 {
		t.Errorf("a row that came later is shown as answered: %v", locked.Widgets)
	}
}

func TestAFormsAnswersCanBeQueried(t *testing.T) {
	v := enginetest.Evaluate(t, `"queries": [{"id": "top", "from": "f", "where": "place <= answers.count"}], "widgets": [
		{"id": "list", "type": "table", "query": "top", "columns": [{"field": "item"}]},
		{"id": "size", "type": "form", "inputs": [{"id": "count", "label": "How many", "type": "number", "default": 2}]},
		{"id": "f", "type": "form", "options": ["a", "b", "c"], "inputs": [{"id": "place", "label": "Order", "type": "rank"}]}]`,
		filledWith(t, `{"f": {"place": ["\"c\""]}}`))
	enginetest.Equal(t, v.Widgets[0].Rows, `[{"item": "c"}, {"item": "a"}]`)
}

func TestMistakesInCardsAreLocated(t *testing.T) {
	const submit = `{"id": "send", "type": "submit"}`
	for _, c := range []struct{ keys, path, says string }{
		{formCard(`{"id": "a", "label": "A", "when": "answers.a == 'x'"}`), "/widgets/0/inputs/0/id", "its own answer"},
		{formCard(`{"id": "a", "label": "A", "when": "answers.b == 'x'"}, {"id": "b", "label": "B"}`), "/widgets/0/inputs/0/id", "its own answer"},
		{formCard(`{"id": "a", "label": "A", "type": "select", "from": "f", "field": "a"}`), "/widgets/0/inputs/0/from", "its own answers"},
		{formCard(`{"id": "a", "label": "A", "check": "answers.nothing == 1"}`), "/widgets/0/inputs/0/check", "nothing"},
		{formCard(`{"id": "a", "label": "A", "type": "rank"}`), "/widgets/0/inputs/0/options", "needs options"},
		{formCard(`{"id": "a", "label": "A", "type": "rating", "max": 100}`), "/widgets/0/inputs/0/max", "stars"},
		{formCard(`{"id": "a", "label": "A", "type": "slider", "step": 0}`), "/widgets/0/inputs/0/step", "step"},
		{formCard(`{"id": "a", "label": "A", "type": "choice", "options": ["x"], "default": "y"}`), "/widgets/0/inputs/0/default", "options"},
		{formCard(`{"id": "a", "label": "A", "many": true}`), "/widgets/0/inputs/0/many", "does not take"},
		{formCard(`{"id": "a", "label": "A", "initial": "3"}`), "/widgets/0/inputs/0/initial", "holds text"},
		{formCard(`{"id": "send", "label": "A"}`), "/widgets/1/id", "two parts"},
		{`"widgets": [{"id": "f", "type": "form", "query": "f", "inputs": [{"id": "a", "label": "A"}]}]`, "/widgets/0/query", "its own answers"},
		{`"widgets": [{"id": "f", "type": "form", "options": ["x"], "inputs": [{"id": "item", "label": "A"}]}]`, "/widgets/0/inputs/0/id", "cannot name"},
		{`"widgets": [{"id": "f", "type": "notes", "when": "answers.f == null"}]`, "/widgets/0/id", "its own answer"},
		{`"widgets": [` + submit + `, {"id": "again", "type": "submit"}]`, "/widgets/0/type", "one submit"},
		{`"widgets": [{"id": "a", "type": "notes", "step": "A"}, {"id": "b", "type": "notes", "tab": "B"}]`, "/widgets/1/tab", "tabs or steps"},
		{`"widgets": [{"id": "a", "type": "notes"}, {"id": "a", "type": "form", "inputs": [{"id": "b", "label": "B"}]}]`, "/widgets/1/id", "already"},
	} {
		found := fmt.Sprint([]blueprint.Problem(enginetest.Problems(t, c.keys)))
		if !strings.Contains(found, c.path+":") || !strings.Contains(found, c.says) {
			t.Errorf("%s:\ngot %s, want %q at %s", c.keys, found, c.says, c.path)
		}
	}
}

func TestNoEntryBreaksACard(t *testing.T) {
	var junk []any
	_ = json.Unmarshal([]byte(`["", " ", "x", "1,2", "2027-02-30", 0, -1, 1e308, true, [], [null], [[1]], [1, 1], ["x", {}], {}, {"id": 1}]`), &junk)
	for kind := range exampleAnswers {
		plan := exampleCard(t, kind)
		for _, v := range junk {
			in := engine.Input{Now: enginetest.Now, Unsaved: view.Entries{}}
			for _, w := range viewOf(t, plan, in).Widgets {
				in.Unsaved[w.ID] = map[string]any{"choice": v, "text": v, "own:x": v, "done:x": v}
				form, _ := w.Body.(widget.FormBody)
				for _, row := range form.Rows {
					for _, cell := range row.Cells {
						in.Unsaved[w.ID][cell.Entry] = v
					}
				}
			}
			for _, w := range viewOf(t, plan, in).Widgets {
				if w.State != view.Ready {
					t.Errorf("%s of %s with %#v: %s", w.ID, kind, v, w.Message)
				}
			}
			if _, err := send(t, plan, in); err != nil && !strings.Contains(blueprint.SentenceOf(err).Text, "another look") {
				t.Errorf("%s with %#v: %v", kind, v, err)
			}
		}
	}
}

func TestARowKeepsItsOwnIDAndAnInputOffersRecords(t *testing.T) {
	plan := enginetest.Plan(t, `"data": [{"id": "d", "as_of": "2027-01-01", "fields": {"id": "text", "name": "text", "n": "number"},
		"rows": [{"id": "a", "name": "Same", "n": 1}, {"id": "b", "name": "Same", "n": 2}]}], "widgets": [
		{"id": "f", "type": "form", "query": "d", "label": "name", "inputs": [{"id": "n", "label": "N", "type": "number", "initial": "n * 10"}]},
		{"id": "g", "type": "form", "inputs": [{"id": "who", "label": "Who", "type": "choice", "from": "users", "initial": "me"}]},
		{"id": "send", "type": "submit", "columns": [{"field": "answers.who == me", "label": "mine"}]}]`)
	answered, err := send(t, plan, filledWith(t, `{"f": {"n@\"b\"": 7}}`))
	if err != nil {
		t.Fatal(err)
	}
	enginetest.Equal(t, answered.Answer.Values["f"], `[{"id": "a", "item": "Same", "n": 10}, {"id": "b", "item": "Same", "n": 7}]`)
	enginetest.Equal(t, answered.Answer.Results, `[{"mine": true}]`)
	if who, _ := answered.Answer.Values["who"].(view.Ref); who.Name == "" {
		t.Errorf("the person is %v", answered.Answer.Values["who"])
	}
}
