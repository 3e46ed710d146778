package tls

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/pki"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
)

type certificateInputs struct {
	RequestPEM        string   `pulumi:"certRequestPem" change:"replace"`
	CAPrivateKeyPEM   string   `pulumi:"caPrivateKeyPem" change:"replace" secret:"always"`
	CACertPEM         string   `pulumi:"caCertPem" change:"replace"`
	AllowedUses       []string `pulumi:"allowedUses" change:"replace"`
	ValidityHours     int      `pulumi:"validityPeriodHours" change:"replace"`
	EarlyRenewalHours int      `pulumi:"earlyRenewalHours" change:"replace"`
	IsCA              bool     `pulumi:"isCaCertificate" change:"replace"`
	SetSubjectKeyID   bool     `pulumi:"setSubjectKeyId" change:"replace"`
}

type certificate struct {
	Inputs          certificateInputs `pulumi:",squash"`
	CAKeyAlgorithm  string            `pulumi:"caKeyAlgorithm"`
	PEM             string            `pulumi:"certPem"`
	ReadyForRenewal bool              `pulumi:"readyForRenewal"`
	Start           string            `pulumi:"validityStartTime"`
	End             string            `pulumi:"validityEndTime"`
}

var (
	keyUsages = map[string]x509.KeyUsage{
		"digital_signature":  x509.KeyUsageDigitalSignature,
		"content_commitment": x509.KeyUsageContentCommitment,
		"key_encipherment":   x509.KeyUsageKeyEncipherment,
		"data_encipherment":  x509.KeyUsageDataEncipherment,
		"key_agreement":      x509.KeyUsageKeyAgreement,
		"cert_signing":       x509.KeyUsageCertSign,
		"crl_signing":        x509.KeyUsageCRLSign,
	}
	extendedUsages = map[string]x509.ExtKeyUsage{
		"any_extended":     x509.ExtKeyUsageAny,
		"server_auth":      x509.ExtKeyUsageServerAuth,
		"client_auth":      x509.ExtKeyUsageClientAuth,
		"code_signing":     x509.ExtKeyUsageCodeSigning,
		"email_protection": x509.ExtKeyUsageEmailProtection,
		"timestamping":     x509.ExtKeyUsageTimeStamping,
		"ocsp_signing":     x509.ExtKeyUsageOCSPSigning,
	}
)

func newCertificate(in certificateInputs) (certificate, error) {
	signer, algorithm, err := parseKey("caPrivateKeyPem", in.CAPrivateKeyPEM)
	if err != nil {
		return certificate{}, err
	}
	authorities, err := pki.Certificates([]byte(in.CACertPEM))
	if err != nil {
		return certificate{}, fmt.Errorf("caCertPem: %w", err)
	}
	template, err := in.template()
	if err != nil {
		return certificate{}, err
	}
	der, err := x509.CreateCertificate(rand.Reader, template, authorities[0], template.PublicKey, signer)
	return certificate{
		Inputs:         in,
		CAKeyAlgorithm: algorithm,
		PEM:            encode("CERTIFICATE", der),
		Start:          template.NotBefore.Format(time.RFC3339),
		End:            template.NotAfter.Format(time.RFC3339),
	}, err
}

func (in certificateInputs) template() (*x509.Certificate, error) {
	block, _ := pem.Decode([]byte(in.RequestPEM))
	if block == nil {
		return nil, errors.New("certRequestPem: is not PEM")
	}
	request, err := x509.ParseCertificateRequest(block.Bytes)
	if err == nil {
		err = request.CheckSignature()
	}
	if err != nil {
		return nil, fmt.Errorf("certRequestPem: %w", err)
	}
	now := time.Now().UTC()
	template := &x509.Certificate{
		Subject:               request.Subject,
		PublicKey:             request.PublicKey,
		DNSNames:              request.DNSNames,
		IPAddresses:           request.IPAddresses,
		URIs:                  request.URIs,
		NotBefore:             now,
		NotAfter:              now.Add(time.Duration(in.ValidityHours) * time.Hour),
		IsCA:                  in.IsCA,
		BasicConstraintsValid: true,
	}
	if in.SetSubjectKeyID {
		sum := sha256.Sum256(request.RawSubjectPublicKeyInfo)
		template.SubjectKeyId = sum[:20]
	}
	for _, use := range in.AllowedUses {
		if extended, found := extendedUsages[use]; found {
			template.ExtKeyUsage = append(template.ExtKeyUsage, extended)
		} else if keyUsages[use] == 0 {
			return nil, fmt.Errorf("allowedUses: %q is not a use that this plugin knows", use)
		}
		template.KeyUsage |= keyUsages[use]
	}
	return template, nil
}

func renewIfDue(_ context.Context, s provider.Step[certificateInputs, certificate]) (*provider.Change, error) {
	end, err := time.Parse(time.RFC3339, s.Out.End)
	if err != nil || time.Until(end) > time.Duration(s.In.EarlyRenewalHours)*time.Hour {
		return nil, err
	}
	return &provider.Change{Path: "validityPeriodHours", Replace: true}, nil
}
