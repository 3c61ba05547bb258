package export

import (
	"bytes"
	"encoding/json"
)

// JSON encodes a value so that it is safe to print and cheap for a model to read: <, > and & stay as they are.
func JSON(value any, indent string) (string, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return "", err
	}
	return InertLines(string(bytes.TrimSpace(out.Bytes()))), nil
}
