package installer

import (
	"crypto/x509/pkix"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coreos/ignition/v2/config/v3_2/types"
	"github.com/vincent-petithory/dataurl"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
)

func createIgnitionConfigs(dir folder) error {
	var i install
	data, err := os.ReadFile(dir.path(stateFile))
	if err != nil || json.Unmarshal(data, &i) != nil {
		return errors.New("the stand-in needs `create manifests` first")
	}
	if _, err := os.Stat(dir.path("manifests/cluster-config.yaml")); err != nil {
		return errors.New("manifests/cluster-config.yaml is missing, so the real installer would drop every edit")
	}
	files, kubeconfig, err := i.credentialFiles()
	if err != nil {
		return err
	}
	for _, folder := range []string{"manifests", "openshift"} {
		paths, _ := filepath.Glob(dir.path(folder + "/*")) // the pattern is well formed
		for _, path := range paths {
			if slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(path)) {
				files["/opt/openshift/"+folder+"/"+filepath.Base(path)], err = os.ReadFile(path)
				if err != nil {
					return err
				}
			}
		}
	}
	master, masterErr := i.Pointer("master")
	worker, workerErr := i.Pointer("worker")
	metadata, metadataErr := render("metadata.json", i)
	return errors.Join(masterErr, workerErr, metadataErr,
		dir.writeJSON("bootstrap.ign", bootstrapConfig(files)),
		dir.write("master.ign", []byte(master)),
		dir.write("worker.ign", []byte(worker)),
		dir.write("metadata.json", []byte(metadata)),
		dir.write("auth/kubeconfig", []byte(kubeconfig)),
		dir.write("auth/kubeadmin-password", []byte(i.Password)),
		os.RemoveAll(dir.path("manifests")), os.RemoveAll(dir.path("openshift")), os.RemoveAll(dir.path("cluster-api")),
	)
}

// signers lists each CA with what it signs. The servers' certificates last a day, as the real ones do.
func (i install) signers() map[string]map[string]certs.Request {
	server := func(hosts ...string) certs.Request {
		return certs.Request{Subject: certs.Named("system:kube-apiserver"), Hosts: hosts, Lifetime: certs.Day}
	}
	client := func(name string) certs.Request {
		return certs.Request{Subject: pkix.Name{CommonName: name, Organization: []string{"system:masters"}}, Client: true, Lifetime: certs.TenYears}
	}
	return map[string]map[string]certs.Request{
		"admin-kubeconfig": {"admin": client("system:admin")},
		"aggregator":       {"aggregator-client": client("system:kube-apiserver-proxy")},
		"kubelet":          {"kubelet-client": client("system:serviceaccount:openshift-machine-config-operator:node-bootstrapper")},
		"kube-apiserver-lb": {
			"kube-apiserver-lb-server":          server("api." + i.Domain()),
			"kube-apiserver-internal-lb-server": server("api-int." + i.Domain()),
		},
		"kube-apiserver-localhost":       {"kube-apiserver-localhost-server": server("localhost")},
		"kube-apiserver-service-network": {"kube-apiserver-service-network-server": server("kubernetes.default.svc")},
		"kube-apiserver-to-kubelet":      {"kube-apiserver-to-kubelet-client": client("system:kube-apiserver")},
	}
}

func (i install) credentialFiles() (files map[string][]byte, kubeconfig string, err error) {
	const tls = "/opt/openshift/tls/"
	files = map[string][]byte{
		tls + "root-ca.crt":               i.Root.CertRaw,
		tls + "machine-config-server.crt": i.ConfigServer.Cert,
		tls + "machine-config-server.key": i.ConfigServer.Key,
		"/root/.docker/config.json":       []byte(i.Config.PullSecret),
	}
	var admin certs.Pair
	var serverCAs []byte
	for name, leaves := range i.signers() {
		signer := certs.Pair{}.Issue(certs.Request{Subject: certs.Named(name + "-signer"), Lifetime: certs.TenYears})
		files[tls+name+"-ca-bundle.crt"] = signer.Cert
		if name == "admin-kubeconfig" {
			admin = signer.Issue(leaves["admin"])
			continue
		}
		files[tls+name+"-signer.crt"], files[tls+name+"-signer.key"] = signer.Cert, signer.Key
		for leaf, request := range leaves {
			pair := signer.Issue(request)
			files[tls+leaf+".crt"], files[tls+leaf+".key"] = pair.Cert, pair.Key
		}
		if strings.HasPrefix(name, "kube-apiserver") {
			serverCAs = append(serverCAs, signer.Cert...)
		}
	}
	if bundle := i.Config.AdditionalTrustBundle; bundle != "" {
		files["/etc/pki/ca-trust/source/anchors/ca.crt"] = []byte(bundle)
	}
	kubeconfig, err = render("kubeconfig", map[string]string{
		"Name": i.Config.Metadata.Name, "Domain": i.Domain(), "CA": string(serverCAs), "Cert": string(admin.Cert), "Key": string(admin.Key),
	})
	files["/opt/openshift/auth/kubeconfig"] = []byte(kubeconfig)
	// Enough to make the config too large for custom data, as the real one is.
	files["/usr/local/bin/bootkube.sh"] = fmt.Appendf(nil, "#!/bin/sh\n%sexit 1\n", strings.Repeat("# This stand-in cannot start a cluster.\n", 1500))
	return files, kubeconfig, err
}

func bootstrapConfig(files map[string][]byte) types.Config {
	config := types.Config{Ignition: types.Ignition{Version: "3.2.0"}}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		source := dataurl.New(files[path], "text/plain", "charset", "utf-8").String()
		config.Storage.Files = append(config.Storage.Files, types.File{
			Node:          types.Node{Path: path, Overwrite: new(true)},
			FileEmbedded1: types.FileEmbedded1{Mode: new(0o600), Contents: types.Resource{Source: &source}},
		})
	}
	return config
}
