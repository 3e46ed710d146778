package components

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// VolumeSurveyArgs says whose volumes to count.
type VolumeSurveyArgs struct {
	API           ClusterAPI
	ResourceGroup string
	InfraID       string
	OwnerID       pulumi.StringInput
}

type volumeSurveyInputs struct {
	API                    apiInputs
	ResourceGroup, InfraID string
	OwnerID                pulumi.StringInput
	Label                  bool
}

func (volumeSurveyInputs) ElementType() reflect.Type { return reflect.TypeFor[spec.VolumeSurvey]() }

// SurveyVolumes returns the "count" and the "sizeGB" of a cluster's volumes once the cluster is ready.
// Except in a preview, it also tags each with its owner and its reclaim policy, which a destroy goes by.
func SurveyVolumes(ctx *pulumi.Context, args VolumeSurveyArgs, ready *ClusterReady, providers *Providers) pulumi.IntMapOutput {
	inputs := pulumi.ToOutput(volumeSurveyInputs{
		API:           args.API.inputs(),
		ResourceGroup: args.ResourceGroup,
		InfraID:       args.InfraID,
		OwnerID:       args.OwnerID,
		Label:         !ctx.DryRun(),
	})
	volumes := pulumi.All(inputs, ready.ID()).ApplyT(func(values []any) (map[string]int, error) {
		var found spec.Volumes
		err := ctx.Invoke(spec.FunctionSurveyVolumes, values[0], &found, pulumi.Provider(providers.OpenShift))
		return map[string]int{"count": found.Count, "sizeGB": found.SizeGB}, err
	})
	// The numbers hold nothing of the kubeconfig that went in.
	plain, _ := pulumi.Unsecret(volumes).(pulumi.IntMapOutput)
	return plain
}
