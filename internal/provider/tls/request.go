package tls

import (
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"net"
	"net/url"
)

type requestInputs struct {
	PrivateKeyPEM string   `pulumi:"privateKeyPem" change:"replace" secret:"always"`
	DNSNames      []string `pulumi:"dnsNames" change:"replace"`
	IPAddresses   []string `pulumi:"ipAddresses" change:"replace"`
	URIs          []string `pulumi:"uris" change:"replace"`
	Subject       subject  `pulumi:"subject" change:"replace"`
}

type subject struct {
	CommonName         string   `pulumi:"commonName"`
	Organization       string   `pulumi:"organization"`
	OrganizationalUnit string   `pulumi:"organizationalUnit"`
	StreetAddresses    []string `pulumi:"streetAddresses"`
	Locality           string   `pulumi:"locality"`
	Province           string   `pulumi:"province"`
	Country            string   `pulumi:"country"`
	PostalCode         string   `pulumi:"postalCode"`
	SerialNumber       string   `pulumi:"serialNumber"`
}

type request struct {
	Inputs       requestInputs `pulumi:",squash"`
	KeyAlgorithm string        `pulumi:"keyAlgorithm"`
	PEM          string        `pulumi:"certRequestPem"`
}

func newRequest(in requestInputs) (request, error) {
	signer, algorithm, err := parseKey("privateKeyPem", in.PrivateKeyPEM)
	if err != nil {
		return request{}, err
	}
	template := &x509.CertificateRequest{Subject: in.Subject.name(), DNSNames: in.DNSNames}
	for _, address := range in.IPAddresses {
		ip := net.ParseIP(address)
		if ip == nil {
			return request{}, fmt.Errorf("ipAddresses: %q is not an address", address)
		}
		template.IPAddresses = append(template.IPAddresses, ip)
	}
	for _, uri := range in.URIs {
		parsed, err := url.Parse(uri)
		if err != nil {
			return request{}, fmt.Errorf("uris: %w", err)
		}
		template.URIs = append(template.URIs, parsed)
	}
	der, err := x509.CreateCertificateRequest(rand.Reader, template, signer)
	return request{Inputs: in, KeyAlgorithm: algorithm, PEM: encode("CERTIFICATE REQUEST", der)}, err
}

func (s subject) name() pkix.Name {
	list := func(value string) []string {
		if value == "" {
			return nil
		}
		return []string{value}
	}
	return pkix.Name{
		CommonName:         s.CommonName,
		Organization:       list(s.Organization),
		OrganizationalUnit: list(s.OrganizationalUnit),
		StreetAddress:      s.StreetAddresses,
		Locality:           list(s.Locality),
		Province:           list(s.Province),
		Country:            list(s.Country),
		PostalCode:         list(s.PostalCode),
		SerialNumber:       s.SerialNumber,
	}
}
