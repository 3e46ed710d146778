package manifest

import (
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

func apiCertificate(c Cluster) (*corev1.Secret, error) { return tlsSecret(c.APICertificate), nil }

func routerCertificate(c Cluster) (*corev1.Secret, error) {
	return tlsSecret(c.IngressCertificate), nil
}

func tlsSecret(certificate spec.Certificate) *corev1.Secret {
	if certificate.Chain == "" {
		return nil
	}
	secret := secretWith(map[string]string{corev1.TLSCertKey: certificate.Chain, corev1.TLSPrivateKeyKey: certificate.Key})
	secret.Type = corev1.SecretTypeTLS
	return secret
}

// The fields that we set in the APIServer and in the default IngressController.
const (
	namedCertificatesField  = "spec.servingCerts.namedCertificates"
	encryptionField         = "spec.encryption"
	defaultCertificateField = "spec.defaultCertificate"
)

func apiServerFields(c Cluster) (fields []string) {
	if c.APICertificate.Chain != "" {
		fields = append(fields, namedCertificatesField)
	}
	if c.EncryptEtcd {
		fields = append(fields, encryptionField)
	}
	return fields
}

func apiServer(c Cluster, live configv1.APIServer, former []string) (*configv1.APIServer, []blank, error) {
	ours := slices.Concat(apiServerFields(c), former)
	if len(ours) == 0 {
		return nil, nil, nil
	}
	var wanted configv1.APIServer
	var blanks []blank
	if slices.Contains(ours, namedCertificatesField) {
		wanted.Spec.ServingCerts.NamedCertificates = namedCertificates(c, live.Spec.ServingCerts.NamedCertificates)
		blanks = append(blanks, orNull("spec", "servingCerts", "namedCertificates"))
	}
	switch {
	case c.EncryptEtcd && Encrypts(live):
		// Another cipher is as good, and a change would have every object written again.
		wanted.Spec.Encryption.Type = live.Spec.Encryption.Type
	case c.EncryptEtcd:
		wanted.Spec.Encryption.Type = configv1.EncryptionTypeAESGCM
	case slices.Contains(ours, encryptionField):
		wanted.Spec.Encryption.Type = configv1.EncryptionTypeIdentity
	}
	return &wanted, blanks, nil
}

// Encrypts reports whether an APIServer asks for etcd to be encrypted.
func Encrypts(server configv1.APIServer) bool {
	return server.Spec.Encryption.Type != "" && server.Spec.Encryption.Type != configv1.EncryptionTypeIdentity
}

// namedCertificates names only api for ours: without names, the server would take all that the certificate has, api-int too.
// The operator refuses a name that two entries have, so ours takes that name from any other.
func namedCertificates(c Cluster, live []configv1.APIServerNamedServingCert) (entries []configv1.APIServerNamedServingCert) {
	name := "api." + c.Domain()
	ours := configv1.APIServerNamedServingCert{Names: []string{name}, ServingCertificate: configv1.SecretNameReference{Name: kube.APICertificate.Name}}
	wanted, placed := c.APICertificate.Chain != "", false
	for _, entry := range live {
		switch {
		case entry.ServingCertificate == ours.ServingCertificate:
			if wanted && !placed {
				entries = append(entries, ours)
				placed = true
			}
		case !wanted || !slices.Contains(entry.Names, name):
			entries = append(entries, entry)
		case len(entry.Names) > 1:
			entry.Names = slices.DeleteFunc(slices.Clone(entry.Names), func(other string) bool { return other == name })
			entries = append(entries, entry)
		}
	}
	if wanted && !placed {
		entries = append(entries, ours)
	}
	return entries
}

func routerFields(c Cluster) []string {
	if c.IngressCertificate.Chain == "" {
		return nil
	}
	return []string{defaultCertificateField}
}

func router(c Cluster, live operatorv1.IngressController, _ []string) (*operatorv1.IngressController, []blank, error) {
	ours := corev1.LocalObjectReference{Name: kube.RouterCertificate.Name}
	switch {
	case c.IngressCertificate.Chain != "":
		return &operatorv1.IngressController{Spec: operatorv1.IngressControllerSpec{DefaultCertificate: &ours}}, nil, nil
	case live.Spec.DefaultCertificate != nil && *live.Spec.DefaultCertificate == ours:
		return &operatorv1.IngressController{}, []blank{orNull("spec", "defaultCertificate")}, nil
	}
	return nil, nil, nil
}
