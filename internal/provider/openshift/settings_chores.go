package openshift

import (
	"context"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

func (p *settingsPlan) planChores(ctx context.Context) error {
	if losesLastWorker(p.step) {
		p.chores = append(p.chores, chore{name: kube.Scheduler.String(), do: p.scheduleOnMasters})
	}
	if host := p.step.In.ConfigServer.Host; host != "" {
		stale, err := p.api.StalePointers(ctx, host)
		if err != nil {
			return err
		}
		if len(stale) > 0 {
			repoint := func(ctx context.Context) error { return p.api.Repoint(ctx, host) }
			p.chores = append(p.chores, chore{name: "the pointer configs", do: repoint})
		}
	}
	return p.planWildcard(ctx)
}

func (p *settingsPlan) scheduleOnMasters(ctx context.Context) error {
	scheduler, err := manifest.SchedulableMasters()
	if err != nil {
		return err
	}
	_, err = p.api.Apply(ctx, scheduler)
	return err
}

// planWildcard puts back the record for *.apps. The ingress operator writes it only once for
// a zone (cluster-ingress-operator, pkg/operator/controller/dns/controller.go).
func (p *settingsPlan) planWildcard(ctx context.Context) error {
	zoneID := p.description.ZoneID
	if zoneID == "" || p.isInstalling() {
		return nil
	}
	id := zoneID + "/A/" + names.Record("*.apps", p.description.Domain(), armid.Name(zoneID))
	record, err := stamp.Find[stamp.RecordSet](ctx, p.stamp, id)
	if err != nil || record != nil {
		return err
	}
	// Until the router has an address, the record is still to come.
	address, _ := p.api.IngressAddress(ctx)
	if address == "" {
		return nil
	}
	const name, operatorsTTL = "the DNS record *.apps", 30
	warnOfDrift(p.step.Call, name+" is missing from its zone")
	body, _ := armtype.Named(armtype.RecordSet).Body(property.Map{
		"ttl":      operatorsTTL,
		"aRecords": []any{property.Map{"ipv4Address": address}},
		"metadata": property.Map{names.Cluster(p.description.InfraID).ClusterTag(): names.Owned},
	}, "")
	write := func(ctx context.Context) error { return p.stamp.Put(ctx, id, body, stamp.Precondition{}) }
	p.chores = append(p.chores, chore{name: name, do: write})
	return nil
}

// leaveZone removes the record that the ingress operator leaves behind once it manages no zone.
func (p *settingsPlan) leaveZone(ctx context.Context) error {
	former := p.step.Old.Settings.ZoneID
	if p.description.ZoneID != "" || former == "" {
		return nil
	}
	return sweep.Records(ctx, p.stamp, former, sweep.Claim{Cluster: names.Cluster(p.description.InfraID)}, true)
}
