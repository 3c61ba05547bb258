package guide

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"graft/connectors/hermes"
	"graft/connectors/kanboard"
	"graft/engine"
	"graft/engine/widget"
)

func TestEveryAppHasEveryPage(t *testing.T) {
	for _, topic := range append(Topics(), "") {
		for _, page := range []func() (string, bool){
			func() (string, bool) { return Page(topic, hermes.Catalog()) },
			func() (string, bool) { return Page(topic, engine.NoAppCatalog()) },
		} {
			if text, known := page(); !known || text == "" || strings.Contains(text, "<no value>") {
				t.Errorf("%q: %v\n%s", topic, known, text)
			}
		}
	}
}

func TestTheSchemaIsJSON(t *testing.T) {
	if page, _ := Page("schema", kanboard.Catalog()); !json.Valid([]byte(page)) || !strings.Contains(page, `"description":{`) {
		t.Errorf("%.2000s", page)
	}
}

// The first page spells the query steps out by hand, to save room.
func TestFirstPageNamesEveryPartOfTheLanguage(t *testing.T) {
	page, _ := Page("", kanboard.Catalog())
	history, _ := Page("history", kanboard.Catalog())
	var names []string
	for _, path := range [][]string{{"queries"}, {"widgets", "actions"}, {"widgets", "columns"}} {
		for _, k := range keysOf(path...) {
			names = append(names, k.Name)
			for _, inner := range k.Keys {
				names = append(names, inner.Name)
			}
		}
	}
	for _, kind := range widget.Docs() {
		names = append(names, kind.Name)
	}
	for _, entity := range kanboard.Catalog().Entities {
		names = append(names, entity.Name)
		for _, field := range visibleFields(entity) {
			if entity.Recorded == nil {
				names = append(names, field.Name)
			} else if !strings.Contains(history, field.Name) {
				t.Errorf("the page on history does not name %s", field.Name)
			}
		}
	}
	for _, name := range names {
		if !regexp.MustCompile(`\b` + name + `\b`).MatchString(page) {
			t.Errorf("the first page does not name %s", name)
		}
	}
}
