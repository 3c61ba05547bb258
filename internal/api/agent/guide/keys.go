package guide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"graft/blueprint"
)

// key is one key of an object in a blueprint.
type key struct {
	Name string
	// Optional is "?" for a key that may be left out.
	Optional string
	Doc      string
	// Keys are those of the object, or list of objects, that it holds.
	Keys []key
	List bool
}

// keysOf describes the object that a path of keys leads to from the top of a blueprint.
func keysOf(path ...string) []key { return describe(schemaAt(path...)) }

func schemaAt(path ...string) *jsonschema.Schema {
	schema := blueprint.Schema()
	for _, name := range path {
		schema = holder(schema.Properties.Value(name))
	}
	return schema
}

func holder(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema.Properties != nil {
		return schema
	}
	return cmp.Or(schema.Items, schema.AdditionalProperties, schema)
}

func describe(schema *jsonschema.Schema) []key {
	if schema.Properties == nil {
		return nil
	}
	var keys []key
	for name, property := range schema.Properties.FromOldest() {
		k := key{Name: name, Doc: property.Description, Keys: describe(holder(property)), List: property.Items != nil}
		if !slices.Contains(schema.Required, name) {
			k.Optional = "?"
		}
		if property.Enum != nil {
			k.Doc = strings.TrimSpace(k.Doc + " One of: " + strings.Trim(fmt.Sprint(property.Enum), "[]") + ".")
		}
		keys = append(keys, k)
	}
	return keys
}
