// Package bootimage keeps a live cluster's boot image as new as its release, which OpenShift never does on a stamp.
package bootimage

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/installer"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/release"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/vhd"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// The tags that say what an image was made from.
const (
	sumTag    = names.TagPrefix + "-sha256"
	sourceTag = names.TagPrefix + "-source"
)

// Container holds the images' blobs, in the cluster's storage account.
const Container = "vhd"

// Blob names the blob of an image.
func Blob(serial int) string {
	if serial == 0 {
		return "rhcos.vhd"
	}
	return fmt.Sprintf("rhcos-%d.vhd", serial)
}

// Follower is one cluster's images, and the means to change them.
type Follower struct {
	schema.BootImage
	Stamp   *stamp.Client
	Cluster *cluster.Client
	// Status shows a line that replaces the last.
	Status func(string)
}

func (f Follower) names() names.Cluster { return names.Cluster(f.InfraID) }

func (f Follower) group() armid.GroupID { return f.Stamp.Group(f.ResourceGroup) }

func (f Follower) account(ctx context.Context) (*stamp.Account, error) {
	return f.Stamp.OpenAccount(ctx, f.group().Resource(armtype.StorageAccount, f.names().StorageAccount()))
}

// origin is what an image was made from.
type origin struct {
	// sum is the SHA-256 of the file, and empty for a blob that somebody else uploaded.
	sum, source string
}

func originOf(image spec.Image) origin {
	return origin{sum: image.SHA256, source: vhd.Fingerprint(cmp.Or(image.BlobURL, image.Source))}
}

func (f Follower) originOfNewest(ctx context.Context, newest stamp.BootImage) (origin, error) {
	if newest.Serial > 0 {
		return origin{sum: newest.Tags.Get(sumTag), source: newest.Tags.Get(sourceTag)}, nil
	}
	installed := originOf(f.Installed)
	if installed.sum != "" || f.Installed.BlobURL != "" {
		return installed, nil
	}
	account, err := f.account(ctx)
	if err != nil {
		return installed, err
	}
	mark, err := vhd.ReadMark(ctx, account.Container(Container).NewPageBlobClient(Blob(0)))
	installed.sum = mark.SHA256
	return installed, err
}

// facts is all that a Plan goes by.
type facts struct {
	cluster.BootImages
	stream installer.Artifacts
	images stamp.BootImages
	newest origin
	// ofVMs names, in lower case, the images that the group's VMs were made from.
	ofVMs []string
	// record is the live MachineConfiguration.
	record json.RawMessage
}

func (f Follower) gather(ctx context.Context) (found facts, err error) {
	found.BootImages, err = f.Cluster.BootImages(ctx)
	if err != nil {
		return found, err
	}
	found.stream, err = streamFor(release.Version(f.Release), found.BootImages)
	if err != nil {
		return found, cluster.RefusedError(fmt.Sprintf("image.followCluster: %s: %v", kube.BootImages, err))
	}
	found.record, err = f.Cluster.Read(ctx, kube.MachineConfiguration.Key)
	if err != nil {
		return found, err
	}
	found.images, err = f.Stamp.BootImages(ctx, f.group(), f.names(), stamp.Tags(f.Tags).Owner())
	if err != nil {
		return found, err
	}
	found.newest, err = f.originOfNewest(ctx, found.images.Newest())
	if err != nil {
		return found, err
	}
	type virtualMachine struct {
		Properties struct {
			StorageProfile struct{ ImageReference stamp.Reference }
		}
	}
	vms, err := stamp.List[virtualMachine](ctx, f.Stamp, string(f.group())+"/providers/"+armtype.VM)
	for _, vm := range vms {
		found.ofVMs = append(found.ofVMs, strings.ToLower(armid.Name(vm.Properties.StorageProfile.ImageReference.ID)))
	}
	return found, err
}

// streamFor keeps a cluster that was installed as OpenShift 4 on RHEL 9, as its nodes stay (machine-config-operator, pkg/osimagestream/streams.go).
func streamFor(installed release.Version, live cluster.BootImages) (installer.Artifacts, error) {
	var byRHEL map[string]json.RawMessage
	if live.Streams != "" {
		if err := json.Unmarshal([]byte(live.Streams), &byRHEL); err != nil {
			return installer.Artifacts{}, fmt.Errorf("its streams are unreadable: %w", err)
		}
	}
	key := fmt.Sprintf("rhel-%d", installed.Minor().RHCOS)
	if stream := byRHEL[key]; stream != nil {
		return installer.ParseStream(stream)
	}
	return installer.ParseStream([]byte(live.Stream))
}
