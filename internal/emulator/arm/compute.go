package arm

import (
	"bytes"
	"encoding/binary"
	"net/url"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/blob"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
)

// AvailabilitySet spreads VMs over hosts.
type AvailabilitySet struct {
	Envelope
	SKU        SKU `json:"sku"`
	Properties struct {
		FaultDomains  int   `json:"platformFaultDomainCount"`
		UpdateDomains int   `json:"platformUpdateDomainCount"`
		VMs           []Ref `json:"virtualMachines,omitempty"`
	} `json:"properties"`
}

func (*AvailabilitySet) state() *string { return nil }

func (s *AvailabilitySet) admit(_ *Cloud, old Resource) *Error {
	p := &s.Properties
	if previous, ok := old.(*AvailabilitySet); ok && previous.Properties.FaultDomains != p.FaultDomains {
		return immutable("platformFaultDomainCount")
	}
	p.VMs = nil
	if p.FaultDomains < 1 || p.FaultDomains > 3 || p.UpdateDomains < 1 || p.UpdateDomains > 20 {
		return invalid("A set has 1 to 3 fault domains and 1 to 20 update domains.")
	}
	return nil
}

func (s *AvailabilitySet) decorate(c *Cloud) {
	for _, vm := range All[*VM](c) {
		if vm.Properties.AvailabilitySet.Is(s.ID) {
			s.Properties.VMs = append(s.Properties.VMs, Ref{ID: strings.ToUpper(vm.ID)})
		}
	}
}

// Image is a managed image, copied from a page blob on the stamp.
type Image struct {
	Envelope
	Properties struct {
		Provisioned
		Generation     string `json:"hyperVGeneration"`
		StorageProfile struct {
			OSDisk struct {
				OSType      string `json:"osType"`
				OSState     string `json:"osState"`
				BlobURI     string `json:"blobUri"`
				AccountType string `json:"storageAccountType,omitempty"`
				DiskSizeGB  int    `json:"diskSizeGB,omitempty"`
			} `json:"osDisk"`
		} `json:"storageProfile"`
	} `json:"properties"`
}

func (i *Image) state() *string { return &i.Properties.ProvisioningState }

func (i *Image) admit(c *Cloud, old Resource) *Error {
	disk := &i.Properties.StorageProfile.OSDisk
	if previous, ok := old.(*Image); ok {
		if previous.Properties.StorageProfile.OSDisk.BlobURI != disk.BlobURI {
			return immutable("storageProfile")
		}
		return nil
	}
	if i.Properties.Generation != "V1" || disk.OSType == "" || disk.OSState != "Generalized" {
		return invalid("An image is generation V1 and generalized, and has an OS type.")
	}
	source, err := url.Parse(disk.BlobURI)
	if err != nil || !strings.HasSuffix(source.Host, ".blob."+c.host.Suffix) {
		return invalid("The source blob must be on this stamp.")
	}
	b, found := c.host.Blobs.Stat(source)
	if !found || b.Type != blob.Page {
		return invalid("The source %s is not a page blob.", disk.BlobURI)
	}
	size := b.Size - 512
	footer := c.host.Blobs.ReadAt(b, size, 512)
	if !bytes.HasPrefix(footer, []byte("conectix")) || binary.BigEndian.Uint32(footer[60:]) != 2 ||
		binary.BigEndian.Uint64(footer[48:]) != uint64(size) || size%(1<<20) != 0 {
		return bad("InvalidVhd", "The source must be a fixed-size VHD of a whole number of MiB.")
	}
	if string(c.host.Blobs.ReadAt(b, 510, 2)) != rhcos.BootSignature {
		return bad("InvalidVhd", "The source has no boot sector.")
	}
	disk.DiskSizeGB = int((size + 1<<30 - 1) >> 30)
	return nil
}
