package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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
	var libraries []string
	for _, entry := range entries {
		outputs, err := minified(filepath.Join(entriesDir, entry.Name()), constants)
		if err != nil {
			return err
		}
		held, err := librariesIn(outputs[metafile])
		if err != nil {
			return err
		}
		libraries = append(libraries, held...)
		name := strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name())) + ".js"
		if err := os.WriteFile(filepath.Join(outDir, name), bundle(outputs), 0o644); err != nil {
			return err
		}
	}
	slices.Sort(libraries)
	return os.WriteFile(filepath.Join(outDir, "libraries.txt"), []byte(strings.Join(slices.Compact(libraries), "\n")+"\n"), 0o644)
}

// metafile is the key, among a build's outputs, of esbuild's account of what went into them.
const metafile = "metafile"

var packageFolder = regexp.MustCompile(`.*node_modules/((?:@[^/]+/)?[^/]+)`)

// librariesIn names the packages of which any code is in a bundle, for NOTICES.md. Most of what npm installs is not.
func librariesIn(account string) (names []string, err error) {
	var built struct {
		Outputs map[string]struct {
			Inputs map[string]struct{ BytesInOutput int }
		}
	}
	err = json.Unmarshal([]byte(account), &built)
	for _, output := range built.Outputs {
		for path, input := range output.Inputs {
			if found := packageFolder.FindStringSubmatch(path); found != nil && input.BytesInOutput > 0 {
				names = append(names, found[1])
			}
		}
	}
	return names, err
}

// bundle packs an entry as one expression that declares nothing in the page.
// Its CSS travels inside, as GRAFT_STYLES, because a shadow root cannot link a file that Hermes never serves.
func bundle(outputs map[string]string) []byte {
	return fmt.Appendf(nil, "(GRAFT_STYLES=>{%s})(%s);\n", outputs[".js"], quoted(outputs[".css"]))
}

func minified(entry string, constants map[string]string) (map[string]string, error) {
	return build(api.BuildOptions{
		EntryPoints:       []string{entry},
		Define:            constants,
		Metafile:          true,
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
	outputs := map[string]string{metafile: result.Metafile}
	for _, file := range result.OutputFiles {
		outputs[filepath.Ext(file.Path)] = string(file.Contents)
	}
	return outputs, nil
}

func quoted(text string) string {
	literal, _ := json.Marshal(text) // a string always can be
	return string(literal)
}
