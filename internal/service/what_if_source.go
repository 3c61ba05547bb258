package service

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"graft/connectors"
	"graft/engine"
	"graft/engine/draft"
	"graft/engine/table"
	"graft/engine/view"
)

const (
	// maxWidenings bounds how often one reading is widened. Each finds what the one before could not know that it lacked.
	maxWidenings = 12
	// maxDraftsKept bounds the drafts whose steps one person's workspace remembers.
	maxDraftsKept = 16
)

// draftSource is the source of one request that has a draft. With each reading it works the draft out,
// and it reads and syncs whatever that takes beyond the request's own needs. The snapshots that it gives are the present.
type draftSource struct {
	connectors.Source
	present evaluation
	draft   engine.Draft
	memory  *draftMemory // nil unless the same draft is likely to come again, a step longer
	name    string

	mu    sync.Mutex
	input *engine.Input
	lacks draft.Lacks
	// whatIf was worked out on the reading of that version.
	whatIf  *engine.WhatIf
	version string
}

func (e evaluation) withDraft(d engine.Draft) evaluation {
	d.Rules = e.app.WhatIf
	e.draft = &draftSource{Source: e.app.Source, present: e, draft: d}
	e.app.Source = e.draft
	return e
}

func (s *draftSource) remember(memory *draftMemory, feature string) {
	s.memory, s.name = memory, fmt.Sprint(feature, s.present.request.Place, s.present.request.Page)
	known := memory.get(s.name).lacks
	s.lacks = draft.Lacks{Fields: slices.Clip(known.Fields), BeyondPage: known.BeyondPage}
}

// last gives the draft as it was worked out on the last reading.
func (s *draftSource) last() *engine.WhatIf {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.whatIf
}

func (s *draftSource) widened(need connectors.Need) connectors.Need {
	need.Fields = slices.Concat(need.Fields, s.lacks.Fields)
	need.Demand = need.Demand.With(s.lacks.Demand)
	need.PageOnly = need.PageOnly && !s.lacks.BeyondPage
	return need
}

// Read implements connectors.Source.
func (s *draftSource) Read(ctx context.Context, need connectors.Need) (*connectors.Reading, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if need.StatusOnly && s.whatIf != nil {
		return s.Source.Read(ctx, s.widened(need))
	}
	onlyStatus := need.StatusOnly
	need.StatusOnly = false
	reading, err := s.foresee(ctx, need)
	if err != nil {
		return nil, err
	}
	told := *reading
	told.Version = fmt.Sprint(reading.Version, s.whatIf.Loading)
	if onlyStatus && s.whatIf.Loading {
		told.Snapshot = &table.Snapshot{Loading: []table.FieldName{{}}}
	}
	return &told, nil
}

// foresee reads more widely until the draft lacks nothing that is cached.
func (s *draftSource) foresee(ctx context.Context, need connectors.Need) (reading *connectors.Reading, err error) {
	for range maxWidenings {
		wide := s.widened(need)
		reading, err = s.Source.Read(ctx, wide)
		if err != nil {
			return nil, err
		}
		if len(reading.Snapshot.Loading) > 0 {
			return s.meanwhile(ctx, need, reading)
		}
		if versionOf(reading, wide) == s.version {
			break
		}
		if err := s.workOut(ctx, wide, reading); err != nil {
			return nil, err
		}
		if reflect.DeepEqual(wide, s.widened(need)) {
			break
		}
	}
	return reading, nil
}

// versionOf takes in what was asked for, since even the same snapshot then says more: that there is nothing else.
func versionOf(reading *connectors.Reading, need connectors.Need) string {
	return fmt.Sprint(reading.Version, len(need.Fields), need.PageOnly)
}

// meanwhile gives what the request itself needs, which may be whole while the rest is being read.
func (s *draftSource) meanwhile(ctx context.Context, need connectors.Need, wide *connectors.Reading) (*connectors.Reading, error) {
	s.whatIf, s.version = &engine.WhatIf{Draft: view.Draft{Loading: true}}, ""
	reading, err := s.Source.Read(ctx, need)
	if err != nil {
		return nil, err
	}
	told := *reading
	told.Progress = wide.Progress
	return &told, nil
}

