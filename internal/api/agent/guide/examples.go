package guide

import (
	"encoding/json"
	"io/fs"

	"graft/blueprint"
	"graft/fixtures/blueprints"
)

// example gives a template on one line. Tests run every template, so none can go out of date.
func example(name string) (string, error) {
	bp, err := readTemplate("templates/" + name + ".json")
	if err != nil {
		return "", err
	}
	return string(bp.JSON()), nil
}

// examples gives every template of an app.
func examples(app string) ([]string, error) {
	files, err := fs.Glob(blueprints.Templates, "templates/*.json")
	if err != nil {
		return nil, err
	}
	var found []string
	for _, file := range files {
		bp, err := readTemplate(file)
		if err != nil {
			return nil, err
		}
		if bp.App == app {
			found = append(found, string(bp.JSON()))
		}
	}
	return found, nil
}

func readTemplate(file string) (bp blueprint.Blueprint, err error) {
	data, err := blueprints.Templates.ReadFile(file)
	if err != nil {
		return bp, err
	}
	return bp, json.Unmarshal(data, &bp)
}
