package openshift

import (
	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// armBody is a request that creates a resource.
type armBody[P any] struct {
	Location   string            `json:"location"`
	Tags       map[string]string `json:"tags"`
	Properties P                 `json:"properties"`
}

type ipConfiguration struct {
	Name       string `json:"name"`
	Properties struct {
		Allocation string            `json:"privateIPAllocationMethod"`
		Subnet     stamp.Reference   `json:"subnet"`
		Pools      []stamp.Reference `json:"loadBalancerBackendAddressPools"`
	} `json:"properties"`
}

type nicProperties struct {
	IPConfigurations []ipConfiguration `json:"ipConfigurations"`
	SecurityGroup    stamp.Reference   `json:"networkSecurityGroup,omitzero"`
}

func bootstrapNIC(in spec.Bootstrap, region string) armBody[nicProperties] {
	ip := ipConfiguration{Name: "pipConfig"}
	ip.Properties.Allocation = "Dynamic"
	ip.Properties.Subnet.ID = in.SubnetID
	for _, pool := range in.PoolIDs {
		ip.Properties.Pools = append(ip.Properties.Pools, stamp.Reference{ID: pool})
	}
	return armBody[nicProperties]{region, in.Tags, nicProperties{[]ipConfiguration{ip}, stamp.Reference{ID: in.SecurityGroupID}}}
}

type publicKey struct {
	Path    string `json:"path"`
	KeyData string `json:"keyData"`
}

type vmProperties struct {
	AvailabilitySet stamp.Reference `json:"availabilitySet"`
	Hardware        struct {
		VMSize string `json:"vmSize"`
	} `json:"hardwareProfile"`
	Network struct {
		Interfaces []stamp.Reference `json:"networkInterfaces"`
	} `json:"networkProfile"`
	OS struct {
		ComputerName string `json:"computerName"`
		AdminUser    string `json:"adminUsername"`
		CustomData   []byte `json:"customData"`
		Linux        struct {
			NoPassword bool `json:"disablePasswordAuthentication"`
			SSH        struct {
				PublicKeys []publicKey `json:"publicKeys"`
			} `json:"ssh"`
		} `json:"linuxConfiguration"`
	} `json:"osProfile"`
	Storage struct {
		Image  stamp.Reference `json:"imageReference"`
		OSDisk struct {
			Name         string `json:"name"`
			OSType       string `json:"osType"`
			CreateOption string `json:"createOption"`
			SizeGB       int    `json:"diskSizeGB"`
			Managed      struct {
				Type string `json:"storageAccountType"`
			} `json:"managedDisk"`
		} `json:"osDisk"`
	} `json:"storageProfile"`
	Diagnostics struct {
		Boot struct {
			Enabled    bool   `json:"enabled"`
			StorageURI string `json:"storageUri"`
		} `json:"bootDiagnostics"`
	} `json:"diagnosticsProfile"`
}

func bootstrapVM(in spec.Bootstrap, region, nicID, blobEndpoint string, shim []byte) armBody[vmProperties] {
	var p vmProperties
	p.AvailabilitySet.ID = in.AvailabilitySetID
	p.Hardware.VMSize = in.VMSize
	p.Network.Interfaces = []stamp.Reference{{ID: nicID}}
	p.OS.ComputerName, p.OS.AdminUser, p.OS.CustomData = in.Name, spec.AdminUser, shim
	p.OS.Linux.NoPassword = true
	p.OS.Linux.SSH.PublicKeys = []publicKey{{spec.AuthorizedKeysPath, in.SSHPublicKey}}
	p.Storage.Image.ID = in.ImageID
	disk := &p.Storage.OSDisk
	disk.Name, disk.OSType, disk.CreateOption = names.OSDisk(in.Name), "Linux", "FromImage"
	disk.SizeGB, disk.Managed.Type = spec.BootstrapDiskGB, spec.BootstrapDiskType
	p.Diagnostics.Boot.Enabled, p.Diagnostics.Boot.StorageURI = true, blobEndpoint
	return armBody[vmProperties]{region, in.Tags, p}
}
