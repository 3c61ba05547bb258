package widget

var lineKind = Kind{
	Name:    "line",
	Doc:     `As bar. panel gives a chart for each value of a field.`,
	Keys:    []Key{queryKey, xKey, yKey, seriesKey, panelKey, targetKey, figureFormatKey, tonesKey, drillColumnsKey, drillActionsKey, emptyKey},
	Example: `{"id": "pace", "type": "line", "query": "by_week", "x": "week", "y": ["tasks"]}`,
	Compile: func(b *Builder) Evaluator { return b.chart(asLines).evaluate },
}

var areaKind = Kind{
	Name:    "area",
	Doc:     `A filled line. "series": "-stage" reverses a stack.`,
	Keys:    []Key{queryKey, xKey, yKey, seriesKey, panelKey, stackedKey, targetKey, figureFormatKey, tonesKey, drillColumnsKey, drillActionsKey, emptyKey},
	Example: `{"id": "flow", "type": "area", "query": "by_week_and_project", "x": "week", "y": ["tasks"], "series": "project", "stacked": true}`,
	Compile: lineKind.Compile,
}
