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

func writeBundles(entriesDir, outDir string) error {
	entries, err := os.ReadDir(entriesDir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		script, err := bundle(filepath.Join(entriesDir, entry.Name()))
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
func bundle(entry string) ([]byte, error) {
	result := api.Build(api.BuildOptions{
		EntryPoints:       []string{entry},
		Bundle:            true,
		Outdir:            "out",
		Format:            api.FormatIIFE,
		Target:            api.ES2022,
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		MinifySyntax:      true,
		LegalComments:     api.LegalCommentsNone,
	})
	if len(result.Errors) > 0 {
		return nil, errors.New(strings.Join(api.FormatMessages(result.Errors, api.FormatMessagesOptions{}), ""))
	}
	outputs := map[string]string{}
	for _, file := range result.OutputFiles {
		outputs[filepath.Ext(file.Path)] = string(file.Contents)
	}
	styles, err := json.Marshal(outputs[".css"])
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, "(GRAFT_STYLES=>{%s})(%s);\n", outputs[".js"], styles), nil
}
