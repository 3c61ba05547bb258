package conformance

import (
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine/draft"
	"graft/review"
)

func (t *trial) ledger() *review.Ledger {
	if t.app.Writer == nil {
		t.Skip("the app has no Writer")
	}
	ledger := review.New(t.env.DB, t.app.Writer, review.Options{Account: t.app.Account, LockDir: t.env.LockDir})
	t.check(ledger.SetWait(t.Context(), 0))
	return ledger
}

// wantWrites counts those since the count was from, if the Subject can count them.
func (t *trial) wantWrites(when string, from, want int) {
	t.Helper()
	if got := t.writes() - from; t.Writes != nil && got != want {
		t.Fatalf("%s, %d writes have reached the app, want %d", when, got, want)
	}
}

func (t *trial) writes() int {
	if t.Writes == nil {
		return 0
	}
	return t.Writes()
}

func (t *trial) propose(ledger *review.Ledger, change blueprint.Change) *review.Review {
	t.Helper()
	shown, err := ledger.Propose(t.Context(), review.Proposal{By: review.Proposer{Kind: review.Agent}, Changes: []blueprint.Change{change}})
	if err != nil {
		t.Fatalf("%s is not allowed: %v", change.Action, err)
	}
	return shown
}

func (t *trial) confirm(ledger *review.Ledger, shown *review.Review) review.Item {
	t.Helper()
	_, err := ledger.Confirm(t.Context(), shown.ID, shown.Digest, nil)
	t.check(err)
	done, err := ledger.Apply(t.Context(), shown.ID, review.UntilDone)
	t.check(err)
	return done.Items[0]
}

// checkMalformedChanges gives each action what anyone may send.
func checkMalformedChanges(t *trial) {
	t.ledger()
	catalog, start := t.app.Catalog(), t.writes()
	malformed := []blueprint.Change{{Action: "no_such_action", Record: t.Changes[0].Record}, {Action: t.Changes[0].Action, Values: t.Changes[0].Values}}
	for _, change := range t.Changes {
		action, _ := catalog.Action(change.Action)
		for _, param := range append(slices.Clone(action.Params), blueprint.Param{Name: "no_such_value"}) {
			wrong := blueprint.Change{Action: change.Action, Record: change.Record, Values: map[string]any{}}
			maps.Copy(wrong.Values, change.Values)
			wrong.Values[param.Name] = map[string]any{"nested": []any{nil}}
			malformed = append(malformed, wrong)
		}
	}
	for _, change := range malformed {
		_, err := t.app.Writer.Plan(t.Context(), []blueprint.Change{change})
		if _, isProblem := errors.AsType[blueprint.Problems](err); !isProblem {
			t.Errorf("planning %v gave %v, not blueprint.Problems", change, err)
		}
	}
	t.wantWrites("after planning", start, 0)
}

func checkWrites(t *trial) {
	ledger, viewer := t.ledger(), t.open()
	before := t.load(viewer, connectors.Recent)
	for _, change := range t.Changes {
		t.clock.Advance(time.Second)
		start := t.writes()
		shown := t.propose(ledger, change)
		t.wantWrites("after planning "+change.Action, start, 0)
		if item := shown.Items[0]; item.Label == "" || item.Subject.Title == "" || len(item.Edits) == 0 {
			t.Errorf("the review of %s lacks a label, a title or an edit", change.Action)
		}
		if item := t.confirm(ledger, shown); item.State != review.Applied {
			t.Fatalf("%s is %s: %v", change.Action, item.State, item.Outcome)
		}
		t.confirm(ledger, shown)
		t.wantWrites("after confirming "+change.Action+" twice", start, 1)
		after := t.load(viewer, connectors.Poll)
		if after.Version == before.Version {
			t.Fatalf("the next poll of another process does not show %s", change.Action)
		}
		t.checkDraft(change, before, after)
		before = after
	}
	if diff := recordsOf(before.Snapshot).differences(recordsOf(t.load(viewer, connectors.Anew).Snapshot)); diff != "" {
		t.Errorf("the polls after the writes missed something:%s", diff)
	}
}

// checkDraft holds the app's what-if rules to what the change really did.
func (t *trial) checkDraft(change blueprint.Change, before, after *connectors.Reading) {
	if t.app.WhatIf == nil {
		return
	}
	was := recordsOf(before.Snapshot)
	editor := draft.Edit(t.app.Catalog(), before.Snapshot, everything(t.app.Catalog()).Fields, false, t.clock.Now())
	err := t.app.WhatIf(editor, change)
	if lacks, whole := editor.Lacks(); err != nil || !whole {
		t.Fatalf("a draft of %s gives %v, and lacks %v", change.Action, err, lacks.Fields)
	}
	if diff := (writer{editor.Snapshot(), was}).records().differences(writer{after.Snapshot, was}.records(), t.Unforeseen...); diff != "" {
		t.Errorf("a draft of %s %v is wrong:%s", change.Action, change.Values, diff)
	}
	if diff := recordsOf(before.Snapshot).differences(was); diff != "" {
		t.Errorf("a draft of %s changed the snapshot itself:%s", change.Action, diff)
	}
}

// checkLostReply drops the connection once the app has made a write, which tempts a client to send it again. It then undoes the change.
func checkLostReply(t *trial) {
	ledger, start := t.ledger(), t.writes()
	shown, twin := t.propose(ledger, t.Changes[0]), t.propose(ledger, t.Changes[0])
	t.network.reset(func(_ int, w http.ResponseWriter, r *http.Request) {
		before, reply := t.writes(), httptest.NewRecorder()
		t.Server.ServeHTTP(reply, r)
		if t.writes() > before {
			panic(http.ErrAbortHandler)
		}
		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		_, _ = w.Write(reply.Body.Bytes())
	})
	if item := t.confirm(ledger, shown); item.State != review.Applied {
		t.Errorf("a change that was made is %s: %v", item.State, item.Outcome)
	}
	t.wantWrites("after a reply was lost", start, 1)
	t.network.reset(nil)
	if item := t.confirm(ledger, twin); item.State != review.Stale {
		t.Errorf("a review of a value that has changed since is %s, not stale", item.State)
	}
	t.wantWrites("after a stale review", start, 1)

	undo, err := ledger.Undo(t.Context(), shown.ID, nil)
	if err != nil {
		t.Fatalf("the first of the Changes cannot be undone: %v", err)
	}
	t.confirm(ledger, undo)
	if again := t.propose(ledger, t.Changes[0]).Items[0]; !slices.EqualFunc(again.Edits, shown.Items[0].Edits, func(a, b review.Edit) bool { return a.Before == b.Before }) {
		t.Errorf("after an undo the record holds %v, and it held %v", again.Edits, shown.Items[0].Edits)
	}
}
