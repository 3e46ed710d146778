// Command apidiff fails if the module in the current folder breaks a recorded API.
//
// It runs the library behind golang.org/x/exp/cmd/apidiff. That command succeeds whatever it finds,
// and cannot follow a type that the first release exposed from an internal package, and that is public now.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
)

const usage = `usage: apidiff FILE...                   compares with the API recorded in each file
       apidiff -record FILE PACKAGE...   records the API of these public packages`

func main() {
	record := flag.String("record", "", "the `file` to write")
	flag.Usage = func() { fmt.Fprintln(os.Stderr, usage) }
	flag.Parse()
	if err := run(*record, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(record string, args []string) error {
	if len(args) == 0 {
		return errors.New(usage)
	}
	if record != "" {
		return recordAPI(".", record, args)
	}
	var failures []error
	for _, file := range args {
		failures = append(failures, checkAPI(".", file))
	}
	return errors.Join(failures...)
}
