// Package schema is the contract between the program and its plugins: the inputs and outputs of
// every resource of ours. The names are stored in stacks' state, so none is ever given a new meaning.
//
// Beside its name, a field can have two tags.
//
// The tag secret is "always", or "url" for a value that is secret only if it has a login or a query.
//
// The tag change says what happens when an input changes, and every input has one:
//
//	update          The resource is updated in place.
//	replace         The resource is deleted, and made again.
//	refuse          The run fails, unless the resource's OnRefuse finds that the change does no harm yet.
//	ignore: reason  Nothing happens. Pulumi still stores the new value for the resource's next step.
package schema

import "reflect"

// Plugin versions. Pulumi warns unless a plugin reports its SDK's.
const (
	AzureNativeVersion = "2.92.3"
	TLSVersion         = "4.11.4"
	OpenShiftVersion   = "1.0.0"
)

// Type tokens of the openshift package.
const (
	TypeIdentity          = "openshift:index:Identity"
	TypePreflight         = "openshift:index:Preflight"
	TypeVhdUpload         = "openshift:index:VhdUpload"
	TypeInstallAssets     = "openshift:index:InstallAssets"
	TypeSweeper           = "openshift:index:Sweeper"
	TypeGuard             = "openshift:index:Guard"
	TypeBootstrap         = "openshift:index:Bootstrap"
	TypeBootstrapComplete = "openshift:index:BootstrapComplete"
	TypeMasterMaintenance = "openshift:index:MasterMaintenance"
	TypeBootImage         = "openshift:index:BootImage"
	TypeNode              = "openshift:index:Node"
	TypeClusterReady      = "openshift:index:ClusterReady"
	TypeClusterSettings   = "openshift:index:ClusterSettings"
	TypeJoinConfig        = "openshift:index:JoinConfig"
	TypeMachineSet        = "openshift:index:MachineSet"
	TypeInfraPlacement    = "openshift:index:InfraPlacement"
	TypeManifests         = "openshift:index:Manifests"
	TypeRoster            = "openshift:index:Roster"
	TypeCleanup           = "openshift:index:Cleanup"
	TypeBlobContainer     = "openshift:index:BlobContainer"
)

// Tokens of the plugins' functions.
const (
	FunctionGetSite       = "openshift:index:getSite"
	FunctionSurveyVolumes = "openshift:index:surveyVolumes"
	FunctionCompareVMs    = "azure-native:compute:compareVirtualMachines"
)

// SecretFields names the top-level fields of a struct that are always secret.
func SecretFields[T any]() []string { return secretFields(reflect.TypeFor[T]()) }

func secretFields(t reflect.Type) (fields []string) {
	for field := range t.Fields() {
		switch name := field.Tag.Get("pulumi"); {
		case field.Anonymous || name == ",squash":
			fields = append(fields, secretFields(field.Type)...)
		case field.Tag.Get("secret") == "always":
			fields = append(fields, name)
		}
	}
	return fields
}
