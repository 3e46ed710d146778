package config

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/openshift-azurestack/openshift-azurestack/internal/text"
)

const maxManifestBytes = 8 << 20

func (c *checker) manifests(cl *Cluster) {
	const path = "cluster.manifestsDir"
	if cl.ManifestsDir == "" {
		return
	}
	entries, err := os.ReadDir(text.ExpandHome(cl.ManifestsDir))
	if !c.ok(path, err) {
		return
	}
	cl.Manifests = map[string]string{}
	total := 0
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))) {
			continue
		}
		document, err := text.ReadFile(filepath.Join(cl.ManifestsDir, name))
		if !c.ok(path, err) {
			return
		}
		if err := checkManifest(document); err != nil {
			c.problems.Addf(path, "%s %v", name, err)
		}
		total += len(document)
		if total > maxManifestBytes || len(cl.Manifests) == maxEntries {
			c.failf(path, "holds more than the limit of %d files or %d MiB", maxEntries, maxManifestBytes>>20)
			return
		}
		cl.Manifests[name] = document
	}
	if len(cl.Manifests) == 0 {
		c.failf(path, "%s holds no .yaml, .yml or .json file", cl.ManifestsDir)
	}
}

// checkManifest quotes nothing: a manifest may be a Secret.
func checkManifest(document string) error {
	decoder, objects := yaml.NewDecoder(strings.NewReader(document)), 0
	for {
		var object *struct {
			APIVersion string `yaml:"apiVersion"`
			Kind       string
		}
		switch err := decoder.Decode(&object); {
		case errors.Is(err, io.EOF) && objects == 1:
			return nil
		case errors.Is(err, io.EOF) && objects > 1:
			return errors.New("holds several objects, of which bootstrap would apply one; give each a file")
		case err != nil || object != nil && (object.APIVersion == "" || object.Kind == ""):
			return errors.New("is not a manifest with an apiVersion and a kind")
		case object != nil:
			objects++
		}
	}
}
