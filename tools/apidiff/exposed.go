package main

import (
	"go/types"
	"slices"
	"strings"
)

// exposure holds type names by the path of their internal package.
type exposure map[string]map[string]bool

func isInternal(pkg *types.Package) bool {
	return slices.Contains(strings.Split(pkg.Path(), "/"), "internal")
}

// exposedTypes finds the module's internal types that a user of the public packages can get hold of.
func exposedTypes(packages []*types.Package) exposure {
	w := walker{seen: map[types.Type]bool{}, found: exposure{}}
	for _, pkg := range packages {
		if isInternal(pkg) {
			continue
		}
		w.public = pkg
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				w.walk(object.Type())
			}
		}
	}
	return w.found
}

type walker struct {
	public *types.Package
	seen   map[types.Type]bool
	found  exposure
}

func (w *walker) walk(t types.Type) {
	t = types.Unalias(t)
	if w.seen[t] {
		return
	}
	w.seen[t] = true
	switch t := t.(type) {
	case *types.Named:
		w.walkNamed(t)
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() || field.Embedded() {
				w.walk(field.Type())
			}
		}
	case *types.Interface:
		for method := range t.Methods() {
			w.walk(method.Type())
		}
	case *types.Signature:
		w.walk(t.Params())
		w.walk(t.Results())
	case *types.Tuple:
		for variable := range t.Variables() {
			w.walk(variable.Type())
		}
	case *types.Map:
		w.walk(t.Key())
		w.walk(t.Elem())
	case interface{ Elem() types.Type }: // a pointer, slice, array or channel
		w.walk(t.Elem())
	}
}

func (w *walker) walkNamed(t *types.Named) {
	for argument := range t.TypeArgs().Types() {
		w.walk(argument)
	}
	if pkg := t.Obj().Pkg(); pkg != nil && isInternal(pkg) {
		// Another module's internal types are not ours to keep.
		parent, _, _ := strings.Cut(pkg.Path(), "/internal")
		if !strings.HasPrefix(w.public.Path()+"/", parent+"/") {
			return
		}
		if w.found[pkg.Path()] == nil {
			w.found[pkg.Path()] = map[string]bool{}
		}
		w.found[pkg.Path()][t.Obj().Name()] = true
	}
	w.walk(t.Underlying())
	for method := range t.Methods() {
		if method.Exported() {
			w.walk(method.Type())
		}
	}
}
