package main

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"
)

func TestOnlyADeclarationThatIsTestedMayStandInAnIf(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), hiddenStatement, "hidden")
}

func TestAStructLiteralNamesItsFields(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), positionalLiteral, "positional")
}
