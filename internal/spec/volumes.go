package spec

// FunctionSurveyVolumes takes a VolumeSurvey, and returns Volumes.
const FunctionSurveyVolumes = "openshift:index:surveyVolumes"

// VolumeSurvey asks what volumes a cluster has.
type VolumeSurvey struct {
	API           API    `pulumi:"api"`
	ResourceGroup string `pulumi:"resourceGroup"`
	InfraID       string `pulumi:"infraId"`
	OwnerID       string `pulumi:"ownerId"`
	// Label also has each one tagged with its owner and its reclaim policy.
	Label bool `pulumi:"label"`
}

// Volumes sums up a cluster's persistent volumes.
type Volumes struct {
	Count  int `pulumi:"count"`
	SizeGB int `pulumi:"sizeGB"`
}
