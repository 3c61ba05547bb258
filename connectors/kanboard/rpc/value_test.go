package rpc_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"graft/connectors/kanboard/rpc"
)

func decodes[T any](t *testing.T, want T, spellings ...string) {
	t.Helper()
	for _, spelling := range spellings {
		var got T
		if err := json.Unmarshal([]byte(spelling), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s decodes to %#v, %v; want %#v", spelling, got, err, want)
		}
	}
}

func TestValuesDecodeFromEveryType(t *testing.T) {
	decodes(t, rpc.Int(0), `0`, `"0"`, `""`, `null`, `false`)
	decodes(t, rpc.Int(1), `1`, `"1"`, `true`, `1.0`)
	decodes(t, rpc.Int(-1798697425), `-1798697425`, `"-1798697425"`)
	decodes(t, rpc.Float(1.5), `1.5`, `"1.50"`)
	decodes(t, rpc.Flag(true), `1`, `"1"`, `true`)
	decodes(t, rpc.Flag(false), `0`, `"0"`, `false`, `null`)
	decodes(t, rpc.Text("2027"), `"2027"`, `2027`)
	decodes(t, rpc.Text(`é "/"`), `"\u00e9 \"\/\""`, `"é \"/\""`)
	decodes(t, rpc.Text(""), `""`, `null`)
	decodes(t, rpc.Map{}, `{}`, `[]`)
	decodes(t, rpc.Map{"0": "5"}, `{"0":5}`, `["5"]`)
}

func TestWhatIsNoNumberIsRefused(t *testing.T) {
	for _, spelling := range []string{`"soon"`, `"NaN"`, `"Inf"`, `1e999`, `[]`, `{}`} {
		if json.Unmarshal([]byte(spelling), new(rpc.Float)) == nil {
			t.Errorf("%s decodes", spelling)
		}
	}
}
