package export

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"

	"graft/engine/view"
	"graft/renderer"
)

//go:embed report.html
var pageSource string

var page = template.Must(template.New("report").Parse(pageSource))

// HTML writes a read-only report with every tab shown, as one file that needs nothing else and loads nothing.
// It holds the rows that the view holds,
// so evaluate with no limit for all of them.
func HTML(w io.Writer, v view.View) error {
	script, err := renderer.Bundles.ReadFile("dist/report.js")
	if err != nil {
		return err
	}
	digest := sha256.Sum256(script)
	return page.Execute(w, map[string]any{
		"View":   v,
		"Data":   map[string]any{"view": v, "messages": renderer.Messages(v.Locale)},
		"Script": template.JS(script),
		"Digest": base64.StdEncoding.EncodeToString(digest[:]),
	})
}
