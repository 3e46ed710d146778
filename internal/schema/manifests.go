package schema

// Objects holds an administrator's objects as JSON, each under its kind and name.
type Objects struct {
	Manifests       map[string]string `pulumi:"manifests" secret:"always"`
	MirrorResources map[string]string `pulumi:"mirrorResources" secret:"always"`
	Secrets         map[string]string `pulumi:"secrets" secret:"always"`
}

// Manifests keeps a live cluster at an administrator's objects.
type Manifests struct {
	API           API     `pulumi:"api" change:"ignore: it only says how to reach the cluster"`
	InfraID       string  `pulumi:"infraId" change:"ignore: the Identity fixes it"`
	ResourceGroup string  `pulumi:"resourceGroup" change:"ignore: the Identity fixes it"`
	Objects       Objects `pulumi:"objects" change:"update"`
	// Sources says where each was read.
	Sources map[string]string `pulumi:"sources" change:"ignore: only messages read it"`
	// Collisions says why some others, which are not among the Objects, cannot be applied.
	Collisions map[string]string `pulumi:"collisions" change:"ignore: every run checks it"`
	// Installed is InstallAssetsState.Applied.
	Installed map[string]string `pulumi:"installed" change:"ignore: it is only the starting point"`
	// Bootstrapped lists, as JSON, the objects that bootstrap made from the administrator's files.
	Bootstrapped string `pulumi:"bootstrapped" change:"ignore: it is only the starting point"`
	Timeout      string `pulumi:"timeout" change:"ignore: it only bounds a wait"`
}

// LiveManifestsKey is among InstallAssetsState.Applied if the program that installed the cluster followed its manifests afterwards too.
const LiveManifestsKey = "liveManifests"

// RebootNotice and DeletionNotice start the warnings that the summary of a preview gives a heading each.
const (
	RebootNotice   = "nodes will reboot: "
	DeletionNotice = "will be deleted from the cluster: "
)
