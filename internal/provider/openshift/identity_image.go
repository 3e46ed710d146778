package openshift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/installer"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/vhd"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// currentImage follows the stack file until the cluster's image exists. After that, a source is needed only if the blob is lost.
func currentImage(ctx context.Context, c *stamp.Client, s identityStep, facts spec.IdentityState, live bool) (spec.Image, error) {
	frozen, given := facts.Image, s.In.Image
	group, cluster := c.Group(facts.ResourceGroup), names.Cluster(facts.InfraID)
	switch {
	case given.Source == "" || frozen.Source == "":
	case vhd.SameFile(frozen.Source, given.Source):
		frozen.Source = given.Source // it may have a renewed SAS
	case live && !s.In.FollowImage:
		uploaded, err := isUploaded(ctx, s.Call, group.Resource(armtype.StorageAccount, cluster.StorageAccount()))
		if err != nil || !uploaded {
			return given, err
		}
	}
	if sameImage(s.Old.Image, given) || live && s.In.FollowImage {
		return frozen, nil
	}
	image, err := stamp.Find[stamp.Resource](ctx, c, group.Resource(armtype.Image, cluster.Image()))
	if err != nil {
		return frozen, err
	}
	if live || image != nil && !image.Failed() {
		s.Warn("image: has no effect once the cluster's image exists, unless image.followCluster is set; nodes take their OS from the cluster's release")
		return frozen, nil
	}
	return resolveImage(ctx, s.In)
}

func sameImage(a, b spec.Image) bool {
	return vhd.SameFile(a.Source, b.Source) && a.SHA256 == b.SHA256 && a.BlobURL == b.BlobURL
}

func resolveImage(ctx context.Context, in schema.Identity) (spec.Image, error) {
	artifacts, err := installer.Installer{Path: in.Installer}.Artifacts(ctx)
	switch image := in.Image; {
	case err != nil:
		return image, err
	case image.SHA256 != "" && slices.Contains(artifacts.AzureSHA256, image.SHA256):
		return image, fmt.Errorf("image.sha256: %w", vhd.ErrAzureArtifact)
	case image.Source != "" || image.BlobURL != "":
		return image, nil
	case artifacts.AzureStack.Source == "":
		return image, errors.New("image.source: is required, since this installer's stream has no azurestack image for x86_64")
	default:
		return spec.Image{Source: artifacts.AzureStack.Source, SHA256: cmp.Or(image.SHA256, artifacts.AzureStack.SHA256)}, nil
	}
}
