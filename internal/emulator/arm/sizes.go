package arm

import (
	"slices"
	"strconv"
	"strings"
)

// size is a VM size. As on a stamp, its listing does not say whether it takes premium disks.
type size struct {
	Name             string `json:"name"`
	NumberOfCores    int    `json:"numberOfCores"`
	MemoryInMB       int    `json:"memoryInMB"`
	MaxDataDiskCount int    `json:"maxDataDiskCount"`
	OSDiskSizeInMB   int    `json:"osDiskSizeInMB"`
	premium          bool
}

func offer(name string, cores int, gib float64, disks int, premium bool) size {
	return size{Name: "Standard_" + name, NumberOfCores: cores, MemoryInMB: int(gib * 1024), MaxDataDiskCount: disks, OSDiskSizeInMB: 1047552, premium: premium}
}

// sizes are the current series of Microsoft's list for Azure Stack Hub. It has no Dsv3.
var sizes = []size{
	offer("DS1_v2", 1, 3.5, 4, true), offer("DS2_v2", 2, 7, 8, true), offer("DS3_v2", 4, 14, 16, true),
	offer("DS4_v2", 8, 28, 32, true), offer("DS5_v2", 16, 56, 64, true), offer("DS11_v2", 2, 14, 8, true),
	offer("DS12_v2", 4, 28, 16, true), offer("DS13_v2", 8, 56, 32, true), offer("DS14_v2", 16, 112, 64, true),
	offer("D2_v2", 2, 7, 8, false), offer("D3_v2", 4, 14, 16, false), offer("D4_v2", 8, 28, 32, false),
	offer("F2s_v2", 2, 4, 4, true), offer("F4s_v2", 4, 8, 8, true), offer("F8s_v2", 8, 16, 16, true),
	offer("F16s_v2", 16, 32, 32, true), offer("F32s_v2", 32, 64, 32, true), offer("F64s_v2", 64, 128, 32, true),
	offer("A2_v2", 2, 4, 4, false), offer("A4_v2", 4, 8, 8, false), offer("A8_v2", 8, 16, 16, false),
	offer("D2_v3", 2, 8, 4, false), offer("D4_v3", 4, 16, 8, false), offer("D8_v3", 8, 32, 16, false),
	offer("E2_v3", 2, 16, 4, false), offer("E4_v3", 4, 32, 8, false), offer("E8_v3", 8, 64, 16, false),
	// A stamp has one model of GPU, but may list others too (MicrosoftDocs/azure-stack-docs, user/gpu-vms-about.md).
	offer("NC6s_v3", 6, 112, 12, true), offer("NC4as_T4_v3", 4, 28, 8, true), offer("NC8as_T4_v3", 8, 56, 16, true),
	offer("NV4as_v4", 4, 14, 4, true),
}

func sizeOf(name string) (size, bool) {
	i := slices.IndexFunc(sizes, func(s size) bool { return strings.EqualFold(s.Name, name) })
	if i < 0 {
		return size{}, false
	}
	return sizes[i], true
}

type capability struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type resourceSKU struct {
	ResourceType string              `json:"resourceType"`
	Name         string              `json:"name"`
	Locations    []string            `json:"locations"`
	LocationInfo []map[string]string `json:"locationInfo"`
	Capabilities []capability        `json:"capabilities"`
}

// skus is the list that the installer validates against.
func (c *Cloud) skus() (list []resourceSKU) {
	for _, s := range sizes {
		list = append(list, resourceSKU{
			ResourceType: "virtualMachines",
			Name:         s.Name,
			Locations:    []string{c.host.Region},
			LocationInfo: []map[string]string{{"location": c.host.Region}},
			Capabilities: []capability{
				{Name: "vCPUsAvailable", Value: strconv.Itoa(s.NumberOfCores)},
				{Name: "MemoryGB", Value: strconv.FormatFloat(float64(s.MemoryInMB)/1024, 'g', -1, 64)},
				{Name: "PremiumIO", Value: map[bool]string{true: "True", false: "False"}[s.premium]},
				{Name: "HyperVGenerations", Value: "V1"},
				{Name: "CpuArchitectureType", Value: "x64"},
			},
		})
	}
	return list
}
