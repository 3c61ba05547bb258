package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

var builtins = map[string]string{
	"string": "string", "bool": "boolean", "any": "unknown",
	"int": "number", "int32": "number", "int64": "number", "float64": "number",
	"time.Time": "string", "json.RawMessage": "unknown", "blueprint.ID": "number | string", "ID": "number | string",
}

// translator turns Go types into TypeScript, one output file for each package it reaches.
type translator struct {
	root  string
	files map[string]*typeFile
	err   error
}

type typeFile struct {
	*source
	declared map[string]string
	uses     map[string]bool
}

// writeTypes translates every exported struct with JSON tags in dirs, and all that those refer to.
func writeTypes(root string, dirs []string, outDir string) error {
	tr := &translator{root: root, files: map[string]*typeFile{}}
	for _, dir := range dirs {
		file := tr.file(dir)
		for _, name := range file.order {
			if fields, ok := file.types[name].Type.(*ast.StructType); ok && ast.IsExported(name) && isTagged(fields) {
				tr.declare(file, name)
			}
		}
	}
	if tr.err != nil {
		return tr.err
	}
	for dir, file := range tr.files {
		if err := os.WriteFile(filepath.Join(outDir, path.Base(dir)+".ts"), []byte(file.text(dir)), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (file *typeFile) text(dir string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "// Code generated from %s by renderer/pack. DO NOT EDIT.\n", dir)
	for _, name := range slices.Sorted(maps.Keys(file.uses)) {
		fmt.Fprintf(&out, "import type * as %s from \"./%[1]s\";\n", name)
	}
	for _, name := range file.order {
		out.WriteString(file.declared[name])
	}
	return out.String()
}

func (tr *translator) file(dir string) *typeFile {
	if tr.files[dir] == nil {
		src, err := readSource(filepath.Join(tr.root, dir))
		if err != nil {
			tr.err, src = err, &source{}
		}
		tr.files[dir] = &typeFile{source: src, declared: map[string]string{}, uses: map[string]bool{}}
	}
	return tr.files[dir]
}

func (tr *translator) declare(file *typeFile, name string) {
	if _, seen := file.declared[name]; seen {
		return
	}
	file.declared[name] = "" // a type may refer to itself
	spec := file.types[name]
	if spec == nil {
		tr.err = fmt.Errorf("no TypeScript form for %s", name)
		return
	}
	definition := strings.Join(file.values[name], " | ")
	if definition == "" {
		definition = tr.translate(file, spec.Type)
	}
	file.declared[name] = fmt.Sprintf("\nexport type %s = %s;\n", name, definition)
}

func (tr *translator) translate(file *typeFile, expr ast.Expr) string {
	if builtin, ok := builtins[types.ExprString(expr)]; ok {
		return builtin
	}
	switch expr := expr.(type) {
	case *ast.Ident:
		tr.declare(file, expr.Name)
		return expr.Name
	case *ast.SelectorExpr:
		pkg := types.ExprString(expr.X)
		file.uses[pkg] = true
		tr.declare(tr.file(file.imports[pkg]), expr.Sel.Name)
		return pkg + "." + expr.Sel.Name
	case *ast.StarExpr:
		return tr.translate(file, expr.X) + " | null"
	case *ast.ArrayType:
		return "Array<" + tr.translate(file, expr.Elt) + ">"
	case *ast.MapType:
		return "globalThis.Record<string, " + tr.translate(file, expr.Value) + ">"
	case *ast.StructType:
		return tr.object(file, expr)
	}
	tr.err = fmt.Errorf("no TypeScript form for %s", types.ExprString(expr))
	return ""
}

func (tr *translator) object(file *typeFile, object *ast.StructType) string {
	var embedded, members strings.Builder
	for _, field := range object.Fields.List {
		name, options, _ := strings.Cut(jsonTag(field), ",")
		switch {
		case name == "" && len(field.Names) == 0:
			embedded.WriteString(strings.TrimSuffix(tr.translate(file, field.Type), " | null") + " & ")
		case name == "" || name == "-":
		case strings.Contains(options, "omit"):
			fmt.Fprintf(&members, "  %s?: %s;\n", name, strings.TrimSuffix(tr.translate(file, field.Type), " | null"))
		default:
			fmt.Fprintf(&members, "  %s: %s;\n", name, tr.translate(file, field.Type))
		}
	}
	return embedded.String() + "{\n" + members.String() + "}"
}

func isTagged(object *ast.StructType) bool {
	return slices.ContainsFunc(object.Fields.List, func(field *ast.Field) bool { return jsonTag(field) != "" })
}

func jsonTag(field *ast.Field) string {
	if field.Tag == nil {
		return ""
	}
	return reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json")
}
