package openshift

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

const (
	apiPort          = 6443
	configServerPort = 22623
	// repairDrift is the remedy for whatever the stack made and somebody has changed since.
	repairDrift = "`pulumi up --refresh` puts that right."
)

// stall works out why a bootstrap has not finished. A VM that is stuck early writes no log, so this
// follows the masters' path to their config, and goes by which VMs have checked in.
type stall struct {
	*findings
	completeStep
	client *stamp.Client

	bootstrap vmFindings
	masters   []vmFindings
}

func explainBootstrap(ctx context.Context, s completeStep, c *stamp.Client, api *cluster.Client, failure error) error {
	if !needsFindings(ctx, failure) {
		return failure
	}
	ctx, cancel := context.WithTimeout(stamp.Impatient(ctx), findingsTimeout)
	defer cancel()
	f := gatherFindings(ctx, s.Call, api, append([]string{s.In.Bootstrap.VMID}, machineIDs(s.In.Masters)...))
	if len(f.vms) > 0 {
		stall{findings: f, completeStep: s, client: c, bootstrap: f.vms[0], masters: f.vms[1:]}.explain(ctx)
	}
	return errors.Join(f.report(s.Call, failure), checkAssetsAge(s.Call, s.In.Bootstrap.AssetsCreatedAt))
}

func (s stall) explain(ctx context.Context) {
	var linkExpires time.Time
	if published, err := readIgnition(ctx, s.client, s.In.Bootstrap.StorageAccountID); err == nil && published != nil {
		linkExpires = published.linkExpires
	}
	s.checkInternalBalancer()
	s.checkRecord(ctx)
	causeFound := len(s.advice) > 0

	// The API and the masters can only have come from a bootstrap VM that is up, whatever the stamp says of it.
	mastersUp := slices.ContainsFunc(s.masters, func(vm vmFindings) bool { return vm.up })
	mastersSilent := slices.ContainsFunc(s.masters, func(vm vmFindings) bool { return vm.silent })
	switch {
	case s.bootstrap.down:
		s.advise("Cause: the bootstrap VM is not running. Start it, or renew the install assets.")
	case causeFound:
	case s.bootstrap.silent && !s.apiAnswers && !mastersUp:
		s.explainSilentBootstrap(linkExpires)
	case mastersSilent && !mastersUp:
		s.explainSilentMasters()
	case mastersSilent:
		s.advise("Likely cause: a master is still pulling its first images, since another has come up by the same path. Run `pulumi up` again to wait longer.")
	}
	if !s.apiAnswers && (s.bootstrap.up || mastersUp) {
		s.advise("The bootstrap VM has come up, but its API does not answer at %s:%d. If this machine cannot reach that, check network.apiAllowedCidrs, or set cluster.apiProxy.",
			s.In.API.Address, apiPort)
	}
	s.advise("A corrected mirror, proxy, CA, pull secret or manifest reaches the VMs only with new install assets. Renew them with `%s`, which makes the bootstrap VM and the masters anew.",
		renewAssetsCommand(s.Call))
	s.warnOfLink(linkExpires)
}

func (s stall) explainSilentBootstrap(linkExpires time.Time) {
	s.advise("Likely cause: the bootstrap VM has not fetched its config or pulled the release, and the masters wait for it. %s shows which:", screenshotFile(s.bootstrap.name))
	s.advise("  - If it cannot resolve the blob host or a registry, set network.dnsServers and run `pulumi up`.")
	s.advise("  - If a certificate is signed by an unknown authority, add the CA to stamp.caBundle, cluster.proxy or cluster.mirrors, and renew the install assets.")
	if !linkExpires.IsZero() && s.client.Now().After(linkExpires) {
		s.advise("  - If it is still asking for bootstrap.ign, the SAS has expired, at %s. Renew the install assets.", linkExpires.UTC().Format(time.RFC3339))
	} else {
		s.advise("  - If it is refused bootstrap.ign, the SAS has expired by the stamp's clock, or the account's key has changed. Renew the install assets.")
	}
	s.advise("  - If it is pulling images, run `pulumi up` again to wait longer. If it cannot pull them, check cluster.mirrors, cluster.proxy and the pull secret.")
}

func (s stall) explainSilentMasters() {
	name := "api-int." + s.In.API.Domain
	switch {
	case len(s.In.NameServers) > 0:
		s.advise("Likely cause: no master has checked in, and they cannot if they do not resolve %s. Then the zone is not delegated: add NS records for %s that point at %s, "+
			"or set dns.mode to node. After either, run `pulumi up`.", name, s.In.API.Domain, strings.Join(s.In.NameServers, " and "))
	case s.In.ZoneID != "":
		s.advise("Likely cause: no master has checked in, and they cannot if they do not resolve %s. Then the zone %s is not delegated to this stamp: delegate it, "+
			"or set dns.mode to node. After either, run `pulumi up`.", name, armid.Name(s.In.ZoneID))
	}
	s.advise("If the masters' screenshots show that Ignition has finished, they are slow or unable to pull their first images. Run `pulumi up` again to wait longer.")
}

func (s stall) checkInternalBalancer() {
	lb := s.balancers.named(s.In.InternalBalancer)
	if lb == nil {
		return
	}
	for _, port := range []int{apiPort, configServerPort} {
		if lb.rule(port) == nil {
			s.advise("Cause: load balancer %s has no rule for port %d. %s", lb.Name, port, repairDrift)
		}
	}
	rule := lb.rule(apiPort)
	// A stamp that leaves the members out of its reply proves nothing against any VM.
	if rule == nil || !lb.listsMembers() {
		return
	}
	for _, vm := range s.masters {
		if !vm.down && !lb.serves(*rule, nicOf(vm.id)) {
			s.advise("Cause: %s is not behind api-int, since its NIC is outside the pool of %s. %s", vm.name, lb.Name, repairDrift)
		}
	}
}

func (s stall) checkRecord(ctx context.Context) {
	if s.In.ZoneID == "" {
		return
	}
	type recordSet struct {
		Properties struct {
			ARecords []struct{ IPv4Address string }
		}
	}
	zone, name := armid.Name(s.In.ZoneID), "api-int."+s.In.API.Domain
	record, err := stamp.Find[recordSet](ctx, s.client, s.In.ZoneID+"/A/"+names.Record("api-int", s.In.API.Domain, zone))
	if err != nil {
		s.summary = append(s.summary, name+": could not be examined: "+err.Error())
		return
	}
	if record == nil || len(record.Properties.ARecords) == 0 {
		s.advise("Cause: the zone %s holds no address for %s. %s", zone, name, repairDrift)
		return
	}
	lb := s.balancers.named(s.In.InternalBalancer)
	for _, a := range record.Properties.ARecords {
		if lb != nil && lb.privateAddress() != "" && a.IPv4Address != lb.privateAddress() {
			s.advise("Cause: %s points at %s, but %s is at %s. %s", name, a.IPv4Address, lb.Name, lb.privateAddress(), repairDrift)
		}
	}
}

// warnOfLink is needed because Ignition prints the whole URL that it fetches, and nothing can be cut out of a picture.
func (s stall) warnOfLink(linkExpires time.Time) {
	file := screenshotFile(s.bootstrap.name)
	switch {
	case s.screenshots[file] == nil:
	case linkExpires.IsZero():
		s.advise("%s may show a link to the cluster's keys, which works for %s from the VM's creation. Do not share it before then.", file, sasLifetime)
	case s.client.Now().Before(linkExpires):
		s.advise("%s may show a link to the cluster's keys, which works until %s. Do not share it before then.", file, linkExpires.UTC().Format(time.RFC3339))
	}
}
