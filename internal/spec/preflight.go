package spec

// Preflight describes the install for checks against the stamp.
type Preflight struct {
	InfraID           string   `pulumi:"infraId"`
	ResourceGroup     string   `pulumi:"resourceGroup"`
	OwnerID           string   `pulumi:"ownerId"`
	Release           string   `pulumi:"release"`
	Image             Image    `pulumi:"image"`
	Topology          Topology `pulumi:"topology"`
	ZoneResourceGroup string   `pulumi:"zoneResourceGroup"`
	RestrictsAPI      bool     `pulumi:"restrictsApi"`
	SharedGroup       bool     `pulumi:"sharedGroup"`
	// NoRecords says that no zone is used, and PinnedIngress that the router's address is chosen ahead.
	NoRecords     bool `pulumi:"noRecords"`
	PinnedIngress bool `pulumi:"pinnedIngress"`
	// IngressAddress is that address, if it is private.
	IngressAddress string      `pulumi:"ingressAddress"`
	Version        string      `pulumi:"version"`
	ReleaseImage   string      `pulumi:"releaseImage"`
	UpdateTerms    UpdateTerms `pulumi:"updateTerms"`
	Layout         Layout      `pulumi:"layout"`
	Principals     []Principal `pulumi:"principals"`
	Skip           []string    `pulumi:"skip"`
	// Installer is asked whether it takes the settings. Empty, none is.
	Installer string   `pulumi:"installer"`
	SSHKey    string   `pulumi:"sshKey"`
	Proxy     Proxy    `pulumi:"proxy"`
	Mirrors   []Mirror `pulumi:"mirrors"`
	// DNSServers are the resolvers that our VNet hands out.
	DNSServers []string `pulumi:"dnsServers"`
	// NodeDNSDomains are those that node DNS forwards or overrides.
	NodeDNSDomains []string `pulumi:"nodeDnsDomains"`
	// NamesWereFree is no input. It says that an earlier run has passed these checks with the same names.
	NamesWereFree bool `pulumi:"-"`
}

// Names of the preflight checks.
const (
	CheckRegion     = "region"
	CheckProviders  = "providers"
	CheckRights     = "rights"
	CheckSizes      = "sizes"
	CheckQuota      = "quota"
	CheckNames      = "names"
	CheckNetwork    = "network"
	CheckPrincipals = "principals"
	CheckClock      = "clock"
	CheckImage      = "image"
	CheckRelease    = "release"
	CheckSettings   = "settings"
	CheckAddresses  = "addresses"
	CheckInstaller  = "installer"
	CheckLayout     = "layout"
)

// PreflightChecks lists the checks that Preflight.Skip may name.
func PreflightChecks() []string {
	return []string{
		CheckRegion, CheckProviders, CheckRights, CheckSizes, CheckQuota,
		CheckNames, CheckNetwork, CheckPrincipals, CheckClock, CheckImage, CheckRelease,
		CheckSettings, CheckAddresses, CheckInstaller, CheckLayout,
	}
}

// SiteQuery asks what stands on the stamp now.
type SiteQuery struct {
	ResourceGroup   string          `pulumi:"resourceGroup"`
	InfraID         string          `pulumi:"infraId"`
	LoadBalancerSKU string          `pulumi:"loadBalancerSku"`
	Network         ExistingNetwork `pulumi:"network"`
}

// Site is the answer.
type Site struct {
	// Live says that the cluster has finished its bootstrap.
	Live bool `pulumi:"live"`
	// Machines describes each VM in the group as a pool of one, under the VM's name.
	Machines []Pool `pulumi:"machines"`
	// WorkerSubnet is the range of an existing network's subnet, if that was found.
	WorkerSubnet string `pulumi:"workerSubnet"`
}
