package cluster

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/problem"
	"github.com/openshift-azurestack/openshift-azurestack/internal/release"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Upgrade is what a stack asks of the cluster's release.
type Upgrade struct {
	// Update has no Version if only the terms change.
	spec.Update
	Terms spec.UpdateTerms
	// FormerChannel is the one that the stack named at its last run.
	FormerChannel string
}

// Review is what the cluster would say to an Upgrade.
type Review struct {
	// Problems would have it rejected.
	Problems, Warnings problem.List
	// Abandoned says that a killed run left a request of ours waiting.
	Abandoned bool
	// TermsDiffer says that the cluster does not have the Upgrade's terms.
	TermsDiffer bool
	// Target is the release that the cluster runs or, if it is Updating, is on its way to.
	Target   string
	Updating bool
}

// ReviewUpgrade changes nothing. It takes the Upgrade's terms as if they were applied.
func (c *Client) ReviewUpgrade(ctx context.Context, upgrade Upgrade) (Review, error) {
	facts, err := c.updateFacts(ctx)
	if err != nil {
		return Review{}, err
	}
	return facts.review(upgrade), nil
}

func (f updateFacts) review(u Upgrade) Review {
	r := Review{
		Abandoned:   f.pendingIsOurs(),
		TermsDiffer: !f.hasTerms(u.Terms),
		Target:      string(f.target()),
		Updating:    f.completed() != f.target(),
	}
	f.reviewTerms(u, &r)
	target := release.Version(u.Version)
	if target == "" || target == f.target() {
		return r
	}
	// An update that is under way may be given a later patch release, but not another minor.
	if err := cmp.Or(f.target().CheckStep(target), f.completed().CheckStep(target)); err != nil {
		r.Problems.Add("cluster.version", err)
		return r
	}
	for _, caution := range target.Cautions(f.mirrored) {
		r.Warnings.Addf("cluster.version", "%s", caution)
	}
	for _, pool := range f.pools {
		if pool.Spec.Paused {
			r.Warnings.Addf("cluster.version", "pool %s is paused, so its nodes will keep their release", pool.Name)
		}
	}
	f.reviewOffer(u, &r)
	f.reviewSignature(u, &r)
	if slices.ContainsFunc(f.Spec.Overrides, func(o configv1.ComponentOverride) bool { return o.Unmanaged }) {
		r.Problems.Addf("cluster.version", "the cluster reports Upgradeable=False while its ClusterVersion has unmanaged spec.overrides; remove them")
	}
	if target.MinorName() != f.target().MinorName() {
		f.reviewGates(u, &r)
		f.reviewBlocks(&r)
	}
	return r
}

func (f updateFacts) reviewTerms(u Upgrade, r *Review) {
	channel, known := u.Terms.Channel, f.Status.Desired.Channels
	if channel != "" && len(known) > 0 && !slices.Contains(known, channel) {
		r.Warnings.Addf("cluster.channel", "%s does not hold %s, so it will offer no update; these do: %s", channel, f.target(), strings.Join(known, ", "))
	}
	if channel == "" && u.FormerChannel != "" {
		r.Warnings.Addf("cluster.channel", "is no longer set; the cluster keeps %s", cmp.Or(f.Spec.Channel, "none"))
	}
	for _, key := range u.Terms.Acknowledge {
		if f.applies(key) && f.gates.Data[key] == "" {
			r.Warnings.Addf("cluster.acknowledge", "has %s, and the cluster has no such gate", key)
		}
	}
	if f.pending() != "" && !f.pendingIsOurs() {
		r.Warnings.Addf("cluster.version", "a request for %s is waiting without this stack's mark, and starts as soon as the cluster can take it; "+
			"`oc adm upgrade --clear` withdraws it", f.pending())
	}
}

