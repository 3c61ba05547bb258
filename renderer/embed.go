// Package renderer holds the packed TypeScript that draws views. The bundles are committed,
// so that building Graft needs no Node.
package renderer

import "embed"

//go:generate go run ./pack

// Bundles holds dist/NAME.js for each file in src/entries.
//
//go:embed dist/*.js
var Bundles embed.FS

// Locales holds locales/LANGUAGE.json: translations by English text. The server sends the one that a page needs.
//
//go:embed locales/*.json
var Locales embed.FS
