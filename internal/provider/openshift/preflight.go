package openshift

import (
	"context"

	"github.com/openshift-azurestack/openshift-azurestack/internal/preflight"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// preflightChecks does all its work in Check, the one call that every preview makes.
func preflightChecks() provider.Resource {
	return provider.Typed[schema.Preflight, provider.None]{
		OnCheck: func(ctx context.Context, s provider.Step[schema.Preflight, provider.None]) error {
			c, err := s.Stamp(ctx)
			if err != nil {
				return err
			}
			s.In.NamesWereFree = s.Old.InfraID == s.In.InfraID && s.Old.ResourceGroup == s.In.ResourceGroup
			report := preflight.Run(ctx, c, s.In)
			for _, warning := range report.Warnings {
				s.Warn(warning.String())
			}
			return report.Problems.Err("on " + c.ARM)
		},
	}
}