// reviewOffer asks whether the update service recommends the version. With an image, the cluster needs no offer.
func (f updateFacts) reviewOffer(u Upgrade, r *Review) {
	if f.offered(u.Version) != "" {
		return
	}
	for _, conditional := range f.Status.ConditionalUpdates {
		if conditional.Release.Version == u.Version {
			reviewRisks(u, conditional, r)
			return
		}
	}
	if u.Image != "" {
		return
	}
	if channel := u.Terms.Channel; channel != "" && channel != f.Spec.Channel && !f.offline() {
		r.Warnings.Addf("cluster.version", "whether %s offers %s can be seen only once `up` has set that channel; if it does not, no update starts", channel, u.Version)
		return
	}

	var offered []string
	for _, update := range f.Status.AvailableUpdates {
		offered = append(offered, update.Version)
	}
	remedy := "choose one, or set cluster.releaseImage"
	retrieved, minor := f.condition(configv1.RetrievedUpdates), release.Version(u.Version).MinorName()
	switch {
	case f.offline():
		remedy = "the cluster cannot reach the update service, so set cluster.releaseImage and cluster.releaseSignatureFile"
	case !strings.HasSuffix(f.Spec.Channel, "-"+minor):
		remedy = "set cluster.channel to stable-" + minor + ", or set cluster.releaseImage"
	case retrieved.Status == configv1.ConditionFalse:
		remedy = retrieved.Message
	}
	r.Problems.Addf("cluster.version", "%s is not among the updates offered from %s (%s) in channel %q; %s",
		u.Version, f.target(), cmp.Or(strings.Join(offered, ", "), "none"), f.Spec.Channel, remedy)
}

// reviewRisks takes a given image as consent, as `oc adm upgrade` takes --allow-not-recommended.
func reviewRisks(u Upgrade, conditional configv1.ConditionalUpdate, r *Review) {
	list := &r.Warnings
	if u.Image == "" {
		list = &r.Problems
		list.Addf("cluster.version", "%s is not recommended for this cluster; to accept its risks, set cluster.releaseImage to %s", u.Version, conditional.Release.Image)
	}
	for _, risk := range conditional.Risks {
		list.Addf("cluster.version", "%s has the risk %s: %s (%s)", u.Version, risk.Name, oneLine(risk.Message), risk.URL)
	}
}

// reviewSignature looks where the cluster does once Red Hat's stores are out of reach. We never force an
// update past that, since force also skips every other check.
func (f updateFacts) reviewSignature(u Upgrade, r *Review) {
	if u.Image == "" || u.Terms.Signs(u.Image) || len(f.Spec.SignatureStores) > 0 {
		return
	}
	for _, store := range f.signatures {
		for key := range store.BinaryData {
			// Our own store is about to hold just the Terms.
			if store.Name != manifest.SignatureStore && strings.HasPrefix(key, spec.SignaturePrefix(u.Image)) {
				return
			}
		}
	}
	const path = "cluster.releaseSignatureFile"
	switch {
	case f.offline():
		r.Problems.Addf(path, "is required, since the cluster holds no signature for cluster.releaseImage and cannot reach Red Hat; give the signature-configmap.yaml that oc-mirror saved")
	case f.condition(configv1.RetrievedUpdates).Status != configv1.ConditionTrue:
		r.Warnings.Addf(path, "is not set, so the cluster will reject cluster.releaseImage unless it can fetch the signature itself")
	}
}

func (f updateFacts) reviewGates(u Upgrade, r *Review) {
	for _, key := range slices.Sorted(maps.Keys(f.gates.Data)) {
		byOthers := f.acks.Data[key] == "true" && !slices.Contains(f.ourTerms().Acknowledge, key)
		if f.applies(key) && !byOthers && !slices.Contains(u.Terms.Acknowledge, key) {
			r.Problems.Addf("cluster.acknowledge", "lacks the gate %s; add it once you have dealt with this: %s", key, oneLine(f.gates.Data[key]))
		}
	}
}

// reviewBlocks goes to the sources of Upgradeable=False, since the summary mixes in those that `up` itself lifts.
func (f updateFacts) reviewBlocks(r *Review) {
	for _, operator := range f.operators {
		block := findCondition(operator.Status.Conditions, configv1.OperatorUpgradeable)
		if block.Status == configv1.ConditionFalse && block.Reason != "MissingUpgradeableAnnotation" {
			r.Problems.Addf("cluster.version", "operator %s reports Upgradeable=False: %s", operator.Name, block.Message)
		}
	}
	if block := f.condition("UpgradeableDeletesInProgress"); block.Status == configv1.ConditionFalse {
		r.Problems.Addf("cluster.version", "the cluster reports Upgradeable=False: %s", block.Message)
	}
	if f.completed() != f.target() {
		r.Problems.Addf("cluster.version", "the update to %s must complete before one to another minor release", f.target())
	}
}
