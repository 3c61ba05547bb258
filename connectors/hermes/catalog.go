package hermes

import (
	"embed"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine"
)

//go:embed templates/*.json
var templateFiles embed.FS

var templates = connectors.Templates(templateFiles)

// Catalog describes a Hermes home. Its only place is Graft's own board, so its data never enters an app's page.
func Catalog() *blueprint.Catalog {
	return &blueprint.Catalog{
		App:   App,
		Title: "Hermes",
		Entities: []blueprint.Entity{
			conversations.declare(), runningTurns.declare(), backgroundJobs.declare(),
			scheduledJobs.declare(), goals.declare(), usage.declare(),
		},
		Places:    []blueprint.Place{{Name: engine.OwnBoard, Doc: "Graft's own board."}},
		Templates: templates,
		Gaps: []string{
			"Pending command approvals and clarifying questions: Hermes holds them in memory only.",
			"Whole transcripts: only an excerpt of each conversation's last messages is read.",
			"Changes of any kind: this app is read-only.",
		},
	}
}
