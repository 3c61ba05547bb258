package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

func writeBundles(entriesDir, decorationSheet, outDir string) error {
	entries, err := os.ReadDir(entriesDir)
	if err != nil {
		return err
	}
	decoration, err := minified(decorationSheet, nil)
	if err != nil {
		return err
	}
	constants := map[string]string{"GRAFT_DECORATION_STYLES": quoted(decoration[".css"])}
	for _, entry := range entries {
		script, err := bundle(filepath.Join(entriesDir, entry.Name()), constants)
		if err != nil {
			return err
		}
		name := strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name())) + ".js"
		if err := os.WriteFile(filepath.Join(outDir, name), script, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// bundle packs an entry as one expression that declares nothing in the page.
// Its CSS travels inside, as GRAFT_STYLES, because a shadow root cannot link a file that Hermes never serves.
func bundle(entry string, constants map[string]string) ([]byte, error) {
	outputs, err := minified(entry, constants)
	return fmt.Appendf(nil, "(GRAFT_STYLES=>{%s})(%s);\n", outputs[".js"], quoted(outputs[".css"])), err
}

func minified(entry string, constants map[string]string) (map[string]string, error) {
	return build(api.BuildOptions{
		EntryPoints:       []string{entry},
		Define:            constants,
		Format:            api.FormatIIFE,
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		MinifySyntax:      true,
		LegalComments:     api.LegalCommentsNone,
	})
}

// build gives an entry with all that it imports, by extension.
func build(options api.BuildOptions) (map[string]string, error) {
	options.Bundle, options.Outdir, options.Target = true, "out", api.ES2022
	result := api.Build(options)
	if len(result.Errors) > 0 {
		return nil, errors.New(strings.Join(api.FormatMessages(result.Errors, api.FormatMessagesOptions{}), ""))
	}
	outputs := map[string]string{}
	for _, file := range result.OutputFiles {
		outputs[filepath.Ext(file.Path)] = string(file.Contents)
	}
	return outputs, nil
}

func quoted(text string) string {
	literal, _ := json.Marshal(text) // a string always can be
	return string(literal)
}
