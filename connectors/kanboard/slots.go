package kanboard

import (
	_ "embed"
	"slices"

	"graft/blueprint"
	"graft/connectors"
)

// Places are where a feature can appear in Kanboard. The first is the default.
var Places = []blueprint.Place{
	{Name: "page", Doc: "An entry in the dashboard's sidebar that opens in the content area."},
	{Name: "project_tab", Doc: "A tab beside Board and List in every project, over that project's records.", Page: []string{"project"}},
	{Name: "dashboard", Doc: "A panel at the top of the dashboard's overview."},
	{Name: "project_overview", Doc: "A panel on a project's overview.", Page: []string{"project"}},
	{Name: "task_page", Doc: "A panel under a task's summary.", Page: []string{"project", "task"}},
	{Name: "board", Doc: "A panel above a project's real board. The controls of card widgets are here.", Page: []string{"project"}},
}

// Cards is Kanboard's own board.
var Cards = &blueprint.Cards{Place: "board", Entity: "tasks", Column: "column", Lane: "swimlane", Shown: "open && swimlane.active"}

// Slots describes Kanboard's pages. Addresses may be rewritten, so pages are told apart by their markup.
var Slots = connectors.Slots{
	Session: connectors.Session{
		Cookie:        "KB_SID",
		Remember:      "KB_RM",
		Login:         ".form-login",
		Header:        "header",
		Status:        "?controller=UserAjaxController&action=status",
		StatusText:    "OK",
		StatusHeaders: map[string]string{"X-Requested-With": "XMLHttpRequest"},
		Page:          "?controller=UserViewController&action=show",
		UserName:      "#user-section .panel > li:first-child > strong",
	},
	User: connectors.Lookup{
		Selector:  `body > header > .menus-container li > a[href]`,
		Attribute: "href",
		Pattern:   `(?:\?controller=UserViewController&action=show&user_id=|/user/show/)(\d+)$`,
	},
	Page: map[string]connectors.Lookup{
		"project": {Selector: ".project-header a.view-board", Attribute: "href", Pattern: `(?:[?&]project_id=|/board/)(\d+)`},
		"task":    {Selector: "#task-view", Attribute: "data-edit-url", Pattern: `(?:[?&]task_id=|/task/)(\d+)`},
	},
	Places: []connectors.Slot{
		slot("page", "#dashboard > .sidebar-content", connectors.First,
			&connectors.Menu{List: "#dashboard > .sidebar > ul", Active: "active", Grouped: true}),
		slot("project_tab", ".project-header", connectors.After,
			&connectors.Menu{List: ".project-header ul.views", Active: "active", Icon: "fa fa-fw fa-leaf"}),
		slot("dashboard", "#dashboard > .sidebar-content > .filter-box", connectors.After, nil),
		slot("project_overview", ".project-overview-columns", connectors.After, nil),
		slot("task_page", "#task-view #task-summary", connectors.After, nil),
		slot("board", "#board-container", connectors.Before, nil),
	},
	Board: &connectors.Board{
		Place:       Cards.Place,
		Key:         "task",
		Card:        connectors.Lookup{Selector: ".task-board[data-task-id]", Attribute: "data-task-id", Pattern: `(\d+)`},
		Compact:     ".task-board-collapsed",
		Header:      "th.board-column-header[data-column-id]:not(.board-column-header-first)",
		HeaderID:    "data-column-id",
		Figures:     ".board-column-expanded",
		Lane:        connectors.Lookup{Selector: "tr", Attribute: "class", Pattern: `board-swimlane-columns-(\d+)`},
		Dragged:     ".draggable-item-selected",
		Placeholder: ".draggable-placeholder",
	},
	Theme: map[string]string{ // releases before 1.2.29 have no variables, and no dark theme
		"--graft-background": "var(--body-background-color, #fff)",
		"--graft-panel":      "var(--panel-background-color, #fcfcfc)",
		"--graft-header":     "var(--table-header-background-color, #fbfbfb)",
	},
	Dialog: "#modal-overlay",
	Chrome: "body > header, .page-header, .project-header, .sidebar",
	// The filter box searches the board and the list, not an open feature.
	Unrelated: ".project-header:has(+ graft-slot[data-open]) .filter-box-component",
	Style:     slotStyle,
}

// addresses holds the page of each place that is not on the dashboard.
var addresses = map[string]string{
	"project_tab":      "?controller=BoardViewController&action=show&project_id={project}",
	"board":            "?controller=BoardViewController&action=show&project_id={project}",
	"project_overview": "?controller=ProjectOverviewController&action=show&project_id={project}",
	"task_page":        "?controller=TaskViewController&action=show&task_id={task}",
}

//go:embed slots.css
var slotStyle string

func slot(place, anchor string, position connectors.Position, menu *connectors.Menu) connectors.Slot {
	i := slices.IndexFunc(Places, func(known blueprint.Place) bool { return known.Name == place })
	return connectors.Slot{Place: place, Anchor: anchor, Position: position, Menu: menu, Keys: Places[i].Page, Address: addresses[place]}
}
