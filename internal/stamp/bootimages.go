package stamp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// BootImage is one of a cluster's managed images.
type BootImage struct {
	Resource
	// Serial is zero for the install's.
	Serial int
}

// Usable is false of an image that is being made or deleted, or has failed.
func (i BootImage) Usable() bool {
	state := i.Properties.ProvisioningState
	return state == "" || strings.EqualFold(state, "Succeeded")
}

// BootImages holds a cluster's, oldest first.
type BootImages []BootImage

// BootImages lists those of a cluster's images that carry an owner's ID.
func (c *Client) BootImages(ctx context.Context, group armid.GroupID, cluster names.Cluster, owner string) (images BootImages, _ error) {
	if owner == "" {
		return nil, nil
	}
	listed, err := List[Resource](ctx, c, string(group)+"/providers/"+armtype.Image)
	if IsNotFound(err) {
		return nil, nil
	}
	for _, image := range listed {
		if serial, named := cluster.BootImageSerial(image.Name); named && image.Tags.Owner() == owner {
			images = append(images, BootImage{Resource: image, Serial: serial})
		}
	}
	slices.SortFunc(images, func(a, b BootImage) int { return cmp.Compare(a.Serial, b.Serial) })
	return images, err
}

// Newest returns the one for new VMs. It is empty if there is none.
func (images BootImages) Newest() BootImage {
	for _, image := range slices.Backward(images) {
		if image.Usable() {
			return image
		}
	}
	return BootImage{}
}
