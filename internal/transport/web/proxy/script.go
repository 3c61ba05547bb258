package proxy

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"time"
)

// script is one of the bundles. It holds no data, and its address changes with its text, so browsers keep it.
type script struct {
	text    []byte
	version string
}

func newScript(text []byte) script {
	sum := sha256.Sum256(text)
	return script{text: text, version: hex.EncodeToString(sum[:8])}
}

func (s script) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(s.text))
}
