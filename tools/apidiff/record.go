package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"os"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

// recordAPI writes a zip with the export data of each public package.
func recordAPI(dir, file string, public []string) error {
	loaded, err := load(dir, public)
	if err != nil {
		return err
	}
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, pkg := range loaded {
		entry, err := archive.Create(pkg.Path())
		if err != nil {
			return err
		}
		// With an empty file set, it holds no path of this machine.
		if err := gcexportdata.Write(entry, token.NewFileSet(), pkg); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(file, data.Bytes(), 0o644)
}

func readAPI(file string) ([]*types.Package, error) {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	defer archive.Close()
	var recorded []*types.Package
	for _, entry := range archive.File {
		data, err := entry.Open()
		if err != nil {
			return nil, err
		}
		pkg, err := gcexportdata.Read(data, token.NewFileSet(), map[string]*types.Package{}, entry.Name)
		if err := errors.Join(err, data.Close()); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		recorded = append(recorded, pkg)
	}
	return recorded, nil
}

func load(dir string, patterns []string) ([]*types.Package, error) {
	found, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes}, patterns...)
	if err != nil {
		return nil, err
	}
	var loaded []*types.Package
	for _, pkg := range found {
		if len(pkg.Errors) > 0 {
			return nil, fmt.Errorf("%s does not load: %w", pkg.ID, pkg.Errors[0])
		}
		loaded = append(loaded, pkg.Types)
	}
	return loaded, nil
}
