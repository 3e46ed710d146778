package main

import (
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/analysis"
)

var hiddenStatement = &analysis.Analyzer{
	Name: "hiddenstatement",
	Doc:  "reports an if or a switch whose first statement does more than declare what it tests",
	Run: func(pass *analysis.Pass) (any, error) {
		for _, file := range pass.Files {
			for node := range ast.Preorder(file) {
				switch s := node.(type) {
				case *ast.IfStmt:
					checkInit(pass, s, s.Init, s.Cond)
				case *ast.SwitchStmt:
					checkInit(pass, s, s.Init, nil)
				}
			}
		}
		return nil, nil
	},
}

// checkInit takes no condition for a switch, whose cases do the testing.
func checkInit(pass *analysis.Pass, statement, init ast.Stmt, condition ast.Expr) {
	if init == nil {
		return
	}
	assignment, assigns := init.(*ast.AssignStmt)
	if assigns && assignment.Tok == token.DEFINE && (condition == nil || testsAny(pass, condition, assignment.Lhs)) {
		return
	}
	pass.Reportf(statement.Pos(), "a statement is hidden here; give it a line of its own")
}

func testsAny(pass *analysis.Pass, condition ast.Expr, variables []ast.Expr) bool {
	for node := range ast.Preorder(condition) {
		used, isName := node.(*ast.Ident)
		for _, variable := range variables {
			if isName && pass.TypesInfo.Uses[used] == pass.TypesInfo.ObjectOf(variable.(*ast.Ident)) {
				return true
			}
		}
	}
	return false
}
