package main

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/analysis"
)

// Vet's own check, composites, looks only at structs from other packages.
var positionalLiteral = &analysis.Analyzer{
	Name: "positionalliteral",
	Doc:  "reports a struct literal without field names",
	Run: func(pass *analysis.Pass) (any, error) {
		for _, file := range pass.Files {
			for node := range ast.Preorder(file) {
				if literal, ok := node.(*ast.CompositeLit); ok && len(literal.Elts) > 0 {
					checkLiteral(pass, literal)
				}
			}
		}
		return nil, nil
	},
}

func checkLiteral(pass *analysis.Pass, literal *ast.CompositeLit) {
	t := pass.TypesInfo.TypeOf(literal).Underlying()
	// An element of a list of pointers may leave out its type.
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem().Underlying()
	}
	fields, isStruct := t.(*types.Struct)
	_, isNamed := literal.Elts[0].(*ast.KeyValueExpr)
	if !isStruct || isNamed {
		return
	}
	fix := analysis.SuggestedFix{Message: "Name the fields"}
	for i, value := range literal.Elts {
		fix.TextEdits = append(fix.TextEdits, analysis.TextEdit{Pos: value.Pos(), End: value.Pos(), NewText: []byte(fields.Field(i).Name() + ": ")})
	}
	pass.Report(analysis.Diagnostic{Pos: literal.Pos(), Message: "this literal does not name its fields", SuggestedFixes: []analysis.SuggestedFix{fix}})
}
