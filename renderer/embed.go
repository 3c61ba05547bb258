// Package renderer holds the packed TypeScript that draws views. The bundles are committed,
// so that building Graft needs no Node.
package renderer

import "embed"

//go:generate go run ./pack

// Bundles holds dist/NAME.js for each file in src/entries.
//
//go:embed dist/*.js
var Bundles embed.FS
