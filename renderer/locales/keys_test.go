package locales_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"graft/blueprint"
	"graft/connectors/hermes"
	"graft/connectors/kanboard"
	"graft/connectors/redmine"
	"graft/fixtures/blueprints"
)

var root = os.DirFS("../..")

// translated lists the connectors whose words must be in every language, by folder. Any other is shown in English.
var translated = map[string]*blueprint.Catalog{"kanboard": kanboard.Catalog(), "redmine": redmine.Catalog(), "hermes": hermes.Catalog(), "declared": {}}

// keys holds each English text that is translated, and whether it counts something.
type keys map[string]bool

func (k keys) add(texts ...string) {
	for _, text := range texts {
		if _, known := k[text]; !known && text != "" {
			k[text] = false
		}
	}
}

func collect(t *testing.T) keys {
	k := keys{}
	for _, catalog := range translated {
		k.addCatalog(t, catalog)
	}
	eachFile(t, "renderer/src", `\.tsx?$`, k.addTypeScript)
	eachFile(t, ".", `\.go$`, k.addGo)
	for _, folder := range troubleFolders {
		eachFile(t, folder, `\.go$`, k.addErrors)
	}
	return k
}

// foreign matches the folders that hold none of the product's source, such as the packages that support tests.
var foreign = regexp.MustCompile(`^(node_modules|testdata|.+test|\..+)$`)

var testFile = regexp.MustCompile(`(_test\.go|\.test\.ts)$`)

func eachFile(t *testing.T, dir, pattern string, read func(source []byte) error) {
	wanted := regexp.MustCompile(pattern)
	err := fs.WalkDir(root, dir, func(name string, entry fs.DirEntry, err error) error {
		untranslated := path.Dir(name) == "connectors" && translated[path.Base(name)] == nil
		if err == nil && entry.IsDir() && (untranslated || foreign.MatchString(entry.Name())) {
			return fs.SkipDir
		}
		if err != nil || !wanted.MatchString(name) || testFile.MatchString(name) {
			return err
		}
		source, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		return read(source)
	})
	if err != nil {
		t.Fatalf("%s: %v", dir, err)
	}
}

func (k keys) addCatalog(t *testing.T, catalog *blueprint.Catalog) {
	for name, template := range catalog.Templates {
		if err := k.addTemplate(template); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
	for _, group := range catalog.TemplateGroups {
		k.add(group)
	}
	for _, entity := range catalog.Entities {
		for _, field := range entity.Fields {
			if !field.Hidden {
				k.add(field.Label)
			}
		}
	}
	for _, action := range catalog.Actions {
		k.add(action.Label)
		for _, param := range action.Params {
			k.add(param.Label)
		}
	}
	for _, place := range catalog.Places {
		k.add(strings.ReplaceAll(place.Name, "_", " "))
	}
}

const literal = `("(?:[^"\\]|\\.)*")`

var (
	textCall    = regexp.MustCompile(`\bt\(\s*` + literal)
	pluralCall  = regexp.MustCompile(`\bplural\([^";]*` + literal + `,\s*` + literal)
	capitalised = regexp.MustCompile(`^[A-Z{][^%]*$`) // A format string never reaches a page as it is.
	computed    = regexp.MustCompile(`"as":\s*"(\w)(\w*)"`)
)

func (k keys) addTypeScript(source []byte) error {
	for _, call := range textCall.FindAllSubmatch(source, -1) {
		k.add(unquote(string(call[1])))
	}
	for _, call := range pluralCall.FindAllSubmatch(source, -1) {
		k[unquote(string(call[2]))] = true
	}
	return nil
}

// addTemplate also takes the headings that the engine makes of computed names.
func (k keys) addTemplate(document []byte) error {
	for _, name := range computed.FindAllStringSubmatch(string(document), -1) {
		k.add(strings.ToUpper(name[1]) + strings.ReplaceAll(name[2], "_", " "))
	}
	_, err := blueprints.Translate(document, func(english string) string { k.add(english); return english })
	return err
}

// speakers are the Go functions whose first argument reaches a page as a key.
var speakers = []string{"Say", "refuse", "Refuse", "warn", "undoNote", "Word"}

// wordHolders are the functions, variables and fields in which every capitalised literal is a key.
var wordHolders = []string{"Word", "Create", "TemplateNote", "importedNote", "updatedNote", "Revise", "showOne", "addField", "pickers", "colors", "statuses", "repeatUnits", "repeatBases", "repeatTriggers", "shownFields", "Label"}

func (k keys) addGo(source []byte) error {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	for node := range ast.Preorder(file) {
		if call, ok := node.(*ast.CallExpr); ok && slices.Contains(speakers, nameOf(call)) && len(call.Args) > 0 {
			k.add(textOf(call.Args[0]))
		}
		if call, ok := node.(*ast.CallExpr); ok && nameOf(call) == "Plural" && len(call.Args) > 2 && textOf(call.Args[2]) != "" {
			k[textOf(call.Args[2])] = true
		}
		if !slices.Contains(wordHolders, nameOf(node)) {
			continue
		}
		for inner := range ast.Preorder(node) {
			if text := textOf(inner); capitalised.MatchString(text) {
				k.add(text)
			}
		}
	}
	return nil
}

// nameOf gives what a node calls, declares or sets.
func nameOf(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Ident:
		return node.Name
	case *ast.SelectorExpr:
		return node.Sel.Name
	case *ast.CallExpr:
		return nameOf(node.Fun)
	case *ast.ValueSpec:
		return node.Names[0].Name
	case *ast.KeyValueExpr:
		return nameOf(node.Key)
	}
	return ""
}

func textOf(node ast.Node) string {
	if text, ok := node.(*ast.BasicLit); ok && text.Kind == token.STRING {
		return unquote(text.Value)
	}
	return ""
}

func unquote(literal string) string {
	text, _ := strconv.Unquote(literal)
	return text
}
