package engine

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"graft/blueprint"
	"graft/engine/control"
	"graft/engine/query"
	"graft/engine/widget"
)

const (
	// MaxWidgets bounds the widgets of one feature.
	MaxWidgets = 60
	// MaxControls bounds the controls of one feature.
	MaxControls = 20
	// MaxTitleCharacters bounds a feature's title, which stands in the app's menus.
	MaxTitleCharacters = 80
)

var (
	// A control's id is read in expressions; a widget's only on the command line.
	controlID = regexp.MustCompile(`^[A-Za-z_]\w{0,63}$`)
	widgetID  = regexp.MustCompile(`^\w[\w-]{0,63}$`)
)

// Compile checks a blueprint's meaning against an app's catalog. Any error is blueprint.Problems, holding all of them.
func Compile(doc *blueprint.Blueprint, catalog *blueprint.Catalog) (*Plan, error) {
	var problems blueprint.Problems
	checkOutline(doc, &problems)
	if len(doc.Widgets) > MaxWidgets || len(doc.Controls) > MaxControls {
		return nil, problems
	}
	return compile(doc, catalog, problems, func(p *Plan, scope widget.Scope) {
		for i, spec := range doc.Widgets {
			p.widgets = append(p.widgets, widget.Compile(scope, fmt.Sprintf("/widgets/%d", i), spec))
		}
		widget.CheckTableFormats(scope)
		p.place(scope.Problems)
		p.tables = compileTables(p)
		p.watches = compileWatches(p, scope.Problems)
	})
}

// compile checks the controls and the queries, and has addOutputs compile what is shown of them.
func compile(doc *blueprint.Blueprint, catalog *blueprint.Catalog, problems blueprint.Problems, addOutputs func(*Plan, widget.Scope)) (*Plan, error) {
	p := &Plan{doc: doc, catalog: catalog, controls: control.Declare(doc.Controls)}
	scope := control.Scope{Catalog: catalog, Problems: &problems}
	controlType := func(id string) (blueprint.Type, bool) { return p.controls.Type(scope, id) }
	compiler := query.NewCompiler(doc, catalog, controlType, &problems)
	scope.Compiler = compiler
	widgets := widget.DeclareQuestions(widget.Scope{Doc: doc, Catalog: catalog, Compiler: compiler, Problems: &problems})
	p.questions = widgets.Questions

	p.controls.Compile(scope)
	compiler.CheckQueries()
	if doc.When != "" {
		p.when = compiler.Condition("/when", compiler.Rowless(), doc.When)
	}
	addOutputs(p, widgets)
	if len(problems) > 0 {
		return nil, distinct(problems)
	}
	compiler.PlacedIn(p.Places())
	p.program = compiler.Program()
	return p, nil
}

func checkOutline(doc *blueprint.Blueprint, problems *blueprint.Problems) {
	if strings.TrimSpace(doc.Title) == "" {
		problems.Add("/title", "the title is empty", "name the feature in a few words")
	} else if utf8.RuneCountInString(doc.Title) > MaxTitleCharacters {
		problems.Add("/title", fmt.Sprintf("the title is over %d characters", MaxTitleCharacters), "move the rest to description")
	}
	if len(doc.Widgets) == 0 {
		problems.Add("/widgets", "there are no widgets, so nothing would be shown", "add one")
	}
	var controls, widgets []string
	for _, c := range doc.Controls {
		controls = append(controls, c.ID)
	}
	for _, w := range doc.Widgets {
		widgets = append(widgets, w.ID)
	}
	checkSteps(doc, problems)
	checkIDs("controls", controls, controlID, MaxControls, problems)
	checkIDs("widgets", widgets, widgetID, MaxWidgets, problems)
}

func hasSteps(doc *blueprint.Blueprint) bool {
	return slices.ContainsFunc(doc.Widgets, func(w blueprint.Widget) bool { return w.Step != "" })
}

func checkSteps(doc *blueprint.Blueprint, problems *blueprint.Problems) {
	for i, w := range doc.Widgets {
		if w.Tab != "" && hasSteps(doc) {
			problems.Add(fmt.Sprintf("/widgets/%d/tab", i), "a feature has either tabs or steps", `write "step" instead`)
		}
	}
}

func checkIDs(list string, ids []string, pattern *regexp.Regexp, limit int, problems *blueprint.Problems) {
	if len(ids) > limit {
		problems.Add("/"+list, fmt.Sprintf("there are %d %s; the limit is %d", len(ids), list, limit), "split it into two features")
		return
	}
	for i, id := range ids {
		path := fmt.Sprintf("/%s/%d/id", list, i)
		if !pattern.MatchString(id) {
			problems.Add(path, fmt.Sprintf("%.80q cannot be an id", id), "use up to 64 letters, digits and _, such as by_owner")
		} else if first := slices.Index(ids, id); first < i {
			problems.Add(path, fmt.Sprintf("%q is already the id of /%s/%d", id, list, first), "give each its own")
		}
	}
}

// distinct drops repeats, which arise when one key is compiled for two purposes.
func distinct(problems blueprint.Problems) (kept blueprint.Problems) {
	for _, problem := range problems {
		if !slices.Contains(kept, problem) {
			kept = append(kept, problem)
		}
	}
	return kept
}
