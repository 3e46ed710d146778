package openshift

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/intent"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// planLogins holds each operator's Secret that this run would write against the live one.
func (p *settingsPlanner) planLogins(ctx context.Context) error {
	pending, err := p.pendingSecrets()
	if err != nil || len(pending) == 0 {
		return err
	}
	secrets, err := p.readSecrets(pending)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(pending, func(s manifest.OperatorSecret) bool { return s.Deployers }) && !p.deployerSecretWorks(ctx) {
		for i, s := range pending {
			if s.Deployers {
				secrets[i].Offered.Secret = ""
			}
		}
	}
	logins, notes := intent.Logins(secrets)
	p.notes = append(p.notes, notes...)
	p.description.Logins = map[string]manifest.Login{}
	for i, s := range pending {
		p.description.Logins[s.Path()] = logins[i]
		// After a forced replacement, the install's digests no longer say what the cluster has.
		if p.step.Creating() && secrets[i].Live.ClientID != "" {
			p.applied[s.Path()], err = p.description.SecretDigest(s, secrets[i].Live)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *settingsPlanner) pendingSecrets() (pending []manifest.OperatorSecret, _ error) {
	for _, s := range p.description.OperatorSecrets() {
		digest, err := p.description.SecretDigest(s, s.Login)
		if err != nil {
			return nil, err
		}
		if p.step.Creating() || digest != p.applied[s.Path()] {
			pending = append(pending, s)
		}
	}
	return pending, nil
}

func (p *settingsPlanner) readSecrets(pending []manifest.OperatorSecret) (secrets []intent.Secret, _ error) {
	// The provider's config holds only what the stack file gives.
	stated := p.stamp.Config
	var clients []string
	for _, s := range pending {
		clients = append(clients, s.ClientID)
		secrets = append(secrets, intent.Secret{
			Operator:     s.Operator,
			Offered:      s.Login,
			ClientStated: !s.Deployers || stated.ClientID != "",
			TenantStated: stated.TenantID != "" || p.stamp.ADFS(),
		})
	}
	err := p.try(func(ctx context.Context) (err error) {
		for i, s := range pending {
			secrets[i].Live, err = p.api.Login(ctx, s)
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		slices.Sort(clients)
		return nil, fmt.Errorf("%w, so its principal is unknown; this run has client %s: %w", errNotRead, strings.Join(slices.Compact(clients), ", "), err)
	}
	return secrets, nil
}

// deployerSecretWorks tries a secret from the environment that this run has not signed in with, and that may be long expired.
func (p *settingsPlanner) deployerSecretWorks(ctx context.Context) bool {
	deployer := p.stamp.Principal
	if deployer.CertificateFile == "" || deployer.Secret == "" || p.stamp.Config.ClientSecret != "" {
		return true
	}
	err := p.stamp.TrySecret(ctx, deployer.ClientID, deployer.Secret)
	if err != nil {
		p.notes = append(p.notes, "credentials.clientSecret: the cluster is not given the secret in this machine's environment: "+err.Error())
	}
	return err == nil
}

// planTrust reads the live bundle only if the state does not account for it, or if it is to be written.
func (p *settingsPlanner) planTrust(context.Context) error {
	s := p.step
	offered := intent.Offered(p.stamp.Config.CABundle, s.In.Settings)
	had := intent.Trust(s.Out.CAs)
	if len(had) == 0 && !s.Creating() && p.isApplied(offered.Bundle()) {
		had = offered
	}
	if len(had) == 0 {
		live, err := p.readBundle()
		if err != nil {
			return err
		}
		found := intent.Found{Bundle: live, Unedited: p.isApplied(live), Others: s.Old.Settings.TrustBundle, OthersKnown: true}
		if s.Creating() {
			found.Others, found.OthersKnown = s.In.Settings.TrustBundle, false
		}
		had = found.Trust(offered)
		// After a forced replacement, the install's digest no longer says what the cluster has.
		if s.Creating() && !found.Unedited {
			p.applied[kube.TrustBundle.Path()] = unknownDigest
		}
	}
	next, notes := had.Next(offered)
	p.cas = next
	p.notes = append(p.notes, notes...)
	p.description.Stamp.CABundle = next[0].PEM
	p.description.TrustBundle = schema.JoinCAs(next[1:])
	if next.Bundle() == "" || p.isApplied(next.Bundle()) {
		return nil
	}
	live, err := p.readBundle()
	if err != nil {
		return err
	}
	p.bundle, notes = had.Merge(live, next)
	p.notes = append(p.notes, notes...)
	return nil
}

// unknownDigest is that of no object.
const unknownDigest = "unknown"

// isApplied reports whether a bundle is the one that we last wrote.
func (p *settingsPlanner) isApplied(bundle string) bool {
	applied := p.applied[kube.TrustBundle.Path()]
	if bundle == "" {
		return applied == ""
	}
	o, err := manifest.TrustBundle(bundle)
	return err == nil && o.Digest() == applied
}

func (p *settingsPlanner) readBundle() (live string, _ error) {
	err := p.try(func(ctx context.Context) (err error) {
		live, err = p.api.TrustBundle(ctx)
		return err
	})
	if err != nil {
		return "", fmt.Errorf("%w, so its CAs are unknown: %w", errNotRead, err)
	}
	return live, nil
}
