package installer

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"

	"golang.org/x/mod/semver"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// Minor versions of OpenShift 4.
const (
	oldestMinor   = 16
	recordedMinor = 19
	// standardMinor is the first whose cloud provider config says "standard".
	standardMinor = 19
)

var (
	versionLine   = regexp.MustCompile(`(?m)^.*?\sv?(\d+\.\d+\.\d+\S*)\s*$`)
	majorAndMinor = regexp.MustCompile(`^(\d+)\.(\d+)\.`)
)

// Release is an OpenShift version, such as "4.19.12".
type Release string

// compare orders the release against 4.<minor>, ignoring its patch level.
func (r Release) compare(minor int) int {
	match := majorAndMinor.FindStringSubmatch(string(r))
	if match == nil {
		return -1
	}
	gotMajor, _ := strconv.Atoi(match[1])
	gotMinor, _ := strconv.Atoi(match[2])
	if gotMajor != 4 {
		return gotMajor - 4
	}
	return gotMinor - minor
}

// Before reports whether the release is older than another.
func (r Release) Before(other Release) bool {
	return semver.Compare("v"+string(r), "v"+string(other)) < 0
}

// Supported reports whether the release is 4.16 or later.
func (r Release) Supported() bool { return r.compare(oldestMinor) >= 0 }

// Recorded reports whether this release's installer is the one that our edits were checked against.
func (r Release) Recorded() bool { return r.compare(recordedMinor) == 0 }

// LoadBalancerSKU returns the SKU that the release's own installer uses.
func (r Release) LoadBalancerSKU() string {
	if r.compare(standardMinor) >= 0 {
		return names.Standard
	}
	return names.Basic
}

// Release asks the installer what it installs.
func (i Installer) Release(ctx context.Context) (Release, error) {
	output, err := i.run(ctx, nil, "version")
	if err != nil {
		return "", err
	}
	match := versionLine.FindSubmatch(output)
	if match == nil {
		return "", fmt.Errorf("cluster.installer: `%s version` printed no release; is it openshift-install?", i.Path)
	}
	return Release(match[1]), nil
}

// Artifacts are the RHCOS images of an installer's release.
type Artifacts struct {
	AzureStack spec.Image
	// AzureSHA256 identifies the image for public Azure, however its file is named.
	AzureSHA256 []string
}

// Artifacts reads the installer's CoreOS stream.
func (i Installer) Artifacts(ctx context.Context) (Artifacts, error) {
	output, err := i.run(ctx, nil, "coreos", "print-stream-json")
	if err != nil {
		return Artifacts{}, err
	}
	return parseStream(output)
}

func parseStream(document []byte) (Artifacts, error) {
	type disk struct {
		Location           string `json:"location"`
		SHA256             string `json:"sha256"`
		UncompressedSHA256 string `json:"uncompressed-sha256"`
	}
	var stream struct {
		Architectures map[string]struct {
			Artifacts map[string]struct {
				Formats map[string]struct{ Disk disk }
			}
		}
	}
	if err := json.Unmarshal(document, &stream); err != nil {
		return Artifacts{}, fmt.Errorf("cluster.installer: its CoreOS stream is unreadable: %w", err)
	}
	artifacts := stream.Architectures["x86_64"].Artifacts
	stack, azure := artifacts["azurestack"].Formats["vhd.gz"].Disk, artifacts["azure"].Formats["vhd.gz"].Disk
	return Artifacts{
		AzureStack:  spec.Image{Source: stack.Location, SHA256: stack.SHA256},
		AzureSHA256: []string{azure.SHA256, azure.UncompressedSHA256},
	}, nil
}
