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
		paths = append(paths, publicPath(pkg))
	}
	current, err := load(dir, paths)
	if err != nil {
		return err
	}
	if err := refuseInternalTypes(current); err != nil {
		return err
	}
	exposed := exposedTypes(recorded)
	var breaks []string
	for _, old := range recorded {
		now := slices.IndexFunc(current, func(pkg *types.Package) bool { return pkg.Path() == publicPath(old) })
		for _, change := range apidiff.Changes(old, current[now]).Changes {
			name := subject.FindStringSubmatch(change.Message)
			hidden := isInternal(old) && name != nil && !exposed[old.Path()][name[1]]
			if !change.Compatible && !hidden && !isOnlyAMove(change) {
				breaks = append(breaks, old.Name()+": "+change.Message)
			}
		}
	}
	if len(breaks) > 0 {
		return fmt.Errorf("these changes break the API in %s:\n  %s", file, strings.Join(breaks, "\n  "))
	}
	return nil
}

// publicPath is where a recorded package is now. One that a release exposed while it was internal has been made public.
func publicPath(recorded *types.Package) string {
	return strings.Replace(recorded.Path(), "/internal/", "/", 1)
}

// isOnlyAMove reports whether a type differs only in that a package has been made public. No program could name the old one.
func isOnlyAMove(change apidiff.Change) bool {
	_, both, changed := strings.Cut(change.Message, ": changed from ")
	from, to, _ := strings.Cut(both, " to ")
	return changed && strings.ReplaceAll(from, "/internal/", "/") == to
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
