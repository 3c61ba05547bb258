package service_test

import (
	"database/sql"
	"reflect"
	"slices"
	"strings"
	"testing"

	"graft/connectors"
	"graft/engine/view"
	"graft/internal/service"
	"graft/internal/store"
	"graft/review"
)

// storage is what would let its holder do anything.
var storage = []reflect.Type{
	reflect.TypeFor[service.Workspace](), reflect.TypeFor[service.Home](), reflect.TypeFor[sql.DB](),
	reflect.TypeFor[store.Features](), reflect.TypeFor[store.Entries](), reflect.TypeFor[store.Tables](), reflect.TypeFor[store.Shares](), reflect.TypeFor[review.Ledger](),
	reflect.TypeFor[connectors.Writer](), reflect.TypeFor[connectors.Source](), reflect.TypeFor[connectors.DoneColumns](),
}

var (
	ownersMembers = []string{"Confirm", "Digest", "Apply", "Enter", "ChooseDone", "SetWait", "OwnBoardPage", "Channels", "AddChannel", "TestChannel", "RemoveChannel", "ImportHistory", "Snooze", "Mute", "SetQuietHours", "SetSharing", "Release", "PreviewShare", "Subscribe", "MoveToPages", "GiveConsent", "WithdrawConsent", "AddSource", "GrantSource", "RemoveSource", "SetSourceReaders", "SourceList", "RunPass", "TellNews"}
	agentsMembers = []string{"Publish", "Manage", "MatchImport", "Export", "Reviews", "ProposeSelected", "DraftSource"}
)

// reachable gives a way to each type, and to each exported field and method, that another package can get from a value.
func reachable(from reflect.Type) (types map[reflect.Type]string, members map[string]string) {
	types, members = map[reflect.Type]string{}, map[string]string{}
	var visit func(t reflect.Type, path string)
	visit = func(t reflect.Type, path string) {
		if _, seen := types[t]; seen {
			return
		}
		types[t] = path
		switch t.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map, reflect.Chan:
			visit(t.Elem(), path)
		case reflect.Func:
			for result := range t.Outs() {
				visit(result, path)
			}
			for parameter := range t.Ins() {
				if parameter.Kind() == reflect.Func { // a callback is handed its own parameters
					for handed := range parameter.Ins() {
						visit(handed, path)
					}
				}
			}
		}
		if !strings.HasPrefix(t.PkgPath(), "graft/") {
			return
		}
		member := func(name string, of reflect.Type) {
			members[name] = path + "." + name
			visit(of, members[name])
		}
		if t.Kind() == reflect.Struct {
			for _, field := range reflect.VisibleFields(t) {
				if field.IsExported() && field.Type != reflect.TypeFor[*view.Draft]() { // a namesake of the agent's method
					member(field.Name, field.Type)
				}
			}
		}
		if t.Kind() != reflect.Interface {
			t = reflect.PointerTo(t)
		}
		for method := range t.Methods() {
			member(method.Name, method.Type)
		}
	}
	visit(from, from.Name())
	return types, members
}

func TestEachCallerReachesOnlyItsOwnPowers(t *testing.T) {
	all := slices.Concat(ownersMembers, agentsMembers)
	for caller, allowed := range map[reflect.Type][]string{
		reflect.TypeFor[service.Owner](): all,
		reflect.TypeFor[service.Agent](): agentsMembers,
		reflect.TypeFor[service.Page]():  nil,
	} {
		types, members := reachable(caller)
		for _, name := range all {
			path, reached := members[name]
			if reached != slices.Contains(allowed, name) {
				t.Errorf("%s reaches %s: %v %s", caller, name, reached, path)
			}
		}
		for _, raw := range storage {
			if path, reached := types[raw]; reached {
				t.Errorf("%s gives a %s", path, raw)
			}
		}
	}
}
