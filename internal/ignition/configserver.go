package ignition

import (
	"errors"
	"fmt"
	"net"
	"net/url"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// Repoint has a pointer config look for the machine config server at another host.
func Repoint(pointer []byte, host string) ([]byte, error) {
	c, err := Parse(pointer)
	if err != nil {
		return nil, err
	}
	merge := c.Ignition.Config.Merge
	if len(merge) == 0 || merge[0].Source == nil {
		return nil, errors.New("the pointer config names no machine config server")
	}
	source, err := url.Parse(*merge[0].Source)
	if err != nil || source.Hostname() == host {
		return pointer, err
	}
	source.Host = net.JoinHostPort(host, source.Port())
	merge[0].Source = new(source.String())
	return c.Marshal()
}

// ServeByAddress puts a certificate wherever the installer put its own in
// bootstrap.ign, and repoints the configs that the cluster keeps. It leaves
// the Secret's annotations alone: a change there has the cluster reissue it.
func ServeByAddress(bootstrap []byte, server schema.ConfigServer) ([]byte, error) {
	c, err := Parse(bootstrap)
	if err != nil {
		return nil, err
	}
	certificate, key := []byte(server.Certificate), []byte(server.Key)
	repoint := editSecret(func(data map[string][]byte) (err error) {
		data["userData"], err = Repoint(data["userData"], server.Host)
		return err
	})
	for _, file := range []struct {
		path string
		// optional files may be absent: no release promises the pointer configs without the machine API.
		optional bool
		edit     func([]byte) ([]byte, error)
	}{
		{path: "tls/machine-config-server.crt", optional: false, edit: func([]byte) ([]byte, error) { return certificate, nil }},
		{path: "tls/machine-config-server.key", optional: false, edit: func([]byte) ([]byte, error) { return key, nil }},
		{path: "manifests/machine-config-server-tls-secret.yaml", optional: false, edit: editSecret(func(data map[string][]byte) error {
			data[corev1.TLSCertKey], data[corev1.TLSPrivateKeyKey] = certificate, key
			return nil
		})},
		{path: "openshift/99_openshift-cluster-api_master-user-data-secret.yaml", optional: true, edit: repoint},
		{path: "openshift/99_openshift-cluster-api_worker-user-data-secret.yaml", optional: true, edit: repoint},
	} {
		path := "/opt/openshift/" + file.path
		contents, err := c.File(path)
		if err != nil && file.optional {
			continue
		}
		if err == nil {
			contents, err = file.edit(contents)
		}
		if err != nil {
			return nil, fmt.Errorf("editing bootstrap.ign: %w", err)
		}
		c.Storage.Files[c.fileIndex(path)].Contents = inline(contents)
	}
	return c.Marshal()
}

func editSecret(edit func(data map[string][]byte) error) func([]byte) ([]byte, error) {
	return func(manifest []byte) ([]byte, error) {
		var secret corev1.Secret
		if yaml.Unmarshal(manifest, &secret) != nil || secret.Data == nil {
			return nil, errors.New("a Secret's manifest is unreadable")
		}
		if err := edit(secret.Data); err != nil {
			return nil, err
		}
		return yaml.Marshal(secret)
	}
}
