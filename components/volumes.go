package components

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

type volumeSurveyArgs struct {
	API                    ClusterAPI
	ResourceGroup, InfraID string
	OwnerID                pulumi.StringInput
	Label                  bool
}

// surveyVolumes counts the volumes once the cluster is ready. A destroy's preview asks no provider, so only an output can show them.
// Except in a preview, it also has each one tagged with its owner and its reclaim policy, which a destroy goes by.
func (p *plan) surveyVolumes(ctx *pulumi.Context, api ClusterAPI, ready *ClusterReady) (count, sizeGB pulumi.IntOutput) {
	inputs, inputsErr := inputsFor[schema.VolumeSurvey](volumeSurveyArgs{
		API:           api,
		ResourceGroup: p.facts.ResourceGroup,
		InfraID:       p.facts.InfraID,
		OwnerID:       p.identity.OwnerID,
		Label:         !ctx.DryRun(),
	})
	survey := pulumi.All(inputs, ready.ID()).ApplyT(func(values []any) ([]int, error) {
		if inputsErr != nil {
			return nil, inputsErr
		}
		var found schema.Volumes
		err := ctx.Invoke(schema.FunctionSurveyVolumes, values[0], &found, pulumi.Provider(p.providers.OpenShift))
		return []int{found.Count, found.SizeGB}, err
	})
	// The numbers hold nothing of the kubeconfig that went in.
	numbers, _ := pulumi.Unsecret(survey).(pulumi.IntArrayOutput)
	return numbers.Index(pulumi.Int(0)), numbers.Index(pulumi.Int(1))
}
