package blueprint

import (
	"sync"

	"github.com/invopop/jsonschema"
)

// Schema is the JSON Schema of a blueprint, generated from the Go types.
func Schema() *jsonschema.Schema { return SchemaOf(&Blueprint{}) }

// SchemaOf reflects a struct into a schema with no references, which any tool client can read.
func SchemaOf(value any) *jsonschema.Schema {
	reflector := jsonschema.Reflector{Anonymous: true, DoNotReference: true}
	return reflector.Reflect(value)
}

var blueprintShape = sync.OnceValue(func() *Shape { return NewShape(Schema()) })
