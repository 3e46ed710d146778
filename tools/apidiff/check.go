package main

import (
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
)

// subject finds the type in the start of a change's message, such as "Pool.Name: removed" or "(*Pool).Size: removed".
var subject = regexp.MustCompile(`^(?:\(\*)?(\w+)`)

// checkAPI fails with every change that would break a program written against the recorded API.
func checkAPI(dir, file string) error {
	recorded, err := readAPI(file)
	if err != nil {
		return err
	}
	var paths []string
	for _, pkg := range recorded {
		paths = append(paths, pkg.Path())
	}
	current, err := load(dir, paths)
	if err != nil {
		return err
	}
	exposed := exposedTypes(recorded)
	var breaks []string
	for _, old := range recorded {
		i := slices.IndexFunc(current, func(pkg *types.Package) bool { return pkg.Path() == old.Path() })
		for _, change := range apidiff.Changes(old, current[i]).Changes {
			name := subject.FindStringSubmatch(change.Message)
			hidden := isInternal(old) && name != nil && !exposed[old.Path()][name[1]]
			if !change.Compatible && !hidden {
				breaks = append(breaks, old.Name()+": "+change.Message)
			}
		}
	}
	if len(breaks) > 0 {
		return fmt.Errorf("these changes break the API in %s:\n  %s", file, strings.Join(breaks, "\n  "))
	}
	return nil
}
