package arm

import (
	"cmp"
	"crypto/rsa"
	"reflect"
	"regexp"
	"strings"

	"golang.org/x/crypto/ssh"
)

// VM is a virtual machine. It has none of the fields that a stamp lacks:
// zones, identity, userData, deleteOption.
type VM struct {
	Envelope
	Properties struct {
		Provisioned
		VMID            string `json:"vmId,omitempty"`
		AvailabilitySet *Ref   `json:"availabilitySet,omitempty"`
		HardwareProfile struct {
			VMSize string `json:"vmSize"`
		} `json:"hardwareProfile"`
		NetworkProfile struct {
			Interfaces []Ref `json:"networkInterfaces"`
		} `json:"networkProfile"`
		OSProfile      OSProfile `json:"osProfile"`
		StorageProfile struct {
			Image     Ref            `json:"imageReference"`
			OSDisk    AttachedDisk   `json:"osDisk"`
			DataDisks []AttachedDisk `json:"dataDisks"`
		} `json:"storageProfile"`
		Diagnostics struct {
			Boot struct {
				Enabled    bool   `json:"enabled"`
				StorageURI string `json:"storageUri"`
			} `json:"bootDiagnostics"`
		} `json:"diagnosticsProfile,omitzero"`
	} `json:"properties"`
}

// OSProfile is what a VM is told at its first boot.
type OSProfile struct {
	ComputerName  string `json:"computerName"`
	AdminUsername string `json:"adminUsername"`
	AdminPassword string `json:"adminPassword,omitempty"`
	CustomData    []byte `json:"customData,omitempty"`
	Linux         struct {
		NoPassword bool `json:"disablePasswordAuthentication"`
		SSH        struct {
			PublicKeys []struct {
				Path    string `json:"path"`
				KeyData string `json:"keyData"`
			} `json:"publicKeys"`
		} `json:"ssh,omitzero"`
	} `json:"linuxConfiguration"`
}

// AttachedDisk is an OS or data disk of a VM.
type AttachedDisk struct {
	LUN          *int   `json:"lun,omitempty"`
	Name         string `json:"name"`
	OSType       string `json:"osType,omitempty"`
	CreateOption string `json:"createOption"`
	Caching      string `json:"caching,omitempty"`
	DiskSizeGB   int    `json:"diskSizeGB,omitempty"`
	Managed      struct {
		ID          string `json:"id,omitempty"`
		AccountType string `json:"storageAccountType,omitempty"`
	} `json:"managedDisk"`
}

var computerName = regexp.MustCompile(`^[a-zA-Z0-9][-a-zA-Z0-9.]{0,63}$`)

func (v *VM) state() *string { return &v.Properties.ProvisioningState }

func (v *VM) holds() []string {
	p := v.Properties
	ids := appendRefs(nil, p.AvailabilitySet)
	for _, nic := range p.NetworkProfile.Interfaces {
		ids = append(ids, nic.ID)
	}
	for _, disk := range append([]AttachedDisk{p.StorageProfile.OSDisk}, p.StorageProfile.DataDisks...) {
		if disk.Managed.ID != "" {
			ids = append(ids, disk.Managed.ID)
		}
	}
	return ids
}

func (v *VM) admit(c *Cloud, old Resource) *Error {
	p := &v.Properties
	offered, found := sizeOf(p.HardwareProfile.VMSize)
	switch {
	case !found:
		return invalid("The value %s provided for the VM size is not valid.", p.HardwareProfile.VMSize)
	case p.StorageProfile.OSDisk.Managed.AccountType == premium && !offered.premium:
		return conflict("OperationNotAllowed", "Size %s does not support premium storage.", offered.Name)
	case len(p.NetworkProfile.Interfaces) != 1 || c.NICOf(v) == nil:
		return invalid("The emulator's VMs have one NIC.")
	case p.Diagnostics.Boot.Enabled && v.diagnosticsAccount(c) == nil:
		return invalid("Boot diagnostics need the blob endpoint of a standard storage account.")
	}
	if err := v.admitDataDisks(c); err != nil {
		return err
	}
	if previous, ok := old.(*VM); ok {
		return v.admitUpdate(c, previous)
	}
	if other := c.VMOf(c.NICOf(v)); other != nil {
		return bad("NicInUse", "The NIC is used by %s.", other.ID)
	}
	if set := p.AvailabilitySet; set != nil {
		found := Get[*AvailabilitySet](c, set.ID)
		if found == nil || found.SKU.Name != "Aligned" || !strings.EqualFold(GroupOf(set.ID), GroupOf(v.ID)) {
			return conflict("OperationNotAllowed", "A VM with managed disks needs an Aligned availability set in its own group.")
		}
		// MicrosoftDocs/azure-stack-docs, azure-stack/user/troubleshoot-vm-known-issues.md.
		if c.host.HostUnderUpdate && found.Properties.FaultDomains == 3 {
			return conflict("FabricVmPlacementErrorUnsupportedFaultDomainSize", "The VM cannot be placed in three fault domains.")
		}
	}
	return cmp.Or(p.OSProfile.admit(), v.admitOSDisk(c), c.checkBasicPools(c.NICOf(v), v), c.checkRoom(v))
}

func (v *VM) size() size {
	found, _ := sizeOf(v.Properties.HardwareProfile.VMSize)
	return found
}

