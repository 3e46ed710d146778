package installer

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

// folder is the installer's asset folder.
type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func (f folder) read(name string) ([]byte, error) { return os.ReadFile(f.path(name)) }

func (f folder) write(name string, data []byte) error { return os.WriteFile(f.path(name), data, 0o600) }

func (f folder) writeYAML(name string, object any) error {
	data, err := yaml.Marshal(object)
	if err != nil {
		return err
	}
	return f.write(name, data)
}

// manifest reads a file whole, so that an edit keeps the fields that we do not know.
func (f folder) manifest(name string) (*unstructured.Unstructured, error) {
	data, err := f.read(name)
	if err != nil {
		return nil, err
	}
	var manifest unstructured.Unstructured
	if err := yaml.Unmarshal(data, &manifest); err != nil {
		return nil, fmt.Errorf("%s is not a Kubernetes manifest", name)
	}
	return &manifest, nil
}

func (f folder) field(name string, path ...string) (string, error) {
	manifest, err := f.manifest(name)
	if err != nil {
		return "", err
	}
	value, _, _ := unstructured.NestedString(manifest.Object, path...)
	if value == "" {
		return "", fmt.Errorf("%s has no %v", name, path)
	}
	return value, nil
}

func (f folder) edit(name string, change func(fields map[string]any) error) error {
	manifest, err := f.manifest(name)
	if err != nil {
		return err
	}
	if err := change(manifest.Object); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return f.writeYAML(name, manifest)
}

func (f folder) glob(patterns ...string) (names []string) {
	for _, pattern := range patterns {
		matches, _ := fs.Glob(os.DirFS(string(f)), pattern) // fails only for a malformed pattern
		names = append(names, matches...)
	}
	return names
}

func (f folder) remove(patterns ...string) (err error) {
	for _, name := range f.glob(patterns...) {
		err = errors.Join(err, os.RemoveAll(f.path(name)))
	}
	return err
}

func (f folder) replaceText(old, replacement string) error {
	for _, name := range f.glob("manifests/*", "openshift/*") {
		data, err := f.read(name)
		if err == nil && bytes.Contains(data, []byte(old)) {
			err = f.write(name, bytes.ReplaceAll(data, []byte(old), []byte(replacement)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
