// Prints the definitions of each Go file named, according to go/ast: one line of JSON a file.
// After --program, it prints each whole program.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"sort"
	"strings"
)

type definition struct {
	Kind   string   `json:"kind"`
	Parent string   `json:"parent"`
	Name   string   `json:"name"`
	Code   string   `json:"code"`
	Calls  []string `json:"calls"`
}

func main() {
	paths, judge := os.Args[1:], func(path string) any { return definitions(path) }
	if len(paths) > 0 && paths[0] == "--program" {
		paths, judge = paths[1:], program
	}
	for _, path := range paths {
		if err := json.NewEncoder(os.Stdout).Encode(judge(path)); err != nil {
			log.Fatal(err)
		}
	}
}

// definitions is nil for a file that does not parse. An empty file stands for a missing one.
func definitions(path string) []definition {
	found := []definition{}
	if info, err := os.Stat(path); err == nil && info.Size() == 0 {
		return found
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			found = append(found, function(node))
			return false
		case *ast.TypeSpec:
			found = append(found, definition{Kind: kindOf(node), Name: node.Name.Name, Calls: []string{}})
		}
		return true
	})
	return found
}

func kindOf(spec *ast.TypeSpec) string {
	switch spec.Type.(type) {
	case *ast.StructType:
		return "CLASS"
	case *ast.InterfaceType:
		return "INTERFACE"
	}
	return "TYPE_ALIAS"
}

func function(declaration *ast.FuncDecl) definition {
	found := definition{Kind: "FUNCTION", Name: declaration.Name.Name, Calls: []string{}}
	if declaration.Recv != nil {
		receiver := strings.TrimLeft(types.ExprString(declaration.Recv.List[0].Type), "*")
		found.Parent, _, _ = strings.Cut(receiver, "[")
	}
	var code strings.Builder
	ast.Inspect(declaration, func(node ast.Node) bool {
		code.WriteString(spelling(node))
		if call, isCall := node.(*ast.CallExpr); isCall {
			found.Calls = append(found.Calls, calledNames(call)...)
		}
		return true
	})
	found.Code = code.String()
	return found
}

func calledNames(call *ast.CallExpr) []string {
	switch callee := call.Fun.(type) {
	case *ast.SelectorExpr:
		return []string{callee.Sel.Name}
	case *ast.Ident:
		if _, isCast := types.Universe.Lookup(callee.Name).(*types.TypeName); !isCast {
			return []string{callee.Name}
		}
	}
	return nil
}

func spelling(node ast.Node) string {
	switch node := node.(type) {
	case nil, *ast.ParenExpr:
		return ""
	case *ast.Ident:
		return node.Name + " "
	case *ast.BasicLit:
		return node.Value
	case *ast.BinaryExpr:
		return node.Op.String()
	case *ast.UnaryExpr:
		return node.Op.String()
	case *ast.AssignStmt:
		return node.Tok.String()
	case *ast.IncDecStmt:
		return node.Tok.String()
	case *ast.BranchStmt:
		return node.Tok.String()
	case *ast.GenDecl:
		return node.Tok.String()
	case *ast.CallExpr:
		return fmt.Sprint("call", len(node.Args), node.Ellipsis.IsValid())
	case *ast.BlockStmt:
		return fmt.Sprint("block", len(node.List))
	}
	return fmt.Sprintf("%T", node)
}

// program is nil for a file that does not parse. Only `init` and variables that call have an order.
func program(path string) any {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	var free, inits, variables []string
	for _, declaration := range file.Decls {
		switch declaration := declaration.(type) {
		case *ast.FuncDecl:
			if declaration.Name.Name == "init" {
				inits = append(inits, tree(declaration))
			} else {
				free = append(free, tree(declaration))
			}
		case *ast.GenDecl:
			for position, spec := range declaration.Specs {
				code := declaration.Tok.String() + tree(spec)
				value, isValue := spec.(*ast.ValueSpec)
				switch {
				case declaration.Tok == token.CONST && (value.Values == nil || strings.Contains(code, "iota ")):
					free = append(free, fmt.Sprint(position, code))
				case isValue && declaration.Tok == token.VAR && calls(value):
					variables = append(variables, code)
				default:
					free = append(free, code)
				}
			}
		}
	}
	sort.Strings(free)
	return fmt.Sprint(free, inits, variables)
}

func calls(spec *ast.ValueSpec) (found bool) {
	ast.Inspect(spec, func(node ast.Node) bool {
		_, isCall := node.(*ast.CallExpr)
		_, isFunction := node.(*ast.FuncLit)
		found = found || isCall
		return !isFunction
	})
	return found
}

// tree spells a node with its nesting. An interface's methods have no order.
func tree(root ast.Node) string {
	var children []string
	ast.Inspect(root, func(node ast.Node) bool {
		if _, isEmpty := node.(*ast.EmptyStmt); node != root && node != nil && !isEmpty {
			children = append(children, tree(node))
		}
		return node == root
	})
	switch root := root.(type) {
	case *ast.ParenExpr:
		return children[0]
	case *ast.InterfaceType:
		children = children[:0]
		for _, method := range root.Methods.List {
			children = append(children, tree(method))
		}
		sort.Strings(children)
	}
	return fmt.Sprint("(", spelling(root), children, ")")
}
