package installer

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/openshift-azurestack/openshift-azurestack/internal/release"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

var versionLine = regexp.MustCompile(`(?m)^.*?\sv?(\d+\.\d+\.\d+\S*)\s*$`)

// Release asks the installer what it installs.
func (i Installer) Release(ctx context.Context) (release.Version, error) {
	output, err := i.run(ctx, nil, "version")
	if err != nil {
		return "", err
	}
	match := versionLine.FindSubmatch(output)
	if match == nil {
		return "", fmt.Errorf("cluster.installer: `%s version` printed no release; is it openshift-install?", i.Path)
	}
	return release.Version(match[1]), nil
}

// Artifacts are the RHCOS images of an installer's release.
type Artifacts struct {
	AzureStack spec.Image
	// Build names that image's RHCOS, and SHA256 identifies it, whether or not it is unpacked.
	Build  string
	SHA256 []string
	// AzureSHA256 identifies the image for public Azure, however its file is named.
	AzureSHA256 []string
}

// Artifacts reads the installer's CoreOS stream.
func (i Installer) Artifacts(ctx context.Context) (Artifacts, error) {
	output, err := i.run(ctx, nil, "coreos", "print-stream-json")
	if err != nil {
		return Artifacts{}, err
	}
	artifacts, err := ParseStream(output)
	if err != nil {
		return artifacts, fmt.Errorf("cluster.installer: %w", err)
	}
	return artifacts, nil
}

// ParseStream reads a CoreOS stream, as an installer prints it and as a cluster keeps it.
func ParseStream(document []byte) (Artifacts, error) {
	type disk struct {
		Location           string `json:"location"`
		SHA256             string `json:"sha256"`
		UncompressedSHA256 string `json:"uncompressed-sha256"`
	}
	var stream struct {
		Architectures map[string]struct {
			Artifacts map[string]struct {
				Release string
				Formats map[string]struct{ Disk disk }
			}
		}
	}
	if err := json.Unmarshal(document, &stream); err != nil {
		return Artifacts{}, fmt.Errorf("its CoreOS stream is unreadable: %w", err)
	}
	artifacts := stream.Architectures["x86_64"].Artifacts
	stack, azure := artifacts["azurestack"].Formats["vhd.gz"].Disk, artifacts["azure"].Formats["vhd.gz"].Disk
	return Artifacts{
		AzureStack:  spec.Image{Source: stack.Location, SHA256: stack.SHA256},
		Build:       artifacts["azurestack"].Release,
		SHA256:      []string{stack.SHA256, stack.UncompressedSHA256},
		AzureSHA256: []string{azure.SHA256, azure.UncompressedSHA256},
	}, nil
}
