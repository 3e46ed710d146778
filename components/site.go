package components

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// SiteQuery asks how far a cluster's install has got.
type SiteQuery = spec.SiteQuery

// Site is what the stamp holds of a cluster now.
type Site = spec.Site

// GetSite reads the stamp. It changes nothing.
func GetSite(ctx *pulumi.Context, query SiteQuery, providers *Providers) (Site, error) {
	var check checker
	check.require("ResourceGroup", query.ResourceGroup)
	check.require("providers", providers)
	if err := check.Err("in SiteQuery"); err != nil {
		return Site{}, err
	}
	var site Site
	err := ctx.Invoke(schema.FunctionGetSite, query, &site, pulumi.Provider(providers.OpenShift))
	return site, err
}
