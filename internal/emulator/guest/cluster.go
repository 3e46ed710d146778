package guest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
)

const (
	releaseRegistry    = "quay.io"
	configServerSecret = mco + "/machine-config-server-tls"
	tlsDir             = "/opt/openshift/tls/"
)

// Cluster is one cluster's state, which begins as its bootstrap.ign.
type Cluster struct {
	// Format tells which release of the emulator saved the cluster.
	Format int

	ID, InfraID, Domain, Release string
	Masters                      int
	// Capabilities is nil if all are on.
	Capabilities []string
	// Objects holds the API's objects as JSON.
	Objects  map[string]json.RawMessage
	Revision int
	// TLS holds the installer's keys and certificates, by file name.
	TLS map[string][]byte

	// LacksMirrorFile says that bootkube was given no mirrors.
	LacksMirrorFile bool
	// Unapplied is why bootstrap cannot create all its manifests, if it cannot.
	Unapplied     string
	BootstrapDone time.Time
	EtcdDropped   bool
	// QuorumLost follows from deleting the bootstrap VM too early, and is for good.
	QuorumLost bool
	Etcd       Etcd `json:",omitzero"`

	// Mounted holds each Secret as the pod that uses it read it, when it started.
	Mounted map[string]map[string][]byte
	Timers  map[string]time.Time
	// Published lists the zones that the ingress operator has written its record to.
	Published []string
	// NamedCertificates holds those that the API servers have rolled out, by name.
	NamedCertificates map[string]certs.Pair
	// Streamed is the release whose boot images the cluster lists.
	Streamed string `json:",omitempty"`
}

// payloadNamespaces are those that the release itself creates.
var payloadNamespaces = []string{
	"default", "kube-system", "openshift-config", "openshift-config-managed", "openshift-cluster-version",
	"openshift-cloud-credential-operator", "openshift-cloud-controller-manager", "openshift-cloud-network-config-controller",
	"openshift-ingress-operator", "openshift-monitoring", etcdNamespace, machineAPI, mco,
}

// optionalNamespaces come with a capability.
var optionalNamespaces = map[string]string{
	"Storage": "openshift-cluster-csi-drivers", "ImageRegistry": "openshift-image-registry", "marketplace": "openshift-marketplace",
}

// installConfig is what the cluster reads back from the installer's copy of it.
type installConfig struct {
	ControlPlane struct{ Replicas int }
	Compute      []struct{ Replicas int }
	Capabilities *struct{ AdditionalEnabledCapabilities []string }
}

func newCluster(files map[string][]byte) (*Cluster, error) {
	c := &Cluster{Format: currentFormat, Objects: map[string]json.RawMessage{}, TLS: map[string][]byte{}, Mounted: map[string]map[string][]byte{}, Timers: map[string]time.Time{}}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		switch dir, file := path.Split(name); dir {
		case tlsDir:
			c.TLS[file] = files[name]
		case "/opt/openshift/manifests/", "/opt/openshift/openshift/":
			// Like bootstrap, this reads only the first document of a file.
			var object unstructured.Unstructured
			if err := yaml.Unmarshal(files[name], &object); err != nil {
				return nil, fmt.Errorf("%s is not a manifest", name)
			}
			if err := c.createManifest(&object); err != nil {
				c.Unapplied = fmt.Sprintf("cannot create %s: %v", file, err)
			}
		}
	}
	c.LacksMirrorFile = files["/opt/openshift/manifests/image-digest-mirror-set.yaml"] == nil
	c.ID = c.field("clusterversions", "version", "spec", "clusterID")
	c.InfraID = c.field("infrastructures", "cluster", "status", "infrastructureName")
	c.Domain = c.field("dnses", "cluster", "spec", "baseDomain")
	c.Release = c.field("configmaps", "openshift-config/openshift-install-manifests", "data", "version")
	c.Masters = c.installConfig().ControlPlane.Replicas
	if c.ID == "" || c.InfraID == "" || c.Masters == 0 {
		return nil, errors.New("the config neither points at a config server nor holds a cluster's manifests")
	}
	if given := c.installConfig().Capabilities; given != nil {
		c.Capabilities = given.AdditionalEnabledCapabilities
	}
	for _, namespace := range payloadNamespaces {
		c.save("namespaces", namespace, corev1.Namespace{})
	}
	for capability, namespace := range optionalNamespaces {
		if c.has(capability) {
			c.save("namespaces", namespace, corev1.Namespace{})
		}
	}
	c.save("cloudcredentials", "cluster", named{})
	for _, key := range slices.Sorted(maps.Keys(c.Objects)) {
		if parts := strings.Split(key, "/"); len(parts) == 3 && load[named](c, "namespaces", parts[1]) == nil {
			c.Unapplied = fmt.Sprintf("cannot create %s: namespace %q not found", key, parts[1])
		}
	}
	return c, nil
}

