package guide

import (
	"encoding/json"

	"graft/blueprint"
)

// examples gives each of an app's templates on one line, by name. Tests run every template, so none can go out of date.
func examples(catalog *blueprint.Catalog) (map[string]string, error) {
	found := map[string]string{}
	for name, document := range catalog.Templates {
		var bp blueprint.Blueprint
		if err := json.Unmarshal(document, &bp); err != nil {
			return nil, err
		}
		found[name] = string(bp.JSON())
	}
	return found, nil
}
