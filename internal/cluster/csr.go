package cluster

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
	"strings"

	certv1 "k8s.io/api/certificates/v1"
)

const (
	bootstrapper = "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper"
	nodePrefix   = "system:node:"
	nodesGroup   = "system:nodes"
)

// kubeletRequest is a CSR that claims to be for a node.
type kubeletRequest struct {
	*certv1.CertificateSigningRequest
	parsed *x509.CertificateRequest
	node   string
}

func parseKubeletRequest(csr *certv1.CertificateSigningRequest) (kubeletRequest, bool) {
	block, _ := pem.Decode(csr.Spec.Request)
	if block == nil {
		return kubeletRequest{}, false
	}
	parsed, err := x509.ParseCertificateRequest(block.Bytes)
	if err != nil {
		return kubeletRequest{}, false
	}
	node, isNode := strings.CutPrefix(parsed.Subject.CommonName, nodePrefix)
	return kubeletRequest{CertificateSigningRequest: csr, parsed: parsed, node: node}, isNode
}

func (r kubeletRequest) serving() bool { return r.Spec.SignerName == certv1.KubeletServingSignerName }

func (r kubeletRequest) pending() bool { return len(r.Status.Conditions) == 0 }

func (r kubeletRequest) approved() bool {
	return slices.ContainsFunc(r.Status.Conditions, func(c certv1.CertificateSigningRequestCondition) bool {
		return c.Type == certv1.CertificateApproved
	})
}

// vet returns why the request must stay unapproved, given the address of our
// VM of that name and whether its Node exists.
func (r kubeletRequest) vet(address string, registered bool) error {
	switch {
	case r.parsed.CheckSignature() != nil:
		return errors.New("its signature is invalid")
	case !slices.Equal(r.parsed.Subject.Organization, []string{nodesGroup}):
		return fmt.Errorf("it asks for the groups %v", r.parsed.Subject.Organization)
	case len(r.parsed.EmailAddresses)+len(r.parsed.URIs) > 0:
		return errors.New("it asks for e-mail or URI names")
	case r.serving():
		return r.vetServing(address)
	case r.Spec.SignerName == certv1.KubeAPIServerClientKubeletSignerName:
		return r.vetClient(registered)
	}
	return fmt.Errorf("it is for the signer %s", r.Spec.SignerName)
}

func (r kubeletRequest) vetClient(registered bool) error {
	switch {
	case r.Spec.Username != bootstrapper:
		return fmt.Errorf("it comes from %s, not the node bootstrapper", r.Spec.Username)
	case len(r.parsed.DNSNames)+len(r.parsed.IPAddresses) > 0:
		return errors.New("a client certificate takes no names or addresses")
	case registered:
		// Every node can act as the bootstrapper, so this could be one posing as another.
		return errors.New("a node of that name has already joined")
	}
	return r.vetUsages(certv1.UsageClientAuth)
}

func (r kubeletRequest) vetServing(address string) error {
	if r.Spec.Username != nodePrefix+r.node || !slices.Contains(r.Spec.Groups, nodesGroup) {
		return fmt.Errorf("it comes from %s, not the node itself", r.Spec.Username)
	}
	for _, name := range r.parsed.DNSNames {
		if name != r.node {
			return fmt.Errorf("it asks for the name %s", name)
		}
	}
	for _, ip := range r.parsed.IPAddresses {
		if ip.String() != address {
			return fmt.Errorf("it asks for the address %s, and the VM has %s", ip, address)
		}
	}
	if len(r.parsed.DNSNames)+len(r.parsed.IPAddresses) == 0 {
		return errors.New("it names no host")
	}
	return r.vetUsages(certv1.UsageServerAuth)
}

func (r kubeletRequest) vetUsages(purpose certv1.KeyUsage) error {
	allowed := []certv1.KeyUsage{purpose, certv1.UsageDigitalSignature, certv1.UsageKeyEncipherment}
	other := func(usage certv1.KeyUsage) bool { return !slices.Contains(allowed, usage) }
	if !slices.Contains(r.Spec.Usages, purpose) || slices.ContainsFunc(r.Spec.Usages, other) {
		return fmt.Errorf("it asks for the usages %v", r.Spec.Usages)
	}
	return nil
}
