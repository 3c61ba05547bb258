package owner_test

import (
	"fmt"
	"strings"
	"testing"

	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/sample"
	"graft/internal/api/owner"
)

func withRef(entity, name string) string {
	return fmt.Sprintf(`{"version": 1, "title": "Shared", "app": "kanboard", "refs": {"it": {"entity": %q, "id": 9999, "name": %q}},
		"queries": [{"id": "q", "from": %[1]q, "where": "self == refs.it"}], "widgets": [{"id": "w", "type": "list", "query": "q"}]}`, entity, name)
}

func TestAFileThatCannotBeImportedGetsASentence(t *testing.T) {
	r := newRig(t)
	for document, want := range map[string]string{
		"":                    "not an exported feature",
		"[1]":                 "not an exported feature",
		`{"name": "package"}`: "not an exported feature",
		"{\n\"title\": ,":     "damaged at line 2",
		`{"version": 7}`:      "newer Graft",
		strings.Replace(launchBoard, `"none"`, `"jira"`, 1):         "is for “jira”",
		strings.Replace(withRef("users", "A"), "==", "=", 1):        "has a mistake",
		strings.Replace(withRef("users", "A"), "9999", `"nine"`, 1): "has a mistake",
	} {
		if got := r.try(owner.Request{Op: owner.OpImport, Document: document}).Sentence; got == nil || !strings.Contains(got.Text, want) {
			t.Errorf("%.60q is told %v, want %q", document, got, want)
		}
	}
	r.kanboard.Standin.SetFaults(func(api.Request) standin.Fault { return standin.Fault{Kind: standin.DropBeforeCommit} })
	if got := r.try(owner.Request{Op: owner.OpImport, Document: withRef("categories", "A")}).Sentence; got == nil || !strings.Contains(got.Text, "could not be read") {
		t.Errorf("an outage is told as %v", got)
	}
}

func TestAnyKindOfMissingRefIsPickedFromAList(t *testing.T) {
	r := newRig(t)
	for _, entity := range []string{"users", "projects", "columns", "swimlanes", "categories", "tasks"} {
		request := owner.Request{Op: owner.OpImport, Document: withRef(entity, `No "such" one`)}
		unbound := r.try(request).Unbound
		if len(unbound) != 1 || len(unbound[0].Choices) == 0 || !strings.Contains(unbound[0].Sentence.Text, "was not found") {
			t.Fatalf("%s: %+v", entity, unbound)
		}
		request.Bind = map[string]any{"it": "abc"}
		if refusal := r.try(request).Error; !strings.Contains(refusal, "is not an id") {
			t.Errorf("a text for an id is told %q", refusal)
		}
		request.Bind["it"] = unbound[0].Choices[0].Value
		r.call(request)
	}
	choices := r.try(owner.Request{Op: owner.OpImport, Document: withRef("users", "Alex Kim")}).Unbound[0].Choices
	if first, second := choices[0], choices[1]; first.Label == second.Label || first.Value != float64(sample.AlexKim) && second.Value != float64(sample.AlexKim) {
		t.Errorf("the namesakes do not come first, told apart: %v", choices)
	}
}
