package widget

var barKind = Kind{
	Name: "bar",
	Doc:  `One row for each x, or each x and series. y is a list of fields. target is a field or a number in quotes, such as "8".`,
	Keys: []Key{
		queryKey, xKey, yKey, seriesKey, stackedKey, targetKey, figureFormatKey,
		{Name: "page_size", Doc: "Named bars on a page. Bars over dates or numbers stand upright, all on one. Default: 25."},
		tonesKey, drillColumnsKey, drillActionsKey, emptyKey,
	},
	Example: `{"id": "load", "type": "bar", "query": "by_owner", "x": "owner", "y": ["tasks"], "target": "8"}`,
	Compile: func(b *Builder) Evaluator { return b.chart(asBars).evaluate },
}
