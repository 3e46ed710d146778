package spec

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

// PreflightChecks lists the checks that can be skipped.
func PreflightChecks() []string {
	return []string{
		CheckRegion, CheckProviders, CheckRights, CheckSizes, CheckQuota,
		CheckNames, CheckNetwork, CheckPrincipals, CheckClock, CheckImage, CheckRelease,
		CheckSettings, CheckAddresses, CheckInstaller, CheckLayout,
	}
}
