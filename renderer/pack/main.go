// Command pack writes the renderer's TypeScript types and bundles. `go generate` runs it in renderer/.
package main

import (
	"fmt"
	"os"
)

// sharedPackages are those whose JSON the TypeScript reads or writes.
var sharedPackages = []string{
	"engine/view",
	"engine/widget",
	"internal/api/page",
	"internal/api/owner",
	"internal/api/membership",
	"internal/transport/bridge",
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

func run() error {
	if err := writeTypes("..", sharedPackages, "src/generated"); err != nil {
		return err
	}
	if err := writeDesktopPlugin("src/desktop", "../hermes/desktop/plugin.js"); err != nil {
		return err
	}
	return writeBundles("src/entries", "src/cards/decoration.css", "dist")
}
