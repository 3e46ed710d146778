package config

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/text"
	"github.com/openshift-azurestack/openshift-azurestack/internal/userfile"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

const maxManifestBytes = 8 << 20

func (c *checker) manifests(cl *Cluster) {
	const path = "cluster.manifestsDir"
	if cl.ManifestsDir == "" {
		return
	}
	cl.Manifests = map[string]string{}
	subfolders, ok := c.readFolder(path, cl.ManifestsDir, "", cl.Manifests)
	if !ok {
		return
	}
	if len(subfolders) > 0 {
		c.warnf(path, "has the folders %s, which are not read", strings.Join(subfolders, ", "))
	}
	if len(cl.Manifests) == 0 {
		c.warnf(path, "%s holds no .yaml, .yml or .json file", cl.ManifestsDir)
	}
	c.parseFolder(path, cl.Manifests)
}

// mirrorResources takes what either version of oc-mirror writes, or the workspace around it.
func (c *checker) mirrorResources(cl *Cluster) {
	const path, signatures = "cluster.mirrorResourcesDir", "release-signatures"
	if cl.MirrorResourcesDir == "" {
		return
	}
	dir := text.ExpandHome(cl.MirrorResourcesDir)
	for _, inner := range []string{"working-dir", "cluster-resources"} {
		if info, err := os.Stat(filepath.Join(dir, inner)); err == nil && info.IsDir() {
			dir = filepath.Join(dir, inner)
		}
	}
	cl.MirrorResources = map[string]string{}
	subfolders, ok := c.readFolder(path, dir, "", cl.MirrorResources)
	if ok && slices.Contains(subfolders, signatures) {
		_, ok = c.readFolder(path, dir, signatures, cl.MirrorResources)
	}
	if !ok {
		return
	}
	objects := c.parseFolder(path, cl.MirrorResources)
	if len(objects) == 0 {
		c.failf(path, "%s holds no manifest; give the folder cluster-resources that oc-mirror wrote", cl.MirrorResourcesDir)
	}
	_, err := userfile.DigestMirrors(objects)
	c.ok(path, err)
	addSignatures(cl, objects)
}

// addSignatures lets a preview know that the release will be signed. The cluster gets the folder's own ConfigMap too.
func addSignatures(cl *Cluster, objects []userfile.Object) {
	for _, o := range objects {
		if !o.IsA(kube.ConfigMaps.Key) || cl.ReleaseImage == "" {
			continue
		}
		// Another ConfigMap has none.
		signatures, _ := parseSignatures(string(o.JSON))
		maps.DeleteFunc(signatures, func(key, signature string) bool {
			return !spec.UpdateTerms{Signatures: map[string]string{key: signature}}.Signs(cl.ReleaseImage)
		})
		if cl.ReleaseSignatures == nil && len(signatures) > 0 {
			cl.ReleaseSignatures = map[string]string{}
		}
		maps.Copy(cl.ReleaseSignatures, signatures)
	}
}

// readFolder adds the manifests of a folder, or of one within it, to files.
func (c *checker) readFolder(path, dir, within string, files map[string]string) (subfolders []string, ok bool) {
	// A path that is cleaned no longer looks like a URL, and its login would not be masked in an error.
	folder := text.ExpandHome(dir)
	if within != "" {
		folder = filepath.Join(folder, within)
	}
	entries, err := os.ReadDir(folder)
	if !c.ok(path, err) {
		return nil, false
	}
	total := 0
	for _, entry := range entries {
		name := filepath.Join(within, entry.Name())
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			subfolders = append(subfolders, name)
		}
		if entry.IsDir() || !isManifestName(entry.Name()) {
			continue
		}
		files[name], err = text.ReadFile(filepath.Join(dir, name))
		if !c.ok(path, err) {
			return nil, false
		}
		total += len(files[name])
		if total > maxManifestBytes || len(files) > maxEntries {
			c.failf(path, "holds more than the limit of %d files or %d MiB", maxEntries, maxManifestBytes>>20)
			return nil, false
		}
	}
	return subfolders, true
}

// isManifestName passes over what macOS and Emacs leave beside a file.
func isManifestName(name string) bool {
	isLitter := strings.HasPrefix(name, "._") || strings.HasPrefix(name, ".#")
	return !isLitter && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
}

func (c *checker) parseFolder(path string, files map[string]string) []userfile.Object {
	folder, problems := userfile.Parse(files)
	for _, err := range problems {
		c.problems.Add(path, err)
	}
	for _, name := range folder.Kustomizations {
		c.warnf(path, "%s is left out, since kustomize is not run; the other files are applied as they are", name)
	}
	return folder.Objects
}
