package widget

var lineKind = Kind{
	Name:    "line",
	Doc:     "As bar.",
	Keys:    []Key{queryKey, xKey, yKey, seriesKey, targetKey, figureFormatKey, tonesKey, drillColumnsKey, drillActionsKey, emptyKey},
	Example: `{"id": "pace", "type": "line", "query": "by_week", "x": "week", "y": ["tasks"]}`,
	Compile: func(b *Builder) Evaluator { return b.chart(asLines).evaluate },
}

var areaKind = Kind{
	Name:    "area",
	Doc:     "A filled line.",
	Keys:    []Key{queryKey, xKey, yKey, seriesKey, stackedKey, targetKey, figureFormatKey, tonesKey, drillColumnsKey, drillActionsKey, emptyKey},
	Example: `{"id": "flow", "type": "area", "query": "by_week_and_project", "x": "week", "y": ["tasks"], "series": "project", "stacked": true}`,
	Compile: lineKind.Compile,
}
