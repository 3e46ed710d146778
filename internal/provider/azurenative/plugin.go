// Package azurenative serves the azure-native SDKs' resources at the API
// versions of a stamp, which the stock plugin cannot drive.
package azurenative

import (
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// Plugin returns the azure-native package, with one resource for each row of the table of ARM types.
func Plugin() provider.Plugin {
	resources := map[string]provider.Resource{}
	locks, special := &parentLocks{}, specialCases(&vmBatch{})
	for _, row := range armtype.All() {
		if row.Token == "" {
			continue
		}
		k := &kind{Type: row, hooks: special[row.Name], locks: locks}
		if row.Guard == armtype.NeverLost {
			k.mayLose = keepFoundation
		}
		resources[row.Token] = k
	}
	return provider.Plugin{
		Name:      "azure-native",
		Version:   schema.AzureNativeVersion,
		OnStamp:   true,
		Resources: resources,
		Functions: map[string]provider.Function{schema.FunctionCompareVMs: provider.NewFunction(compareVMs)},
	}
}

// specialCases holds what a few types need beyond their row.
func specialCases(batch *vmBatch) map[string]hooks {
	return map[string]hooks{
		armtype.ResourceGroup: {delete: deleteGroup},
		armtype.NIC:           {spare: moveNIC, delete: deleteNIC},
		armtype.Disk:          {mayCreate: refuseNewDisk, spare: spareDisk, mayLose: keepData, delete: deleteDisk},
		armtype.Zone:          {delete: deleteZone},
		armtype.VM: {
			mayCreate:  refuseLateMaster,
			spare:      spareVM,
			mayLose:    keepMaster,
			prepare:    batch.prepareVM,
			finish:     labelDisk,
			mayRewrite: neverStarted,
			await:      awaitVM,
			judge:      (*provider.Call).JudgeVMWrite,
			delete:     deleteVM,
		},
	}
}
