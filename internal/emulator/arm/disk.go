package arm

import (
	"slices"
	"strings"
)

const maxDiskGB = 1023

// Disk is a managed disk. It outlives its VM.
type Disk struct {
	Envelope
	SKU        SKU            `json:"sku"`
	ManagedBy  string         `json:"managedBy,omitempty"`
	Properties DiskProperties `json:"properties"`
}

// DiskProperties are those of a disk or a snapshot.
type DiskProperties struct {
	Provisioned
	UniqueID     string `json:"uniqueId,omitempty"`
	CreationData struct {
		CreateOption string `json:"createOption"`
		SourceID     string `json:"sourceResourceId,omitempty"`
	} `json:"creationData"`
	DiskSizeGB int `json:"diskSizeGB"`
}

func (d *Disk) state() *string { return &d.Properties.ProvisioningState }

func (d *Disk) admit(*Cloud, Resource) *Error {
	if !oneOf(d.SKU.Name, standard, premium) || d.Properties.DiskSizeGB < 1 || d.Properties.DiskSizeGB > maxDiskGB {
		return invalid("A disk is %s or %s, and of 1 to %d GB.", standard, premium, maxDiskGB)
	}
	d.ManagedBy = ""
	return nil
}

func (d *Disk) decorate(c *Cloud) {
	isDisk := func(id string) bool { return strings.EqualFold(id, d.ID) }
	for _, vm := range All[*VM](c) {
		if slices.ContainsFunc(vm.holds(), isDisk) {
			d.ManagedBy = vm.ID
		}
	}
}

// Snapshot is a copy of a disk, which it outlives.
type Snapshot struct {
	Envelope
	SKU        SKU            `json:"sku,omitzero"`
	Properties DiskProperties `json:"properties"`
}

func (s *Snapshot) state() *string { return &s.Properties.ProvisioningState }

func (s *Snapshot) admit(c *Cloud, old Resource) *Error {
	from := s.Properties.CreationData
	if previous, ok := old.(*Snapshot); ok {
		if from != previous.Properties.CreationData {
			return immutable("creationData")
		}
		return nil
	}
	source := Get[*Disk](c, from.SourceID)
	if from.CreateOption != "Copy" || source == nil {
		return invalid("A snapshot is a Copy of a disk that exists.")
	}
	s.Properties.DiskSizeGB = source.Properties.DiskSizeGB
	return nil
}
