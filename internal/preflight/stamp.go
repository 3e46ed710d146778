package preflight

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// maxSkew keeps certificates dated by this machine's clock valid when the stamp's VMs first read them.
const maxSkew = 5 * time.Minute

func (s *inspection) checkRegion(ctx context.Context, report *Report) error {
	locations, err := stamp.List[stamp.Resource](ctx, s.client, s.client.Subscription()+"/locations")
	if err != nil {
		return err
	}
	if len(locations) == 0 {
		return errors.New("the stamp lists no region")
	}
	var regions []string
	for _, location := range locations {
		regions = append(regions, strings.ToLower(location.Name))
	}
	if !slices.Contains(regions, s.region) {
		report.Problems.Addf("stamp.region", "this stamp has no region %q; use %s", s.region, strings.Join(regions, " or "))
		s.region = regions[0]
	}
	return nil
}

func (s *inspection) checkClock(_ context.Context, report *Report) error {
	skew := s.client.ClockSkew
	if skew == nil {
		return errors.New("the stamp sends no Date header")
	}
	if skew.Abs() > maxSkew {
		direction := "behind"
		if *skew < 0 {
			direction = "ahead of"
		}
		report.Problems.Addf("stamp.armEndpoint", "this machine's clock is %s %s the stamp's, which breaks certificates and signatures; synchronise the two",
			skew.Abs().Round(time.Minute), direction)
	}
	return nil
}

// neededTypes lists what this install uses.
func (s *inspection) neededTypes() (types []string) {
	unused := map[string]bool{
		armtype.ResourceGroup:  true, // ARM itself serves these, and no resource provider
		armtype.VirtualNetwork: s.Topology.Network.Given(),
		armtype.Zone:           s.NoRecords,
	}
	for _, row := range armtype.All() {
		if !row.IsPart() && !row.OnlyTheClusters && !unused[row.Name] {
			types = append(types, row.Name)
		}
	}
	slices.Sort(types)
	return types
}

type resourceProvider struct {
	RegistrationState string
	ResourceTypes     []offeredType
}

type offeredType struct {
	ResourceType string
	APIVersions  []string
}

func (s *inspection) checkProviders(ctx context.Context, report *Report) error {
	for _, namespace := range []string{"Microsoft.Compute", "Microsoft.Network", "Microsoft.Storage"} {
		found, err := stamp.Get[resourceProvider](ctx, s.client, s.client.Subscription()+"/providers/"+namespace)
		if err != nil {
			return err
		}
		if found.RegistrationState != "" && !strings.EqualFold(found.RegistrationState, "Registered") {
			report.Problems.Addf("credentials.subscriptionId", "%s is %s in this subscription; run `az provider register --namespace %[1]s`",
				namespace, found.RegistrationState)
		}
		for _, needed := range s.neededTypes() {
			if name, ours := strings.CutPrefix(needed, namespace+"/"); ours {
				s.checkVersion(needed, name, found.ResourceTypes, report)
			}
		}
	}
	return nil
}

func (s *inspection) checkVersion(resourceType, name string, offered []offeredType, report *Report) {
	i := slices.IndexFunc(offered, func(t offeredType) bool { return strings.EqualFold(t.ResourceType, name) })
	if i < 0 || len(offered[i].APIVersions) == 0 {
		report.notChecked("the API version of "+resourceType, errors.New("the stamp does not list the type"))
		return
	}
	key, pinned := s.client.TypeVersion(resourceType)
	if versions := offered[i].APIVersions; !slices.Contains(versions, pinned) && !report.Problems.Covers("stamp.apiVersions."+key) {
		report.Problems.Addf("stamp.apiVersions."+key, "this stamp does not offer %s for %s; set one of %s",
			pinned, resourceType, strings.Join(slices.Sorted(slices.Values(versions)), ", "))
	}
}