func (v *VM) admitUpdate(c *Cloud, previous *VM) *Error {
	p, was := &v.Properties, previous.Properties
	if p.OSProfile.CustomData == nil { // a GET leaves these out, so a PUT may
		p.OSProfile.CustomData, p.OSProfile.AdminPassword = was.OSProfile.CustomData, was.OSProfile.AdminPassword
	}
	p.StorageProfile.OSDisk.Managed.ID = was.StorageProfile.OSDisk.Managed.ID
	switch {
	case !reflect.DeepEqual(p.OSProfile, was.OSProfile):
		return immutable("osProfile")
	case !p.StorageProfile.Image.Is(was.StorageProfile.Image.ID):
		return immutable("imageReference")
	case (p.AvailabilitySet == nil) != (was.AvailabilitySet == nil) || p.AvailabilitySet != nil && !p.AvailabilitySet.Is(was.AvailabilitySet.ID):
		return immutable("availabilitySet")
	case p.StorageProfile.OSDisk != was.StorageProfile.OSDisk || !p.NetworkProfile.Interfaces[0].Is(was.NetworkProfile.Interfaces[0].ID):
		return conflict("OperationNotAllowed", "The OS disk and the NIC cannot change.")
	case p.HardwareProfile != was.HardwareProfile:
		return c.admitResize(v)
	}
	return nil
}

func (o OSProfile) admit() *Error {
	switch {
	case !computerName.MatchString(o.ComputerName) || oneOf(o.AdminUsername, "", "root", "admin", "user", "test"):
		return invalid("The computer name or the admin user name is not allowed.")
	case len(o.CustomData) > 65535:
		return invalid("Custom data is limited to 87380 characters of base64.")
	case o.Linux.NoPassword && len(o.Linux.SSH.PublicKeys) == 0 || !o.Linux.NoPassword && o.AdminPassword == "":
		return invalid("A Linux VM needs a password or an SSH key.")
	}
	for _, entry := range o.Linux.SSH.PublicKeys {
		var public *rsa.PublicKey
		if parsed, _, _, _, err := ssh.ParseAuthorizedKey([]byte(entry.KeyData)); err == nil {
			if withKey, ok := parsed.(ssh.CryptoPublicKey); ok {
				public, _ = withKey.CryptoPublicKey().(*rsa.PublicKey)
			}
		}
		if public == nil || public.N.BitLen() < 2048 || entry.Path != "/home/"+o.AdminUsername+"/.ssh/authorized_keys" {
			return invalid("An SSH key must be RSA of 2048 bits or more, in the admin's authorized_keys.")
		}
	}
	return nil
}

func (v *VM) admitOSDisk(c *Cloud) *Error {
	storage := &v.Properties.StorageProfile
	image, disk := Get[*Image](c, storage.Image.ID), v.newDisk(storage.OSDisk)
	switch {
	case image == nil || stateOf(image) != Succeeded:
		return dangling(storage.Image.ID)
	case storage.OSDisk.CreateOption != "FromImage" || storage.OSDisk.DiskSizeGB < image.Properties.StorageProfile.OSDisk.DiskSizeGB:
		return invalid("The OS disk comes FromImage, and is no smaller than the image.")
	case c.resources[key(disk.ID)] != nil:
		return conflict("ConflictingUserInput", "Disk %s already exists. Only CreateOption.Attach is supported for it.", disk.Name)
	}
	storage.OSDisk.Managed.ID = disk.ID
	return cmp.Or(disk.admit(c, nil), c.checkQuota(nil, disk))
}

// newDisk takes none of the VM's tags, since a stamp is not known to pass them on.
func (v *VM) newDisk(attached AttachedDisk) *Disk {
	disk := &Disk{SKU: SKU{Name: attached.Managed.AccountType}}
	disk.Envelope = Envelope{ID: GroupOf(v.ID) + "/providers/" + TypeDisk + "/" + attached.Name, Name: attached.Name, Type: TypeDisk, Location: v.Location}
	disk.Properties.ProvisioningState, disk.Properties.DiskSizeGB = Succeeded, attached.DiskSizeGB
	disk.Properties.CreationData.CreateOption = attached.CreateOption
	return disk
}

// createDisks makes those that come with a VM.
func (c *Cloud) createDisks(v *VM) {
	storage := v.Properties.StorageProfile
	for _, attached := range append([]AttachedDisk{storage.OSDisk}, storage.DataDisks...) {
		if c.resources[key(attached.Managed.ID)] == nil {
			disk := v.newDisk(attached)
			assignSerial(disk, nil)
			c.resources[key(disk.ID)] = disk
		}
	}
}

func (v *VM) finalize(c *Cloud) { delete(c.power, v.Properties.VMID) }

func (v *VM) decorate(c *Cloud) {
	v.Properties.ProvisioningState = c.shownState(v)
	v.Properties.OSProfile.CustomData, v.Properties.OSProfile.AdminPassword = nil, ""
	if set := v.Properties.AvailabilitySet; set != nil {
		name := strings.LastIndex(set.ID, "/")
		set.ID = set.ID[:name] + strings.ToUpper(set.ID[name:])
	}
}

func (v *VM) diagnosticsAccount(c *Cloud) *Account {
	for _, account := range All[*Account](c) {
		if account.Properties.PrimaryEndpoints["blob"] == v.Properties.Diagnostics.Boot.StorageURI && account.SKU.Name == standard {
			return account
		}
	}
	return nil
}
