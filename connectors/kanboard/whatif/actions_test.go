package whatif_test

import (
	"errors"
	"testing"
	"time"

	"graft/blueprint"
	"graft/connectors/kanboard"
	"graft/connectors/kanboard/whatif"
	"graft/engine/draft"
	"graft/engine/table"
)

func TestEveryActionHasAnEffect(t *testing.T) {
	catalog := kanboard.Catalog()
	apply := func(action string) error {
		editor := draft.Edit(catalog, &table.Snapshot{}, nil, false, time.Now())
		return whatif.Rules(nil)(editor, blueprint.Change{Action: action, Record: blueprint.NumberID(1)})
	}
	for _, action := range catalog.Actions {
		if errors.Is(apply(action.Name), draft.ErrUnforeseeable) {
			t.Errorf("add %s to the effects in whatif.go", action.Name)
		}
	}
	if err := apply("shred"); !errors.Is(err, draft.ErrUnforeseeable) {
		t.Errorf("an action with no effect gave %v", err)
	}
}
