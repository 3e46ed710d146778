package schema

import "github.com/openshift-azurestack/openshift-azurestack/spec"

// Preflight describes the install for checks against the stamp.
type Preflight struct {
	InfraID           string                     `pulumi:"infraId" change:"ignore: every run checks it"`
	ResourceGroup     string                     `pulumi:"resourceGroup" change:"ignore: every run checks it"`
	OwnerID           string                     `pulumi:"ownerId" change:"ignore: every run checks it"`
	Release           string                     `pulumi:"release" change:"ignore: every run checks it"`
	Image             spec.Image                 `pulumi:"image" change:"ignore: every run checks it"`
	Topology          spec.Topology              `pulumi:"topology" change:"ignore: every run checks it"`
	DataDisks         map[string][]spec.DataDisk `pulumi:"dataDisks" change:"ignore: every run checks it"`
	ZoneResourceGroup string                     `pulumi:"zoneResourceGroup" change:"ignore: every run checks it"`
	RestrictsAPI      bool                       `pulumi:"restrictsApi" change:"ignore: every run checks it"`
	SharedGroup       bool                       `pulumi:"sharedGroup" change:"ignore: every run checks it"`
	// NoRecords says that no zone is used, and PinnedIngress that the router's address is chosen ahead.
	NoRecords     bool `pulumi:"noRecords" change:"ignore: every run checks it"`
	PinnedIngress bool `pulumi:"pinnedIngress" change:"ignore: every run checks it"`
	// IngressAddress is that address, if it is private.
	IngressAddress string           `pulumi:"ingressAddress" change:"ignore: every run checks it"`
	Version        string           `pulumi:"version" change:"ignore: every run checks it"`
	ReleaseImage   string           `pulumi:"releaseImage" change:"ignore: every run checks it"`
	UpdateTerms    spec.UpdateTerms `pulumi:"updateTerms" change:"ignore: every run checks it"`
	Layout         spec.Layout      `pulumi:"layout" change:"ignore: every run checks it"`
	Principals     []spec.Principal `pulumi:"principals" change:"ignore: every run checks it"`
	Skip           []string         `pulumi:"skip" change:"ignore: every run checks it"`
	// Installer is asked whether it takes the settings. Empty, none is.
	Installer string        `pulumi:"installer" change:"ignore: every run checks it"`
	SSHKey    string        `pulumi:"sshKey" change:"ignore: every run checks it"`
	Proxy     spec.Proxy    `pulumi:"proxy" change:"ignore: every run checks it"`
	Mirrors   []spec.Mirror `pulumi:"mirrors" change:"ignore: every run checks it"`
	// FolderMirrors are those of oc-mirror's folder, and Registries are those that the pull secret has a login for.
	FolderMirrors []spec.Mirror `pulumi:"folderMirrors" change:"ignore: every run checks it"`
	Registries    []string      `pulumi:"registries" change:"ignore: every run checks it"`
	// DNSServers are the resolvers that our VNet hands out.
	DNSServers []string `pulumi:"dnsServers" change:"ignore: every run checks it"`
	// NodeDNSDomains are those that node DNS forwards or overrides.
	NodeDNSDomains []string `pulumi:"nodeDnsDomains" change:"ignore: every run checks it"`
	// NamesWereFree is no input. It says that an earlier run has passed these checks with the same names.
	NamesWereFree bool `pulumi:"-"`
}
