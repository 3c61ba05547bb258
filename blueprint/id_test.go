package blueprint_test

import (
	"encoding/json"
	"testing"

	"graft/blueprint"
)

func TestAnIDKeepsItsFormInJSON(t *testing.T) {
	for written, label := range map[string]string{`7`: "#7", `9007199254740992`: "#9007199254740992", `"7"`: "7", `"ORD, \"7\""`: `ORD, "7"`} {
		var id blueprint.ID
		if err := json.Unmarshal([]byte(written), &id); err != nil {
			t.Fatal(err)
		}
		again, _ := json.Marshal(id)
		if string(again) != written || id.Label() != label || blueprint.IDOf(id.Value()) != id {
			t.Errorf("%s is written as %s, labelled %s and held in a row as %#v", written, again, id.Label(), id.Value())
		}
	}
}

func TestOnlyAWholeNumberOrATextIsAnID(t *testing.T) {
	for _, written := range []string{`1.5`, `true`, `[7]`, `{"id": 7}`, `1e30`} {
		var value any
		_ = json.Unmarshal([]byte(written), &value)
		if json.Unmarshal([]byte(written), new(blueprint.ID)) == nil || blueprint.IDOf(value) != (blueprint.ID{}) {
			t.Errorf("%s was taken for an id", written)
		}
	}
}
