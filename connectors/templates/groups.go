package templates

// Groups gives each template its heading in a long list of features.
var Groups = map[string]string{
	"my-day":         "Daily work",
	"waiting-on-you": "Daily work",
	"stand-up":       "Daily work",
	"deadline-watch": "Daily work",

	"release-room":      "Planning",
	"release-forecast":  "Planning",
	"sprint":            "Planning",
	"workload":          "Planning",
	"capacity-planning": "Planning",
	"weighted-backlog":  "Planning",

	"flow":          "Flow of work",
	"throughput":    "Flow of work",
	"stale-work":    "Flow of work",
	"blocked-cards": "Flow of work",

	"weekly-status": "Reports",
	"monday-digest": "Reports",
	"timesheet":     "Reports",
	"what-slipped":  "Reports",
	"task-history":  "Reports",
}
