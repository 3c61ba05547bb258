package proxy

import (
	_ "embed"
	"html/template"
	"net/http"
)

//go:embed unreachable.html
var unreachableMarkup string

var unreachablePage = template.Must(template.New("").Parse(unreachableMarkup))

func (p *proxy) serveUnreachable(w http.ResponseWriter, r *http.Request, cause error) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(http.StatusBadGateway)
	_ = unreachablePage.Execute(w, map[string]any{ // it fails only when the visitor has gone
		"Address": p.Upstream.Redacted(),
		"Cause":   cause.Error(),
		"Pane":    p.Pane,
		"Retries": r.Method == http.MethodGet,
	})
}
