package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

const module = "graft/"

// source is what one Go package declares.
type source struct {
	order   []string
	types   map[string]*ast.TypeSpec
	values  map[string][]string // the string constants of each type, quoted
	imports map[string]string   // the folder of each of our own packages, by name
}

func readSource(dir string) (*source, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	src := &source{types: map[string]*ast.TypeSpec{}, values: map[string][]string{}, imports: map[string]string{}}
	for _, name := range paths {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		ast.Inspect(file, src.collect)
	}
	return src, nil
}

func (src *source) collect(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.FuncDecl:
		return false
	case *ast.ImportSpec:
		imported, _ := strconv.Unquote(node.Path.Value) // the parser has checked it
		if dir, ours := strings.CutPrefix(imported, module); ours {
			src.imports[path.Base(dir)] = dir
		}
	case *ast.TypeSpec:
		src.types[node.Name.Name] = node
		src.order = append(src.order, node.Name.Name)
	case *ast.ValueSpec:
		typ, named := node.Type.(*ast.Ident)
		if named && len(node.Values) == 1 {
			if value, ok := node.Values[0].(*ast.BasicLit); ok && value.Kind == token.STRING {
				src.values[typ.Name] = append(src.values[typ.Name], value.Value)
			}
		}
	}
	return true
}
