// Command plain is a tool for `go vet -vettool`. It holds the two rules of our style that golangci-lint has no linter for.
package main

import "golang.org/x/tools/go/analysis/unitchecker"

func main() { unitchecker.Main(hiddenStatement, positionalLiteral) }
