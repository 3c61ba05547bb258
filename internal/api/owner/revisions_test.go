package owner_test

import (
	"fmt"
	"strings"
	"testing"

	"graft/engine/view"
	"graft/internal/api/owner"
	"graft/internal/service"
)

func TestARevisionThatHidesEntriesWarns(t *testing.T) {
	r := newRig(t)
	for _, c := range []struct{ from, to, hidden string }{
		{`"id": "log"`, `"id": "notes"`, "Decisions"},
		{`"type": "notes"`, `"type": "text"`, "Decisions"},
		{`"Tell support"`, `"Tell the help desk"`, "Before launch"},
		{`"id": "go"`, `"id": "launch"`, "Decision"},
		{`"id": "day"`, `"id": "date"`, "Brief"},
		{`"type": "number"`, `"type": "toggle"`, "Brief"},
		{`"Freeze the code", `, ``, ""},
		{`"Wait a week"`, `"Wait"`, ""},
		{`"Paid"`, `"Pro"`, ""},
		{`"id": "name"`, `"id": "code"`, ""},
	} {
		id := r.publish(service.Publication{Document: []byte(launchBoard)})
		for _, entry := range []view.Entry{
			{Widget: "log", Key: "text", Value: "Ship"}, {Widget: "steps", Key: "done:Tell support", Value: true},
			{Widget: "go", Key: "choice", Value: "Wait a week"}, {Widget: "brief", Key: "name", Value: ""},
			{Widget: "brief", Key: "day", Value: "2027-03-10"}, {Widget: "brief", Key: "seats", Value: 3}, {Widget: "brief", Key: "tier", Value: "Paid"},
		} {
			r.call(owner.Request{Op: owner.OpEnter, ID: id, Entry: entry})
		}
		check := func(when string, warnings any) {
			text := fmt.Sprint(warnings)
			if strings.Contains(text, "hides entries") != (c.hidden != "") || c.hidden != "" && !strings.Contains(text, "“"+c.hidden+"”") {
				t.Errorf("%s for %s, %s: %s", c.to, c.from, when, text)
			}
		}
		_, result, err := r.Publish(t.Context(), service.Publication{ID: id, Base: 1, Document: []byte(strings.Replace(launchBoard, c.from, c.to, 1))})
		if err != nil {
			t.Fatal(err)
		}
		check("published", result.BlueprintWarnings)
		r.call(owner.Request{Op: owner.OpRestore, ID: id, Revision: 1})
		check("before restoring", r.call(owner.Request{Op: owner.OpHistory, ID: id}).History[1].Warnings)
		restored, err := r.Manage(t.Context(), service.Command{Action: service.Restore, ID: id, Revision: 2})
		if err != nil {
			t.Fatal(err)
		}
		check("restored", restored.Warnings)
	}
}

func TestARenamedTemplateIsStillKnown(t *testing.T) {
	r := newRig(t)
	r.publish(service.Publication{Document: []byte(strings.Replace(launchBoard, "Launch", "Release room", 1))})
	added := r.call(owner.Request{Op: owner.OpAddTemplate, ID: "release-room"}).Feature
	saved := r.call(owner.Request{Op: owner.OpRename, ID: added.ID, Title: "War room"}).Overview.Features
	if saved[0].Template != "" || saved[1].Template != "release-room" {
		t.Errorf("the templates are %q and %q", saved[0].Template, saved[1].Template)
	}
}
