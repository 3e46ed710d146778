package guest

import (
	"fmt"
	"reflect"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
)

// emptyConfigs are those that a release creates without a spec, unless the install has them (cluster-config-operator, empty-resources).
var emptyConfigs = []string{"apiservers", "authentications", "images", "oauths", "operatorhubs", "projects"}

// runAPIServers is the operators of the three API servers.
func (c controllers) runAPIServers(*Guest, []arm.Grant) error {
	for _, plural := range emptyConfigs {
		if c.Objects[objectKey(plural, "cluster")] == nil {
			c.save(plural, "cluster", named{})
		}
	}
	config := load[configv1.APIServer](c.Cluster, "apiservers", "cluster").Spec
	for _, plural := range []string{"kubeapiservers", "openshiftapiservers", "authentications.operator.openshift.io"} {
		c.encrypt(plural, config.Encryption.Type)
	}
	wanted, err := c.namedCertificates(config.ServingCerts.NamedCertificates)
	if err == nil && !reflect.DeepEqual(wanted, c.NamedCertificates) && c.waited("revision") {
		c.NamedCertificates = wanted
		c.Revision++
	}
	return err
}

// namedCertificates follows cluster-kube-apiserver-operator, pkg/operator/configobservation/apiserver/observe_apiserver.go.
func (c *Cluster) namedCertificates(entries []configv1.APIServerNamedServingCert) (byName map[string]certs.Pair, _ error) {
	for _, entry := range entries {
		pair, err := c.tlsSecret("openshift-config/" + entry.ServingCertificate.Name)
		if err != nil {
			return nil, err
		}
		names := entry.Names
		if len(names) == 0 {
			loaded, _ := pair.TLS() // tlsSecret has loaded it before
			names = loaded.Leaf.DNSNames
		}
		for _, name := range names {
			if _, taken := byName[name]; taken || name == "api-int."+c.Domain {
				return nil, fmt.Errorf("spec.servingCerts.namedCertificates: the name %q is used by other indexes", name)
			}
			if byName == nil {
				byName = map[string]certs.Pair{}
			}
			byName[name] = pair
		}
	}
	return byName, nil
}

func (c *Cluster) tlsSecret(name string) (certs.Pair, error) {
	secret := load[corev1.Secret](c, "secrets", name)
	if secret == nil {
		return certs.Pair{}, fmt.Errorf("secret %q not found", name)
	}
	pair := certs.Pair{Cert: secret.Data[corev1.TLSCertKey], Key: secret.Data[corev1.TLSPrivateKeyKey]}
	if _, err := pair.TLS(); err != nil {
		return pair, fmt.Errorf("secret %q: %w", name, err)
	}
	return pair, nil
}

// encrypt goes through the states of library-go, pkg/operator/encryption/controllers/condition_controller.go.
// Each takes a while to begin, during which the condition still speaks of the last.
func (c controllers) encrypt(plural string, mode configv1.EncryptionType) {
	type operator struct{ Status operatorv1.OperatorStatus }
	reason := "EncryptionDisabled"
	if found := load[operator](c.Cluster, plural, "cluster"); found != nil && len(found.Status.Conditions) > 0 {
		reason = found.Status.Conditions[0].Reason
	}
	steps := map[string]string{"EncryptionCompleted": "DecryptionInProgress", "EncryptionInProgress": "DecryptionInProgress", "DecryptionInProgress": "DecryptionCompleted"}
	if mode != "" && mode != configv1.EncryptionTypeIdentity {
		steps = map[string]string{
			"EncryptionDisabled": "EncryptionInProgress", "DecryptionCompleted": "EncryptionInProgress",
			"DecryptionInProgress": "EncryptionInProgress", "EncryptionInProgress": "EncryptionCompleted",
		}
	}
	if next := steps[reason]; next != "" && c.waited("encrypt "+plural) {
		reason = next
	}
	state := denied("Encrypted", reason, reason)
	if reason == "EncryptionCompleted" {
		state.Status = "True"
	}
	c.setStatus(plural, "cluster", conditions{Conditions: []condition{state}})
}
