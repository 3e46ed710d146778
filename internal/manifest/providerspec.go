package manifest

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	operatorv1 "github.com/openshift/api/operator/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// ProviderSpecOf returns what a Machine, or a set's template, says of its VM. It is empty if that is unreadable.
func ProviderSpecOf(machine machinev1.MachineSpec) (spec machinev1.AzureMachineProviderSpec) {
	if value := machine.ProviderSpec.Value; value != nil {
		_ = json.Unmarshal(value.Raw, &spec) // the Machine API makes no VM from it either
	}
	return spec
}

// SameHardware reports whether two machines have the same size, disks and subnet. Only a new VM gets others.
func SameHardware(a, b machinev1.MachineSpec) bool {
	hardware := func(machine machinev1.MachineSpec) string {
		spec := ProviderSpecOf(machine)
		var facts strings.Builder
		fmt.Fprintln(&facts, spec.VMSize, spec.OSDisk.DiskSizeGB, spec.OSDisk.ManagedDisk.StorageAccountType, spec.Subnet)
		for _, disk := range spec.DataDisks {
			fmt.Fprintln(&facts, disk.Lun, disk.DiskSizeGB, disk.ManagedDisk.StorageAccountType)
		}
		return facts.String()
	}
	return strings.EqualFold(hardware(a), hardware(b))
}

// ImageOf returns the name of a machine's image, in lower case.
func ImageOf(machine machinev1.MachineSpec) string {
	return strings.ToLower(path.Base(ProviderSpecOf(machine).Image.ResourceID))
}

// WithBootImage returns a providerSpec with another of a cluster's own images. It leaves one that names somebody else's.
func WithBootImage(providerSpec string, cluster names.Cluster, image string) string {
	var machine machinev1.AzureMachineProviderSpec
	if json.Unmarshal([]byte(providerSpec), &machine) != nil {
		return providerSpec
	}
	folder, former := path.Split(machine.Image.ResourceID)
	if _, own := cluster.BootImageSerial(former); !own {
		return providerSpec
	}
	machine.Image.ResourceID = folder + image
	encoded, _ := json.Marshal(machine) // API types always encode
	return string(encoded)
}

// SetBootImage returns the patch that gives a live set another image from the same group.
func SetBootImage(live machinev1.MachineSet, image string) (Object, error) {
	id := path.Join(path.Dir(ProviderSpecOf(live.Spec.Template.Spec).Image.ResourceID), image)
	value, err := json.Marshal(map[string]map[string]string{"image": {"resourceID": id}})
	if err != nil {
		return Object{}, err
	}
	var set machinev1.MachineSet
	set.Spec.Template.Spec.ProviderSpec.Value = &runtime.RawExtension{Raw: value}
	return newObject(kube.MachineSets.Named(live.Name), set)
}

// BootImageRecord tells a cluster of 4.22 or later which build of RHCOS its new nodes boot from.
// On a stamp it would otherwise assume the one that it was installed with, and in time refuse to upgrade.
func BootImageRecord(build string) (Object, error) {
	var config operatorv1.MachineConfiguration
	config.Spec.BootImageSkewEnforcement = operatorv1.BootImageSkewEnforcementConfig{
		Mode:   operatorv1.BootImageSkewEnforcementConfigModeManual,
		Manual: operatorv1.ClusterBootImageManual{Mode: operatorv1.ClusterBootImageSpecModeRHCOSVersion, RHCOSVersion: build},
	}
	return newObject(kube.MachineConfiguration, config, orNull("spec", "bootImageSkewEnforcement", "manual", "ocpVersion"))
}
