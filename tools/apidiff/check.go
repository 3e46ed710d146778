package main

import (
	"fmt"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
)

// subject finds the type in the start of a change's message, such as "Pool.Name: removed" or "(*Pool).Size: removed".
var subject = regexp.MustCompile(`^(?:\(\*)?(\w+)`)

// checkAPI fails with every change that would break a program written against the recorded API.
func checkAPI(dir, file string) error {
	asRecorded, err := readAPI(file, nil)
	if err != nil {
		return err
	}
	exposed := exposedTypes(asRecorded)
	recorded, err := readAPI(file, slices.Collect(maps.Keys(exposed)))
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
	if err := refuseInternalTypes(current); err != nil {
		return err
	}
	var breaks []string
	for i, old := range recorded {
		now := slices.IndexFunc(current, func(pkg *types.Package) bool { return pkg.Path() == old.Path() })
		for _, change := range apidiff.Changes(old, current[now]).Changes {
			name := subject.FindStringSubmatch(change.Message)
			hidden := isInternal(asRecorded[i]) && name != nil && !exposed[asRecorded[i].Path()][name[1]]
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

// refuseInternalTypes fails if a user would need a type that they can neither import nor read about.
func refuseInternalTypes(public []*types.Package) error {
	var found []string
	for path, names := range exposedTypes(public) {
		for name := range names {
			found = append(found, path+"."+name)
		}
	}
	if len(found) == 0 {
		return nil
	}
	slices.Sort(found)
	return fmt.Errorf("the public API exposes these internal types:\n  %s", strings.Join(found, "\n  "))
}
