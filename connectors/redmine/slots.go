package redmine

import (
	_ "embed"
	"regexp"

	"graft/blueprint"
	"graft/connectors"
)

// Places are where a feature can appear in Redmine. The first is the default.
var Places = []blueprint.Place{
	{Name: "page", Doc: "An entry in the top menu that opens in the content area."},
	{Name: "project_tab", Doc: "A tab beside Issues in every project, over that project's records.", Page: []string{"project"}},
	{Name: "dashboard", Doc: "A panel at the top of My page."},
	{Name: "project_overview", Doc: "A panel on a project's overview.", Page: []string{"project"}},
	{Name: "task_page", Doc: "A panel under an issue's details.", Page: []string{"project", "task"}},
	{Name: "board", Doc: "A panel above the issue list, whose rows are the cards. The controls of card widgets are here.", Page: []string{"project"}},
}

// Cards is Redmine's issue list.
var Cards = &blueprint.Cards{Place: "board", Entity: "tasks", Shown: "open", IsList: true}

const (
	// visitorLink is in Redmine 5, 6 and 7 alike. Users' text comes only after it, and never with these ancestors.
	// Someone who is setting up a second factor counts as nobody: a question about them would replace the secret that they are scanning.
	visitorLink = "body:not(.controller-twofa) > #wrapper > .flyout-menu > .flyout-menu__avatar > a.user"
	issueList   = "body.controller-issues.action-index"
	overviewOf  = "body.controller-projects.action-show"
	inAProject  = `[class^="project-"], [class*=" project-"]`
)

// sessionCookie knows the cookie by the names that installations give it, or else by the two forms of Rails' encrypted value.
var sessionCookie = regexp.MustCompile(`^[^=]*(?i:redmine)[^=]*=|^_session_id=|--[0-9a-f]{40,64}$|--[\w%+/]{16,48}--[\w%+/]{22,66}(==|%3D%3D)$`)

// Slots describes Redmine's pages. In a narrow window, Redmine moves its menus' lists into the flyout.
var Slots = connectors.Slots{
	Session: connectors.Session{
		CookiePattern: sessionCookie,
		Logins:        []string{"login", "logout", "account/twofa"},
		Remember:      "autologin",
		Login:         "body > #wrapper > #top-menu a.login, .js-profile-menu a.login, body.controller-twofa #flash_warning",
		Header:        "#top-menu",
		Status:        "my/account",
		StatusHeaders: map[string]string{"X-Requested-With": "XMLHttpRequest", "Accept": "text/html"},
		Page:          "my/account",
		UserName:      visitorLink,
	},
	User: connectors.Lookup{Selector: visitorLink, Attribute: "href", Pattern: `/users/(\d+)$`},
	Page: map[string]connectors.Lookup{
		"project": {Selector: "body", Attribute: "class", Pattern: `(?:^| )project-([\w-]+)`, IsHandle: true},
		"task":    {Selector: "body.controller-issues.action-show #content > .other-formats a.pdf", Attribute: "href", Pattern: `/issues/(\d+)`},
	},
	Places: []connectors.Slot{
		{
			Place: "page", Anchor: ":is(body.controller-welcome, body.controller-my.action-page) #content", Position: connectors.First,
			Menu: &connectors.Menu{
				List:   "#top-menu > ul, #top-menu > .general-menu ul, .js-general-menu > ul",
				Active: "selected", MarksLink: true, Everywhere: true, Most: 5,
			},
		},
		{
			Place: "project_tab", Keys: []string{"project"}, Address: "projects/{project}", Anchor: overviewOf + " #content", Position: connectors.First,
			Menu: &connectors.Menu{List: "#main-menu > ul, .js-project-menu > ul", Active: "selected", MarksLink: true, Everywhere: true, Most: 3},
		},
		{Place: "dashboard", Address: "my/page", Anchor: "#content > #my-page", Position: connectors.Before},
		{
			Place: "project_overview", Keys: []string{"project"}, Address: "projects/{project}",
			Anchor: overviewOf + " #content > .splitcontent", Position: connectors.Before,
		},
		{
			Place: "task_page", Keys: []string{"project", "task"}, Address: "issues/{task}",
			Anchor: "#content > div.issue.details", Position: connectors.After,
		},
		{
			Place: "board", Keys: []string{"project"}, Address: "projects/{project}/issues",
			Anchor: issueList + " #content > #query_form", Position: connectors.After,
		},
		{Place: "board", Address: "issues", Anchor: issueList + ":not(" + inAProject + ") #content > #query_form", Position: connectors.After},
	},
	Board: &connectors.Board{
		Place:  Cards.Place,
		Key:    "task",
		Card:   connectors.Lookup{Selector: "table.list.issues tr.issue", Attribute: "id", Pattern: `^issue-(\d+)$`},
		Badges: "td.subject, tr:not(:has(td.subject)) > td.id",
	},
	Theme: map[string]string{
		"--graft-font":         "initial", // with none of its own, a feature has the font and the size of Redmine's theme
		"--graft-heading-font": `var(--fonts-main, "Trebuchet MS", Verdana, sans-serif)`,
		"--graft-heading":      "#555",
		"--graft-title-size":   "1.25rem",
		"--graft-title-rule":   "none",
		"--graft-link":         "#169",
		"--graft-primary":      "#3e6d9c",
		"--graft-border":       "#e4e4e4",
		"--graft-header":       "#f6f6f6",
		"--graft-table-header": "#eee",
		"--graft-stripe":       "#f6f7f8",
		"--graft-tab":          "#f6f6f6",
		"--graft-hover":        "#ffd",
		"--graft-button":       "#f2f2f2",
		"--graft-radius":       "3px",
	},
	Dialog: `.ui-dialog:not([style*="display: none"])`,
	Flyout: "html.flyout-is-active",
	Chrome: "#top-menu, #header, #sidebar, #footer",
	// The sidebar belongs to the page that a feature covers.
	Unrelated: "#main:has(graft-slot[data-open]) > #sidebar",
	Style:     slotStyle,
}

//go:embed slots.css
var slotStyle string
