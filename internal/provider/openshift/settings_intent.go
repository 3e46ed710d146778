package openshift

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/intent"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/pki"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// planLogins holds each operator's Secret that this run would write against the live one.
func (p *settingsPlan) planLogins(ctx context.Context) error {
	// The provider's config holds only what the stack file gives.
	stated := p.stamp.Config
	wanted := p.description.OperatorSecrets()
	var secrets []intent.Secret
	for _, s := range wanted {
		live, err := p.api.Login(ctx, s)
		if err != nil {
			return err
		}
		secrets = append(secrets, intent.Secret{
			Operator:     s.Operator,
			Offered:      s.Login,
			Live:         live,
			ClientStated: !s.Deployers || stated.ClientID != "",
			TenantStated: stated.TenantID != "" || p.stamp.ADFS(),
		})
	}
	offersNews := false
	for i, s := range wanted {
		offersNews = offersNews || s.Deployers && s.Login != secrets[i].Live
	}
	if offersNews && !p.deployerSecretWorks(ctx) {
		for i, s := range wanted {
			if s.Deployers {
				secrets[i].Offered.Secret = ""
			}
		}
	}
	logins, notes := intent.Logins(secrets)
	p.Notes = append(p.Notes, notes...)
	p.description.Logins = map[string]manifest.Login{}
	for i, s := range wanted {
		p.description.Logins[s.Path()] = logins[i]
	}
	return nil
}

// offersOtherLogins is for a cluster that does not answer. A new secret must not pass for applied because of that.
func offersOtherLogins(ctx context.Context, s settingsStep) bool {
	c, err := s.Stamp(ctx)
	if err != nil {
		return true
	}
	description := describeCluster(c, s.In.InfraID, s.In.ResourceGroup, s.In.Topology, s.In.Settings)
	var clients []string
	for _, secret := range description.OperatorSecrets() {
		if digest, err := description.SecretDigest(secret, secret.Login); err != nil || digest != s.Out.Applied[secret.Path()] {
			clients = append(clients, secret.ClientID)
		}
	}
	if len(clients) > 0 {
		slices.Sort(clients)
		s.Warn("the cluster did not answer, so its principal is unknown; this run has client " + strings.Join(slices.Compact(clients), ", "))
	}
	return len(clients) > 0
}

// deployerSecretWorks tries a secret from the environment that this run has not signed in with, and that may be long expired.
func (p *settingsPlan) deployerSecretWorks(ctx context.Context) bool {
	deployer := p.stamp.Principal
	if deployer.CertificateFile == "" || deployer.Secret == "" || p.stamp.Config.ClientSecret != "" {
		return true
	}
	err := p.stamp.TrySecret(ctx, deployer.ClientID, deployer.Secret)
	if err != nil {
		p.Notes = append(p.Notes, "credentials.clientSecret: the cluster is not given the secret in this machine's environment: "+err.Error())
	}
	return err == nil
}

// planTrust decides which CAs the cluster is to have from us.
func (p *settingsPlan) planTrust(ctx context.Context) error {
	live, err := p.api.TrustBundle(ctx)
	if err != nil {
		return err
	}
	offered := intent.Offered(p.stamp.Config.CABundle, p.step.In.Settings)
	had := p.formerTrust(offered, live)
	next, notes := had.Next(offered)
	p.cas = next
	p.Notes = append(p.Notes, notes...)
	p.description.Stamp.CABundle = next[0].PEM
	p.description.TrustBundle = schema.JoinCAs(next[1:])

	p.Claim(kube.TrustBundle.Key, pki.ParseBundle(had.Bundle()).Fingerprints())
	others := p.description.OthersCAs(live, p.Record(kube.TrustBundle.Key).Entries)
	p.description.HasOthersCAs = len(others) > 0
	if len(others) > 0 && next.Bundle() != had.Bundle() {
		p.Notes = append(p.Notes, fmt.Sprintf("openshift-config/user-ca-bundle keeps %s, which this stack has no record of adding; "+
			"to remove a CA of that kind, edit the ConfigMap", others.Names()))
	}
	return nil
}

// formerTrust works out where the cluster's CAs came from, if the state does not say.
func (p *settingsPlan) formerTrust(offered intent.Trust, live string) intent.Trust {
	s := p.step
	switch {
	case len(s.Out.CAs) > 0:
		return s.Out.CAs
	case p.isApplied(offered.Bundle()) && (!s.Creating() || p.IsFirst()):
		return offered
	}
	found := intent.Found{Bundle: live, Unedited: p.isApplied(live), Others: s.Old.Settings.TrustBundle, OthersKnown: true}
	if s.Creating() {
		found.Others, found.OthersKnown = s.In.Settings.TrustBundle, false
	}
	return found.Trust(offered)
}

// isApplied reports whether a bundle is the one that the state has us write last.
func (p *settingsPlan) isApplied(bundle string) bool {
	applied := p.applied()[kube.TrustBundle.Path()]
	if bundle == "" {
		return applied == ""
	}
	o, err := manifest.TrustBundle(bundle)
	return err == nil && o.Digest() == applied
}
