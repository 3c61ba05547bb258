package blueprint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/invopop/jsonschema"
	validator "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// maxWholeNumber is the last before JSON's numbers start to skip whole ones.
const maxWholeNumber = 1 << 53

// Shape checks documents against a schema and words each fault for whoever must mend it.
type Shape struct {
	schema *validator.Schema
}

// NewShape compiles a schema from SchemaOf. A failure is a fault in the Go type's tags, so it panics.
func NewShape(schema *jsonschema.Schema) *Shape {
	const address = "urn:graft:shape"
	var document any
	compiler := validator.NewCompiler()
	if err := errors.Join(json.Unmarshal(encode(schema, ""), &document), compiler.AddResource(address, document)); err != nil {
		panic(err)
	}
	return &Shape{compiler.MustCompile(address)}
}

// Check finds every fault of a decoded JSON document. It renames each misspelt key in the document
// to the one that was meant, so that later checks do not report the slip's consequences.
func (s *Shape) Check(document any) Problems {
	var problems Problems
	checkBeyondSchema(document, s.schema, "", &problems)
	if fault, ok := errors.AsType[*validator.ValidationError](s.schema.Validate(document)); ok {
		describe(fault, document, &problems)
	}
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Path, b.Path) })
	return problems
}

// checkBeyondSchema finds what the validator would word badly or let through: unknown keys, and whole numbers that Go cannot hold.
func checkBeyondSchema(value any, schema *validator.Schema, path string, problems *Problems) {
	if schema == nil {
		return
	}
	switch value := value.(type) {
	case float64:
		if math.Abs(value) > maxWholeNumber && schema.Types != nil && slices.Contains(schema.Types.ToStrings(), "integer") {
			problems.Add(path, "the number is too large", "")
		}
	case []any:
		for i, item := range value {
			checkBeyondSchema(item, schema.Items2020, path+"/"+strconv.Itoa(i), problems)
		}
	case map[string]any:
		anyKey, _ := schema.AdditionalProperties.(*validator.Schema)
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if schema.Properties[key] == nil && schema.AdditionalProperties == false {
				replaceUnknownKey(value, key, schema.Properties, path, problems)
				continue
			}
			checkBeyondSchema(value[key], cmp.Or(schema.Properties[key], anyKey), path+Pointer(key), problems)
		}
	}
}

func replaceUnknownKey(object map[string]any, key string, properties map[string]*validator.Schema, path string, problems *Problems) {
	// Of two keys that are equally near, the one that takes this kind of value was meant.
	_, isList := object[key].([]any)
	var fitting, others []string
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if takesList := properties[name].Items2020 != nil; takesList == isList {
			fitting = append(fitting, name)
		} else {
			others = append(others, name)
		}
	}
	known := slices.Concat(fitting, others)
	if meant, near := Nearest(key, known); !near {
		slices.Sort(known)
	} else if object[meant] == nil {
		object[meant] = object[key]
	}
	problems.Add(path+Pointer(key), fmt.Sprintf("unknown key %q", key), Suggest(key, known))
	delete(object, key)
}

func describe(fault *validator.ValidationError, document any, problems *Problems) {
	path := Pointer(fault.InstanceLocation...)
	switch detail := fault.ErrorKind.(type) {
	case *kind.Schema, *kind.Group:
		for _, cause := range fault.Causes {
			describe(cause, document, problems)
		}
	case *kind.Required:
		for _, key := range detail.Missing {
			problems.Add(path+Pointer(key), fmt.Sprintf("%q is required", key), "add it")
		}
	case *kind.Type:
		problems.Add(path, fmt.Sprintf("expected %s, found %s", typeNames[detail.Want[0]], typeNames[detail.Got]), typeHint(detail, document, fault.InstanceLocation))
	case *kind.Enum:
		allowed := make([]string, len(detail.Want))
		for i, value := range detail.Want {
			allowed[i] = fmt.Sprint(value)
		}
		problems.Add(path, fmt.Sprintf("%s is not allowed here", encode(detail.Got, "")), Suggest(fmt.Sprint(detail.Got), allowed))
	case *kind.Minimum:
		problems.Add(path, "must be at least "+detail.Want.RatString(), "")
	case *kind.Maximum:
		problems.Add(path, "must be at most "+detail.Want.RatString(), "")
	case *kind.MaxLength:
		problems.Add(path, fmt.Sprintf("has %d characters; the limit is %d", detail.Got, detail.Want), "shorten it")
	case *kind.OneOf:
		problems.Add(path, "expected a number or text", "")
	default:
		problems.Add(path, detail.LocalizedString(message.NewPrinter(language.English)), "")
	}
}

var typeNames = map[string]string{
	"object": "an object", "array": "a list", "string": "text", "number": "a number",
	"integer": "a whole number", "boolean": "true or false", "null": "null",
}

// isShownField says whether the keys lead to one of a widget's columns or cards.
func isShownField(keys []string) bool {
	return len(keys) > 2 && keys[0] == "widgets" && (keys[len(keys)-2] == "columns" || keys[len(keys)-2] == "cards")
}

func typeHint(mismatch *kind.Type, document any, keys []string) string {
	value := valueAt(document, keys)
	switch {
	case mismatch.Got == "null":
		return "leave the key out"
	case mismatch.Got == "string" && holdsJSON(value) && (mismatch.Want[0] == "object" || mismatch.Want[0] == "array"):
		return "this is JSON inside a string; send the JSON itself, with no quotes around it and no backslashes before its own quotes"
	case mismatch.Want[0] == "array":
		return "put it in [ ]"
	case mismatch.Got == "string" && mismatch.Want[0] == "object" && isShownField(keys):
		return fmt.Sprintf(`write {"field": %s}`, encode(value, ""))
	case mismatch.Got == "string" && mismatch.Want[0] != "object":
		return "write it without quotes"
	case mismatch.Want[0] == "string" && (mismatch.Got == "number" || mismatch.Got == "boolean"):
		return "put it in quotes"
	}
	return ""
}

func valueAt(document any, keys []string) any {
	for _, key := range keys {
		if items, isList := document.([]any); isList {
			i, _ := strconv.Atoi(key) // the validator found it there
			document = items[i]
		} else {
			document = document.(map[string]any)[key]
		}
	}
	return document
}

// holdsJSON says whether a value is text that starts as an object or a list does. It may well be broken further on.
func holdsJSON(value any) bool {
	text, _ := value.(string)
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}

// Schema is the JSON Schema of a blueprint, generated from the Go types.
func Schema() *jsonschema.Schema { return SchemaOf(&Blueprint{}) }

// SchemaOf reflects a struct into a schema with no references, which any tool client can read.
func SchemaOf(value any) *jsonschema.Schema {
	reflector := jsonschema.Reflector{Anonymous: true, DoNotReference: true}
	return reflector.Reflect(value)
}

var blueprintShape = sync.OnceValue(func() *Shape { return NewShape(Schema()) })
