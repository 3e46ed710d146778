package installer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/ignition"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// Request is all that goes into a cluster's install assets.
type Request struct {
	manifest.Cluster
	// Manifests holds the user's own, by file name, and MirrorResources those of oc-mirror.
	Manifests, MirrorResources map[string]string
}

// Generate runs `create manifests`, our edits and `create ignition-configs`
// in a private folder, and leaves nothing on disk.
func (i Installer) Generate(ctx context.Context, r Request) (assets schema.InstallAssetsState, err error) {
	started := time.Now() // the earliest that the 24-hour certificates can date from
	w, err := newWorkspace()
	if err != nil {
		return assets, err
	}
	defer func() { err = errors.Join(err, w.Remove()) }()
	env, err := w.prepare(r)
	if err != nil {
		return assets, err
	}
	dir := folder(w.assets())
	if _, err := i.run(ctx, env, "create", "manifests", "--dir", string(dir)); err != nil {
		return assets, err
	}
	randomID, err := r.editManifests(dir)
	if err != nil {
		return assets, fmt.Errorf("editing the installer's manifests: %w", err)
	}
	if _, err := i.run(ctx, env, "create", "ignition-configs", "--dir", string(dir)); err != nil {
		return assets, err
	}
	assets, err = r.collect(dir, randomID)
	if err != nil {
		return assets, fmt.Errorf("reading the installer's output: %w", err)
	}
	assets.CreatedAt = started.UTC().Format(time.RFC3339)
	return assets, nil
}

func (r Request) collect(dir folder, randomID string) (assets schema.InstallAssetsState, _ error) {
	var state string
	for name, target := range map[string]*string{
		"bootstrap.ign":                 &assets.BootstrapIgnition,
		"master.ign":                    &assets.MasterIgnition,
		"worker.ign":                    &assets.WorkerIgnition,
		"metadata.json":                 &assets.Metadata,
		"auth/kubeconfig":               &assets.Kubeconfig,
		"auth/kubeadmin-password":       &assets.KubeadminPassword,
		".openshift_install_state.json": &state,
	} {
		data, err := dir.read(name)
		if err != nil {
			return assets, err
		}
		*target = string(data)
	}
	assets.KubeadminPassword = strings.TrimSpace(assets.KubeadminPassword)
	assets.Metadata = strings.ReplaceAll(assets.Metadata, randomID, r.InfraID)
	assets.RootCACertificate, assets.RootCAKey = rootCA(state)

	var metadata struct{ ClusterID string }
	if err := json.Unmarshal([]byte(assets.Metadata), &metadata); err != nil {
		return assets, fmt.Errorf("metadata.json: %w", err)
	}
	assets.ClusterID = metadata.ClusterID

	settings, err := r.Later()
	if err != nil {
		return assets, err
	}
	// The installer derives only some of them. The first ClusterSettings finds the others missing, and writes them.
	assets.Applied = manifest.Digests(settings)
	assets.Applied[schema.LiveManifestsKey] = "1"
	edited, err := r.editBootstrap([]byte(assets.BootstrapIgnition), randomID)
	assets.BootstrapIgnition = string(edited)
	return assets, err
}

func (r Request) editBootstrap(raw []byte, randomID string) ([]byte, error) {
	bootstrap, err := ignition.Parse(raw)
	if err != nil {
		return nil, err
	}
	// On 4.19 the manifests hold the only copies of the random ID. Other releases are unrecorded.
	bootstrap.ReplaceText(randomID, r.InfraID)
	configs, err := r.BootstrapConfigs()
	if err != nil {
		return nil, err
	}
	for _, config := range configs {
		bootstrap.Merge(config)
	}
	return bootstrap.Marshal()
}

// rootCA reads the installer's state file, the only place with the key before
// 4.19. That format is internal, so its absence fails only what needs the key.
func rootCA(state string) (certificate, key string) {
	var entries struct {
		RootCA struct{ CertRaw, KeyRaw []byte } `json:"*tls.RootCA"`
	}
	if json.Unmarshal([]byte(state), &entries) != nil {
		return "", ""
	}
	return string(entries.RootCA.CertRaw), string(entries.RootCA.KeyRaw)
}
