package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

const (
	publicSource = `package public
import "example.test/m/internal/spec"
type Pool = spec.Pool
func New(name string) *Pool { return nil }
`
	internalSource = `package spec
type Pool struct { Name string; Taint *Taint; cache *Cache }
func (*Pool) Size() int { return 0 }
type Taint struct { Key string }
type Cache struct { Entries int }
`
)

// module writes the two packages, with one piece of text replaced. The second goes into the given folder.
func module(t *testing.T, folder, old, replacement string) string {
	dir := t.TempDir()
	public := strings.Replace(publicSource, "internal/spec", folder, 1)
	err := os.CopyFS(dir, fstest.MapFS{
		"go.mod":            {Data: []byte("module example.test/m\n\ngo 1.26\n")},
		"public/public.go":  {Data: []byte(strings.Replace(public, old, replacement, 1))},
		folder + "/spec.go": {Data: []byte(strings.Replace(internalSource, old, replacement, 1))},
	})
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// release records an API that exposes an internal package.
func release(t *testing.T) string {
	file := filepath.Join(t.TempDir(), "api.zip")
	if err := recordAPI(module(t, "internal/spec", "", ""), file, []string{"./public", "./internal/spec"}); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestAnInternalTypeInThePublicAPIFails(t *testing.T) {
	public, err := load(module(t, "internal/spec", "", ""), []string{"./public"})
	if err != nil {
		t.Fatal(err)
	}
	err = refuseInternalTypes(public)
	if err == nil || !strings.HasSuffix(err.Error(), "spec.Pool\n  example.test/m/internal/spec.Taint") {
		t.Fatalf("want an error that names Pool and Taint, got: %v", err)
	}
}

func TestOnlyAChangeThatWouldBreakAUserFails(t *testing.T) {
	file := release(t)
	for _, tc := range []struct{ name, old, replacement, want string }{
		{name: "a new field passes", old: "Name string", replacement: "Name, Zone string"},
		{name: "an internal type that nobody can reach may change", old: "Entries int", replacement: "Size string"},
		{name: "a new argument", old: "name string", replacement: "name, zone string", want: "public: New: changed"},
		{name: "a renamed field of an aliased type", old: "Name string", replacement: "Title string", want: "spec: Pool.Name: removed"},
		{name: "a renamed method of an aliased type", old: "Size()", replacement: "Count()", want: "spec: (*Pool).Size: removed"},
		{name: "a type that is no longer comparable", old: "Name string", replacement: "Name string; Zones []string", want: "spec: Pool: old is comparable"},
		{name: "a change in the type of an aliased type's field", old: "Key string", replacement: "Key int", want: "spec: Taint.Key: changed"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			err := checkAPI(module(t, "spec", tc.old, tc.replacement), file)
			if tc.want == "" && err != nil {
				t.Fatalf("want no error, got: %v", err)
			}
			if tc.want != "" && (err == nil || !strings.Contains(err.Error(), tc.want)) {
				t.Fatalf("want an error with %q, got: %v", tc.want, err)
			}
		})
	}
}
