package service

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"graft/blueprint"
	"graft/engine"
	"graft/engine/view"
	"graft/internal/export"
	"graft/internal/store"
)

// History gives a feature's revisions, newest first, with what each changed.
// Each earlier one warns of the entries that restoring it would hide, and the current one of those that it hid.
func (s Agent) History(ctx context.Context, id string) ([]store.Revision, error) {
	history, err := s.features.Revisions(ctx, id)
	if err != nil || len(history) == 1 {
		return history, err
	}
	entered, err := s.enteredIn(ctx, store.Feature{ID: id})
	if err != nil {
		return nil, err
	}
	for i := range history {
		if i+1 < len(history) {
			was, is := history[i+1].Spec, history[i].Spec
			history[i].Changes, history[i].Diff = summarizeChanges(ctx, was, is), unifiedDiff(was, is, history[i+1].Revision, history[i].Revision)
		}
		before := history[0]
		if i == 0 {
			before = history[1]
		}
		history[i].Warnings = s.hiddenEntries(entered, before.Revision, before.Spec, history[i].Spec)
	}
	return history, nil
}

// restore saves an earlier revision again as the newest, and warns of the entries that this hides.
func (s Agent) restore(ctx context.Context, id string, revision int) (store.Feature, []blueprint.Message, error) {
	before, err := s.features.Get(ctx, id)
	if err != nil {
		return before, nil, err
	}
	entered, err := s.enteredIn(ctx, before)
	if err != nil {
		return before, nil, err
	}
	restored, err := s.features.Restore(ctx, id, revision)
	if err != nil {
		return restored, nil, err
	}
	return restored, s.hiddenEntries(entered, before.Revision, before.Spec, restored.Spec), nil
}

// allEntered is all that is kept of a feature's entries and tables.
type allEntered struct {
	entries view.Entries
	tables  map[store.TableKey]view.Table
}

func (s Agent) enteredIn(ctx context.Context, saved store.Feature) (all allEntered, err error) {
	if all.entries, err = s.entries.Of(ctx, saved.ID); err != nil {
		return all, err
	}
	all.tables, err = s.tables.Of(ctx, saved)
	return all, err
}

// entryWarnings tells whoever publishes a revision which entries it hides.
func (s Agent) entryWarnings(ctx context.Context, before store.Feature, after *Feature) (warnings blueprint.Problems, err error) {
	entered, err := s.enteredIn(ctx, before)
	if err != nil {
		return nil, err
	}
	for _, hidden := range s.hiddenEntries(entered, before.Revision, before.Spec, after.Spec) {
		warnings.AddSentence("/widgets", hidden, "an entry follows its widget's id and type, its input's or column's id and type, and its item's text; keep those, or tell the user")
	}
	stays, err := after.KeepsOnBoard(ctx)
	if stays {
		warnings.AddSentence("/places", staysOnBoard, "tell the user")
	}
	return warnings, err
}

// hiddenEntries has a sentence for each widget or column of a revision that shows entries which the next would not.
func (s Agent) hiddenEntries(entered allEntered, revision int, before, after *blueprint.Blueprint) (warnings []blueprint.Message) {
	if len(entered.entries)+len(entered.tables) == 0 {
		return nil
	}
	warnings = hiddenCells(entered.tables, revision, before, after)
	was, is := s.planOf(before), s.planOf(after)
	if was == nil || is == nil {
		return warnings
	}
	for _, w := range before.Widgets {
		if hides(was, is, w.ID, entered.entries[w.ID]) {
			warnings = append(warnings, blueprint.Say("This revision hides entries made in “{widget}”. They are kept, and restoring revision {n} shows them again.",
				"widget", cmp.Or(w.Title, w.ID), "n", strconv.Itoa(revision)))
		}
	}
	return warnings
}

// planOf is nil for a revision that no longer compiles, which says so itself when it is shown.
func (s Agent) planOf(spec *blueprint.Blueprint) *engine.Plan {
	feature, err := s.compile(spec)
	if err != nil {
		return nil
	}
	return feature.Plan
}

func hides(before, after *engine.Plan, widget string, entered map[string]any) bool {
	for key, value := range entered {
		entry := view.Entry{Widget: widget, Key: key, Value: value}
		if before.Shows(entry) && !after.Shows(entry) {
			return true
		}
	}
	return false
}

// partNames gives the singular of each list whose items have an id.
var partNames = map[string]blueprint.Message{
	"data": blueprint.Say("dataset"), "tables": blueprint.Say("table"), "controls": blueprint.Say("control"),
	"queries": blueprint.Say("query"), "widgets": blueprint.Say("widget"), "watches": blueprint.Say("watch"),
}

func unifiedDiff(before, after *blueprint.Blueprint, from, to int) string {
	return udiff.Unified(fmt.Sprint("revision ", from), fmt.Sprint("revision ", to),
		string(before.IndentedJSON()), string(after.IndentedJSON()))
}

// summarizeChanges says in a few words what was added, changed, moved or removed.
func summarizeChanges(ctx context.Context, before, after *blueprint.Blueprint) []string {
	was, is, w := asJSONObject(before), asJSONObject(after), WordingFor(ctx)
	var changes []string
	for _, key := range changedKeys(was, is) {
		if name, hasParts := partNames[key]; hasParts {
			changes = append(changes, summarizeParts(w, w.Sentence(name), partsOf(was, key), partsOf(is, key))...)
		} else if key == "title" {
			changes = append(changes, w.Say("Renamed from {old} to {new}", "old", strconv.Quote(before.Title), "new", strconv.Quote(after.Title)))
		} else {
			changes = append(changes, w.Say("Changed {key}", "key", key))
		}
	}
	return changes
}

func summarizeParts(w export.Wording, name string, was, is []any) []string {
	var changes []string
	for _, part := range is {
		if i := indexOfPart(was, partID(part)); i < 0 {
			changes = append(changes, w.Say("Added {part} {id}", "part", name, "id", partID(part)))
		} else if keys := changedKeys(was[i].(jsonObject), part.(jsonObject)); len(keys) > 0 {
			changes = append(changes, w.Say("Changed {part} {id}: {keys}", "part", name, "id", partID(part), "keys", strings.Join(keys, ", ")))
		}
	}
	for _, part := range was {
		if indexOfPart(is, partID(part)) < 0 {
			changes = append(changes, w.Say("Removed {part} {id}", "part", name, "id", partID(part)))
		}
	}
	if changes == nil {
		return []string{w.Say("Changed the {part} order", "part", name)}
	}
	return changes
}

func changedKeys(was, is jsonObject) []string {
	both := maps.Clone(was)
	maps.Copy(both, is)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(key string) bool { return reflect.DeepEqual(was[key], is[key]) })
}

type jsonObject = map[string]any

func asJSONObject(bp *blueprint.Blueprint) jsonObject {
	var document jsonObject
	_ = json.Unmarshal(bp.JSON(), &document) // a struct's own JSON
	return document
}

func partsOf(document jsonObject, key string) []any {
	list, _ := document[key].([]any)
	return list
}

func partID(part any) string {
	id, _ := part.(jsonObject)["id"].(string)
	return id
}

func indexOfPart(list []any, id string) int {
	return slices.IndexFunc(list, func(part any) bool { return partID(part) == id })
}