func (s *draftSource) workOut(ctx context.Context, need connectors.Need, reading *connectors.Reading) error {
	if s.input == nil {
		input, err := s.present.input(ctx)
		if err != nil {
			return err
		}
		s.input = &input
	}
	input, d := *s.input, s.draft
	input.Snapshot, input.Viewer = reading.Snapshot, view.Viewer{}
	d.Read, d.PageOnly = need.Fields, need.PageOnly
	basis, err := cacheKey(fmt.Sprint(versionOf(reading, need), d.Sent, d.Changes), input)
	if err != nil {
		return err
	}
	d.Known = s.memory.get(s.name).stepsOf(basis, d.Intents)
	whatIf, err := withPermit(ctx, input, func(ctx context.Context, input engine.Input) (*engine.WhatIf, error) {
		return s.present.plan.Foresee(ctx, input, d)
	})
	if err != nil {
		return err
	}
	s.whatIf, s.version = whatIf, versionOf(reading, need)
	s.lacks = draft.Lacks{
		Fields: slices.Concat(s.lacks.Fields, whatIf.Lacks.Fields), Demand: s.lacks.Demand.With(whatIf.Lacks.Demand),
		BeyondPage: s.lacks.BeyondPage || whatIf.Lacks.BeyondPage,
	}
	kept := keptDraft{name: s.name, lacks: s.lacks}
	if !whatIf.Loading {
		kept.basis, kept.intents, kept.steps = basis, d.Intents, whatIf.Steps
	}
	s.memory.put(kept)
	return nil
}

// Sync implements connectors.Source. What it reads can show that the draft lacks more, so all but a poll go on until it lacks nothing.
func (s *draftSource) Sync(ctx context.Context, need connectors.Need, freshness connectors.Freshness) error {
	var synced connectors.Need
	for round := range maxWidenings {
		wide, loading, err := s.needs(ctx, need)
		if err != nil || round > 0 && (!loading || reflect.DeepEqual(wide, synced)) {
			return err
		}
		if err := s.Source.Sync(ctx, wide, freshness); err != nil || freshness == connectors.Poll {
			return err
		}
		synced, freshness, need.Reread = wide, connectors.Recent, nil
	}
	return nil
}

func (s *draftSource) needs(ctx context.Context, need connectors.Need) (wide connectors.Need, loading bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := s.foresee(ctx, need); err != nil {
		return wide, false, err
	}
	return s.widened(need), s.whatIf.Loading, nil
}

// digest tells the draft from any other.
func (s *draftSource) digest() string {
	encoded, _ := json.Marshal([]any{s.draft.Sent, s.draft.Changes, s.draft.Intents}) // all of it came from JSON
	return fmt.Sprintf("%x", sha256.Sum256(encoded))
}

// draftMemory keeps what one person's open drafts came to, so that a further edit costs only itself.
// It is apart from all that is kept of the present. Its zero value is ready, and a nil one keeps nothing.
type draftMemory struct {
	views viewCache

	mu     sync.Mutex
	recent []keptDraft
}

type keptDraft struct {
	name  string
	lacks draft.Lacks
	// basis is all that the steps of the intents depend on.
	basis   [sha256.Size]byte
	intents []view.Intent
	steps   []engine.Step
	used    time.Time
}

func (m *draftMemory) get(name string) keptDraft {
	if m == nil {
		return keptDraft{}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, kept := range m.recent {
		if kept.name == name && time.Since(kept.used) < maxIdle {
			return kept
		}
	}
	return keptDraft{}
}

func (m *draftMemory) put(added keptDraft) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	added.used = time.Now()
	others := slices.DeleteFunc(m.recent, func(kept keptDraft) bool { return kept.name == added.name || time.Since(kept.used) > maxIdle })
	m.recent = append([]keptDraft{added}, others[:min(len(others), maxDraftsKept-1)]...)
}

// stepsOf gives the steps of the intents that a draft begins with, as far as they are the kept ones.
func (k keptDraft) stepsOf(basis [sha256.Size]byte, intents []view.Intent) []engine.Step {
	same := 0
	for k.basis == basis && same < min(len(intents), len(k.steps)) && !k.steps[same].Late && reflect.DeepEqual(intents[same], k.intents[same]) {
		same++
	}
	return k.steps[:same]
}
