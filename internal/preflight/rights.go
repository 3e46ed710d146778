package preflight

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

type permission struct {
	Actions, NotActions []string
}

func (p permission) allows(action string) bool {
	matches := func(pattern string) bool {
		expression := "(?i)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$"
		matched, _ := regexp.MatchString(expression, action) // quoted, so it compiles
		return matched
	}
	return slices.ContainsFunc(p.Actions, matches) && !slices.ContainsFunc(p.NotActions, matches)
}

func (s *inspection) checkRights(ctx context.Context, report *Report) error {
	scope, actions := string(s.groupID), []string{armtype.StorageAccount + "/listKeys/action"}
	if s.group == nil {
		scope, actions = s.client.Subscription(), append(actions, "Microsoft.Resources/subscriptions/resourceGroups/write")
	}
	for _, resourceType := range s.neededTypes() {
		if resourceType != armtype.Zone || s.ZoneResourceGroup == "" {
			actions = append(actions, resourceType+"/write")
		}
	}
	if err := s.require(ctx, report, scope, actions); err != nil || s.ZoneResourceGroup == "" || s.NoRecords {
		return err
	}
	err := s.require(ctx, report, string(s.client.Group(s.ZoneResourceGroup)), []string{armtype.Zone + "/A/write"})
	if stamp.HasCode(err, "ResourceGroupNotFound") {
		return nil // the names check says so
	}
	return err
}

func (s *inspection) require(ctx context.Context, report *Report, scope string, actions []string) error {
	granted, err := stamp.List[permission](ctx, s.client, scope+"/providers/Microsoft.Authorization/permissions")
	if err != nil {
		return err
	}
	missing := slices.DeleteFunc(actions, func(action string) bool {
		return slices.ContainsFunc(granted, func(p permission) bool { return p.allows(action) })
	})
	if len(missing) == 0 {
		return nil
	}
	const shown = 3
	if len(missing) > shown {
		missing = append(missing[:shown], "more")
	}
	report.Problems.Addf("credentials.clientId", "%s lacks %s on %s; give it the Contributor role there",
		s.client.Principal.ClientID, strings.Join(missing, ", "), scope)
	return nil
}

// checkPrincipals signs in as each of the cluster's own, whose wrong secret would otherwise show as a stalled operator.
func (s *inspection) checkPrincipals(ctx context.Context, report *Report) error {
	for _, p := range s.Principals {
		path := "credentials.cluster"
		if p.Operator != "" {
			path = "credentials.operators." + p.Operator
		}
		report.Problems.Add(path, s.client.TrySecret(ctx, p.ClientID, p.ClientSecret))
	}
	return nil
}
