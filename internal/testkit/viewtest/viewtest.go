// Package viewtest shows a plan in Chromium, with the engine answering each of the viewer's choices and no app behind it.
package viewtest

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"graft/blueprint"
	"graft/engine"
	"graft/engine/view"
	"graft/internal/testkit/browsertest"
)

const document = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Feature</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<link rel="stylesheet" href="/harness.css"><body><script src="/harness.js"></script>`

// Stage is a page that shows one feature. The id of the last widget downloaded is in window.downloaded.
type Stage struct {
	*browsertest.Page
	t testing.TB

	mu       sync.Mutex
	plan     *engine.Plan
	input    engine.Input
	progress *view.Progress
	proposed []blueprint.Change
}

// Show opens a browser on the plan and waits for its first view.
func Show(t testing.TB, plan *engine.Plan, input engine.Input) *Stage {
	t.Helper()
	s := &Stage{t: t, plan: plan, input: input}
	routes := harnessFiles(t)
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, document) })
	routes.Handle("POST /view", answer(s, s.view))
	routes.Handle("POST /propose", answer(s, s.propose))
	routes.Handle("POST /select", answer(s, s.selectAll))
	routes.Handle("POST /choices", answer(s, func(string) (any, error) { return nil, nil }))
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	s.Page = browsertest.Open(t)
	s.Go(server.URL)
	s.Wait(".graft-feature")
	return s
}

// Update gives the page a new view, as new data or a new revision would. The viewer's choices stay.
func (s *Stage) Update(plan *engine.Plan, input engine.Input) {
	s.mu.Lock()
	s.plan, s.input = plan, input
	s.mu.Unlock()
	s.Exec("refresh()")
}

// Replace shows another feature in the same browser, with no choices made and nothing drafted.
func (s *Stage) Replace(plan *engine.Plan, input engine.Input) {
	s.mu.Lock()
	s.plan, s.input, s.proposed = plan, input, nil
	s.mu.Unlock()
	s.Exec("localStorage.clear()")
	s.Reload()
	s.Wait(".graft-feature")
}

// Reading gives the page a new view that says how far a read has got. Nil says that it is over.
func (s *Stage) Reading(progress *view.Progress) {
	s.mu.Lock()
	s.progress = progress
	s.mu.Unlock()
	s.Exec("refresh()")
}

// Hold keeps every answer from the page until release is called.
func (s *Stage) Hold() (release func()) {
	s.mu.Lock()
	release = sync.OnceFunc(s.mu.Unlock)
	s.t.Cleanup(release)
	return release
}

// Proposed lists the changes that the page has proposed and the plan has accepted.
func (s *Stage) Proposed() []blueprint.Change {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.proposed)
}

type viewRequest struct {
	Viewer view.Viewer
	Draft  *struct{ Intents []view.Intent }
}

// foresee takes every change that was proposed to be still under review.
func (s *Stage) foresee(intents []view.Intent) (*engine.WhatIf, error) {
	return s.plan.Foresee(s.t.Context(), s.input, engine.Draft{Changes: s.proposed, Intents: intents})
}

func (s *Stage) view(request viewRequest) (_ any, err error) {
	input := s.input
	input.Viewer = request.Viewer
	if request.Draft != nil {
		if input.WhatIf, err = s.foresee(request.Draft.Intents); err != nil {
			return nil, err
		}
	}
	out, err := s.plan.Evaluate(s.t.Context(), input)
	if err != nil {
		return nil, err
	}
	out.View.Progress = s.progress
	return out.View, nil
}

func (s *Stage) selectAll(intent view.Intent) (any, error) {
	input := s.input
	input.Viewer = intent.Viewer
	return s.plan.Selectable(s.t.Context(), input, intent.Widget)
}

func (s *Stage) propose(intents []view.Intent) (any, error) {
	var items []map[string]any
	whatIf, err := s.foresee(intents)
	if err != nil {
		return nil, err
	}
	for _, resolved := range whatIf.Steps {
		if err := cmp.Or(resolved.Refusal, resolved.Err()); err != nil {
			return nil, err
		}
		s.proposed = append(s.proposed, resolved.Changes...)
		for _, change := range resolved.Changes {
			items = append(items, map[string]any{"action": change.Action, "record": change.Record, "state": "pending"})
		}
	}
	return items, nil
}

func answer[Request any](s *Stage, handle func(Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		var request Request
		var reply any
		err := json.NewDecoder(r.Body).Decode(&request)
		if err == nil {
			reply, err = handle(request)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		_ = json.NewEncoder(w).Encode(reply) // the page may have gone
	}
}
