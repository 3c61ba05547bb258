package draft

import (
	"slices"
	"strings"
	"time"

	"graft/blueprint"
	"graft/engine/expr"
)

// Why a change is not shown.
var (
	// ErrUnforeseeable is for an action that the rules do not know.
	ErrUnforeseeable = blueprint.Say("Graft cannot foresee what this change does.").Err()
	// ErrNoSuchValue is for a value that names nothing which the record could have.
	ErrNoSuchValue = blueprint.Say("The new value is not one that it can have.").Err()
)

// SetFields is the Rules of an app that has none of its own. It sets the fields that the catalog says an action edits.
func SetFields(e *Editor, change blueprint.Change) error {
	action, known := e.Catalog.Action(change.Action)
	if !known || len(action.Params) == 0 || slices.ContainsFunc(action.Params, func(p blueprint.Param) bool { return p.Edits == "" }) {
		return ErrUnforeseeable
	}
	values := map[string]any{}
	for _, param := range action.Params {
		if given, isGiven := change.Values[param.Name]; isGiven {
			values[param.Edits] = e.valueOf(param.Type, given)
			if given != nil && values[param.Edits] == nil {
				return ErrNoSuchValue
			}
		}
	}
	record := e.Find(action.Entity, change.Record)
	for field, value := range values {
		record.Set(field, value)
	}
	e.CannotForesee(blueprint.Say("{app} may change more than the fields that you set.", "app", e.Catalog.Title))
	return nil
}

// valueOf converts a value of a blueprint.Change. It gives nil for one that does not fit.
func (e *Editor) valueOf(t blueprint.Type, given any) any {
	text, _ := given.(string)
	switch t.Kind {
	case blueprint.KindRef:
		if record := e.Find(t.Entity, blueprint.IDOf(given)); record.Exists() {
			return record
		}
		e.NeedAll(t.Entity)
	case blueprint.KindDate:
		if day, ok := expr.ParseDate(text); ok {
			return day
		}
	case blueprint.KindTime:
		for _, layout := range []string{time.RFC3339, "2006-01-02 15:04", time.DateOnly} {
			if at, err := time.ParseInLocation(layout, strings.TrimSpace(text), e.Now.Location()); err == nil {
				return at.Unix()
			}
		}
	default:
		return given
	}
	return nil
}
