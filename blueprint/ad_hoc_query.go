package blueprint

import "sync"

// AdHocQuery asks for rows without a feature, as an agent does to read data or to propose a change.
type AdHocQuery struct {
	// Queries are as in a blueprint. The last one gives the rows.
	Queries []Query `json:"queries"`
	// Uses is as in a blueprint.
	Uses []string `json:"uses,omitempty"`
	// Fields are the fields or paths of each row. The default is all that are cheap to read.
	Fields []string `json:"fields,omitempty"`
	// Change is for every row. Unlike a widget's action, it may set a record by its name, which the app looks up.
	Change *Action `json:"change,omitempty"`
}

var adHocQueryShape = sync.OnceValue(func() *Shape { return NewShape(SchemaOf(&AdHocQuery{})) })

// ReadAdHocQuery is Read for an ad hoc query.
func ReadAdHocQuery(data []byte) (*AdHocQuery, error) {
	document, problems := ParseJSON(data)
	if problems != nil {
		return nil, problems
	}
	if err := checkSize(document, "query", "ask for less in one call"); err != nil {
		return nil, err
	}
	return decode[AdHocQuery](document, adHocQueryShape())
}
