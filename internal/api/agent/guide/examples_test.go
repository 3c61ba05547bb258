package guide

import (
	"strings"
	"testing"

	"graft/connectors/kanboard"
)

func TestEveryTemplateIsInTheExamplesOrATopicThatTheyName(t *testing.T) {
	catalog := kanboard.Catalog()
	all, _ := Page("examples", catalog)
	for name := range catalog.Templates {
		own, known := Page("examples/"+name, catalog)
		if !known || !strings.Contains(all, own) && !strings.Contains(all, `"examples/`+name+`"`) {
			t.Errorf("an agent cannot find %s", name)
		}
	}
	if _, known := Page("examples/none", catalog); known {
		t.Error("a template that does not exist is a topic")
	}
}
