// Command preview-summary says in a few lines what a preview would do. It reads the file that Pulumi's --event-log wrote.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/openshift-azurestack/openshift-azurestack/internal/summary"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "preview-summary:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 1 {
		return errors.New("usage: preview-summary EVENT-LOG")
	}
	events, err := os.Open(args[0])
	if err != nil {
		return err
	}
	defer events.Close()
	preview, err := summary.Read(events)
	if err != nil {
		return err
	}
	_, err = fmt.Print("\n", preview)
	return err
}