// createManifest is bootstrap's create, which asks for no strict decoding, and passes over an object that
// exists. It tries a kind that is not served for ever (openshift/library-go, pkg/assets/create/creater.go).
func (c *Cluster) createManifest(manifest *unstructured.Unstructured) error {
	plural, r, served := c.collectionOf(metav1.TypeMeta{APIVersion: manifest.GetAPIVersion(), Kind: manifest.GetKind()})
	if !served {
		return fmt.Errorf("no matches for kind %q in version %q", manifest.GetKind(), manifest.GetAPIVersion())
	}
	if !r.namespaced {
		manifest.SetNamespace("")
	}
	if c.Objects[objectKey(plural, nameOf(manifest))] != nil {
		return nil
	}
	body, err := manifest.MarshalJSON()
	if err != nil {
		return err
	}
	object, body, err := decodeObject(r, body, false)
	if err != nil {
		return err
	}
	if err := validate(object, nil); err != nil {
		return err
	}
	c.save(plural, nameOf(manifest), json.RawMessage(r.track(nil, body, "cluster-bootstrap")))
	return nil
}

func (c *Cluster) installConfig() (config installConfig) {
	_ = yaml.Unmarshal([]byte(c.field("configmaps", "kube-system/cluster-config-v1", "data", "install-config")), &config)
	return config
}

func (c *Cluster) has(capability string) bool {
	return capability == "" || c.Capabilities == nil || slices.Contains(c.Capabilities, capability)
}

func (c *Cluster) pair(name string) certs.Pair {
	return certs.Pair{Cert: c.TLS[name+".crt"], Key: c.TLS[name+".key"]}
}

// configServerCertificate is a file on the bootstrap machine, and a Secret on the masters.
func (c *Cluster) configServerCertificate(server *Guest) certs.Pair {
	if server.Role == bootstrap {
		return c.pair("machine-config-server")
	}
	data := c.mounted(configServerSecret)
	return certs.Pair{Cert: data["tls.crt"], Key: data["tls.key"]}
}

// mounted returns a Secret as its pod sees it. The pod reads it only when it starts, which is after it was deleted.
func (c *Cluster) mounted(name string) map[string][]byte {
	secret := load[corev1.Secret](c, "secrets", name)
	if secret != nil && c.Objects[objectKey("pods", name)] == nil {
		var pod corev1.Pod
		pod.OwnerReferences = []metav1.OwnerReference{{Kind: "ReplicaSet", Name: secret.Name}}
		pod.Spec.Volumes = []corev1.Volume{{VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: secret.Name}}}}
		c.save("pods", name, pod)
		c.Mounted[name] = secret.Data
	}
	return c.Mounted[name]
}

// trustBundle is what pods trust beside the public roots: only what the Proxy names.
func (c *Cluster) trustBundle() []byte {
	name := c.field("proxies", "cluster", "spec", "trustedCA", "name")
	return []byte(c.field("configmaps", "openshift-config/"+name, "data", "ca-bundle.crt"))
}
