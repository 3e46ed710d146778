package bootimage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/installer"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/vhd"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Plan is what it takes to follow the cluster. With an Upload it holds nothing else, since the rest depends on the new image.
type Plan struct {
	// Upload is the image to make, or nil. Serial is the one that it gets.
	Upload *spec.Image
	Serial int
	// Patches go to the cluster.
	Patches []manifest.Object
	// Unused holds the images that nothing names, and those that have failed.
	Unused stamp.BootImages
	Notes  []string
}

// Plan looks, and changes nothing. A RefusedError says why the cluster cannot be followed.
func (f Follower) Plan(ctx context.Context) (Plan, error) {
	found, err := f.gather(ctx)
	if err != nil {
		return Plan{}, err
	}
	return f.decide(found)
}

func (f Follower) decide(found facts) (plan Plan, _ error) {
	// A node may not boot from an image that is newer than the cluster.
	if found.Updating {
		return Plan{Notes: []string{"image.followCluster: waits for the update that is under way; run `pulumi up` when that is over"}}, nil
	}
	wanted, err := f.wanted(found.stream)
	if err != nil {
		return plan, err
	}
	newest := found.images.Newest()
	isStreams := found.newest.sum != "" && slices.Contains(found.stream.SHA256, found.newest.sum)
	if !found.newest.is(wanted) && (!isStreams || wanted.SHA256 != found.stream.AzureStack.SHA256) {
		plan = Plan{Upload: &wanted, Serial: newest.Serial + 1}
		if wanted.SHA256 == "" || !slices.Contains(found.stream.SHA256, wanted.SHA256) {
			plan.Notes = append(plan.Notes, fmt.Sprintf("image: new VMs will boot from a file that image.sha256 does not show to be RHCOS %s, that of %s. "+
				"Give a newer one only together with its upgrade, or after it", found.stream.Build, found.Release))
		}
		return plan, nil
	}
	current := f.names().BootImage(newest.Serial)
	inUse, others := slices.Clone(found.ofVMs), []string(nil)
	for _, machine := range found.Machines {
		inUse = append(inUse, manifest.ImageOf(machine.Spec))
	}
	for _, set := range found.Sets {
		image := manifest.ImageOf(set.Spec.Template.Spec)
		inUse = append(inUse, image)
		switch _, own := f.names().BootImageSerial(image); {
		case image == current:
		case own && manifest.IsOurMachineSet(set):
			patch, err := manifest.SetBootImage(set, current)
			if err != nil {
				return plan, err
			}
			plan.Patches = append(plan.Patches, patch)
		default:
			others = append(others, set.Name)
		}
	}
	for _, image := range found.images {
		spared := image.Serial == newest.Serial || image.Serial == 0 && f.KeepInstalled
		if !spared && !slices.Contains(inUse, strings.ToLower(image.Name)) {
			plan.Unused = append(plan.Unused, image)
		}
	}
	switch {
	case !isStreams:
		plan.Notes = append(plan.Notes, fmt.Sprintf("image.followCluster: new VMs boot from an image that is not known to be the cluster's RHCOS %s, so that is not recorded. "+
			"Fetch %s, and give it as image.source with the image.sha256 %s", found.stream.Build, found.stream.AzureStack.Source, found.stream.AzureStack.SHA256))
	case len(others) > 0:
		plan.Notes = append(plan.Notes, fmt.Sprintf("image.followCluster: the boot image is not recorded, since MachineSets that this stack did not make have another: %s. Give them the image %s",
			strings.Join(others, ", "), current))
	case found.Release.AtLeast("4.22") && found.record != nil:
		return plan, plan.record(found)
	}
	return plan, nil
}

// wanted is the stack file's image, or else the stream's.
func (f Follower) wanted(stream installer.Artifacts) (spec.Image, error) {
	switch given := f.Given; {
	case given.SHA256 != "" && slices.Contains(stream.AzureSHA256, given.SHA256):
		return given, cluster.RefusedError("image.sha256: " + vhd.ErrAzureArtifact.Error())
	case given.Source != "" || given.BlobURL != "":
		return given, nil
	case stream.AzureStack.Source == "":
		return given, cluster.RefusedError("image.source: is required with image.followCluster, since the cluster's stream has no azurestack image for x86_64")
	default:
		return spec.Image{Source: stream.AzureStack.Source, SHA256: cmp.Or(given.SHA256, stream.AzureStack.SHA256)}, nil
	}
}

// is goes by the checksum if one is asked for, so that a file which has only moved is not uploaded again.
func (o origin) is(image spec.Image) bool {
	if image.SHA256 != "" {
		return o.sum == image.SHA256
	}
	return o.source == originOf(image).source
}

func (p *Plan) record(found facts) error {
	record, err := manifest.BootImageRecord(found.stream.Build)
	if err != nil {
		return err
	}
	fields, err := manifest.Differences(found.record, record.JSON)
	if len(fields) > 0 {
		p.Patches = append(p.Patches, record)
	}
	return err
}
